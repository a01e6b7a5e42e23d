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
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
)

// pieceSize is the most of a parcel that is in memory at once.
const pieceSize = 4 * units.MiB

// A parcel is a pack in the queue: the names of its pieces, in order.
type parcel []string

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func send(ctx context.Context, conn *queue.Conn, trees []pack.Tree, leave []string) (parcel, error) {
	if len(trees) == 0 {
		return nil, nil
	}
	var sent parcel
	pieces := bufio.NewWriterSize(writerFunc(func(piece []byte) (int, error) {
		name, err := conn.Put(ctx, piece)
		sent = append(sent, name)
		return len(piece), err
	}), int(pieceSize))
	if err := pack.Write(ctx, pieces, trees, leave); err != nil {
		return nil, err
	}
	err := pieces.Flush()
	return sent, err
}

// open returns the folder of the cache that holds the parcel's files.
func (p parcel) open(ctx context.Context, conn *queue.Conn, c *cache.Cache) (string, error) {
	return c.Dir(ctx, "parcel", cache.Key(p...), func(dir string) error {
		return pack.Unpack(&download{left: p, get: func(name string) ([]byte, error) { return conn.Get(ctx, name) }}, dir)
	})
}

type download struct {
	left  parcel
	get   func(name string) ([]byte, error)
	piece []byte
}

func (d *download) Read(p []byte) (n int, err error) {
	for len(d.piece) == 0 {
		if len(d.left) == 0 {
			return 0, io.EOF
		}
		if d.piece, err = d.get(d.left[0]); err != nil {
			return 0, err
		}
		d.left = d.left[1:]
	}
	n = copy(p, d.piece)
	d.piece = d.piece[n:]
	return n, nil
}

// problemTrees lays out a problem on disk, which comes first, as its reader
// expects it: two folders below its repository's headers, and in a folder of the
// same name as here, from which some formats learn the problem's source.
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

func headerTrees(dirs []string) (trees []pack.Tree) {
	for i, dir := range dirs {
		trees = append(trees, pack.Tree{Name: strconv.Itoa(i), FS: os.DirFS(dir), Path: "."})
	}
	return trees
}
