package remote

import (
	"bufio"
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/batch/pack"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
)

// blobSize is how much of a pack goes into one blob, and so is in memory at once.
const blobSize = 4 * units.MiB

// downloadNamespace is the folder of the cache in which a worker unpacks problems.
const downloadNamespace = "parcel"

// blobRefs are the names of the blobs that make up one pack, in order.
type blobRefs []string

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// upload packs trees, without the paths in exclude, and stores the pack in the queue.
func upload(ctx context.Context, conn *queue.Conn, trees []pack.Tree, exclude []string) (blobRefs, error) {
	if len(trees) == 0 {
		return nil, nil
	}
	var refs blobRefs
	w := bufio.NewWriterSize(writerFunc(func(blob []byte) (int, error) {
		name, err := conn.Put(ctx, blob)
		refs = append(refs, name)
		return len(blob), err
	}), int(blobSize))
	if err := pack.Write(ctx, w, trees, exclude); err != nil {
		return nil, err
	}
	err := w.Flush()
	return refs, err
}

// download returns the folder of the cache that holds the unpacked files.
func (refs blobRefs) download(ctx context.Context, conn *queue.Conn, c *cache.Cache) (string, error) {
	return c.Dir(ctx, downloadNamespace, cache.Key(refs...), func(dir string) error {
		return pack.Unpack(&blobReader{left: refs, get: func(name string) ([]byte, error) { return conn.Get(ctx, name) }}, dir)
	})
}

// A blobReader reads a pack, and fetches each blob when it gets there.
type blobReader struct {
	left blobRefs
	get  func(name string) ([]byte, error)
	blob []byte
}

func (r *blobReader) Read(p []byte) (n int, err error) {
	for len(r.blob) == 0 {
		if len(r.left) == 0 {
			return 0, io.EOF
		}
		if r.blob, err = r.get(r.left[0]); err != nil {
			return 0, err
		}
		r.left = r.left[1:]
	}
	n = copy(p, r.blob)
	r.blob = r.blob[n:]
	return n, nil
}

// problemTrees lists what to pack for a problem on disk: the problem first, and then the
// headers that it shares with its repository. The problem goes two folders deep, because
// its reader looks that far up for the headers. Its parent folder keeps its name, from
// which some formats take the problem's source.
func problemTrees(s *suite.Suite) ([]pack.Tree, error) {
	p := s.Problem
	info, err := os.Stat(p.Dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []pack.Tree{{Name: p.ID + ".zip", FS: os.DirFS(filepath.Dir(p.Dir)), Path: filepath.Base(p.Dir)}}, nil
	}
	root, err := os.OpenRoot(p.Dir)
	if err != nil {
		return nil, err
	}
	p.OnClose(root)
	trees := []pack.Tree{{Name: path.Join(filepath.Base(filepath.Dir(filepath.Clean(p.Dir))), p.ID), FS: root.FS(), Path: "."}}
	if !fs.ValidPath(trees[0].Name) || path.Dir(trees[0].Name) == "." {
		trees[0].Name = path.Join("problems", p.ID)
	}
	for _, spec := range programsOf(s) {
		for _, headers := range spec.Include {
			shared, ok := headers.(problem.Shared)
			if ok && !slices.ContainsFunc(trees, func(t pack.Tree) bool { return t.Name == shared.Name }) {
				trees = append(trees, pack.Tree{Name: shared.Name, FS: shared, Path: "."})
			}
		}
	}
	return trees, nil
}

// hasProgramIn reports whether dir holds one of the programs in a problem's folder.
func hasProgramIn(s *suite.Suite, dir string) bool {
	p := s.Problem
	specs := append(programsOf(s), p.Reference, p.Brute)
	for i := range p.Validators {
		specs = append(specs, &p.Validators[i])
	}
	for i := range p.Generators {
		specs = append(specs, &p.Generators[i].Program)
	}
	return slices.ContainsFunc(specs, func(spec *program.Spec) bool {
		return spec != nil && spec.Path != "" && spec.Disk == "" && submission.Contains(dir, filepath.Join(p.Dir, spec.Path))
	})
}

func headerTrees(dirs []string) (trees []pack.Tree) {
	for i, dir := range dirs {
		trees = append(trees, pack.Tree{Name: strconv.Itoa(i), FS: os.DirFS(dir), Path: "."})
	}
	return trees
}
