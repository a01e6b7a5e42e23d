// Package pack writes files and folders as one .tar.gz stream, a pack, for another machine.
//
// The same content always gives the same bytes, so a pack can be named by its
// digest: it holds no times and no owners. Nor does it hold symbolic links. They
// are followed while packing, so nothing that is unpacked can point outside its folder.
package pack

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"github.com/judge/judge/internal/base/units"
)

const (
	maxEntries = 500_000
	maxBytes   = 64 * units.GiB
)

var errTooLarge = fmt.Errorf("a pack may hold %d files and %s", maxEntries, units.Size(maxBytes))

// A Tree is the file or folder Path in FS, and its Name in the pack.
type Tree struct {
	Name string
	FS   fs.FS
	Path string
}

type inode struct{ device, number uint64 }

func inodeOf(info fs.FileInfo) (inode, bool) {
	if st, ok := info.Sys().(*syscall.Stat_t); ok {
		return inode{uint64(st.Dev), st.Ino}, true //nolint:unconvert // it is narrower on macOS
	}
	return inode{}, false
}

type packer struct {
	out     *tar.Writer
	exclude []fs.FileInfo
	written map[inode]string // the first name of each file
	entries int
}

// Write packs trees. It omits the files and folders in exclude, even behind a link.
// It also omits .git, link cycles, special files and whatever a tree's FS cannot reach.
func Write(ctx context.Context, w io.Writer, trees []Tree, exclude []string) error {
	gz, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
	p := &packer{out: tar.NewWriter(gz), written: map[inode]string{}}
	for _, name := range exclude {
		if info, err := os.Stat(name); err == nil {
			p.exclude = append(p.exclude, info)
		}
	}
	for _, t := range trees {
		info, err := fs.Stat(t.FS, t.Path)
		if err == nil {
			err = p.add(ctx, t, info, nil)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(p.out.Close(), gz.Close())
}

func (p *packer) add(ctx context.Context, t Tree, info fs.FileInfo, ancestors []fs.FileInfo) error {
	if p.entries++; p.entries > maxEntries {
		return errTooLarge
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if !info.IsDir() {
		return p.addFile(t, info)
	}
	entries, err := fs.ReadDir(t.FS, t.Path)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err := p.out.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: t.Name}); err != nil {
		return err
	}
	ancestors = append(ancestors, info)
	for _, entry := range entries {
		child := Tree{path.Join(t.Name, entry.Name()), t.FS, path.Join(t.Path, entry.Name())}
		info, err := fs.Stat(t.FS, child.Path)
		same := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
		switch {
		case err != nil, !info.IsDir() && !info.Mode().IsRegular(), entry.Name() == ".git":
		case slices.ContainsFunc(p.exclude, same), slices.ContainsFunc(ancestors, same):
		default:
			if err := p.add(ctx, child, info, ancestors); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *packer) addFile(t Tree, info fs.FileInfo) error {
	// Problems often link one large test into several groups, so store it once.
	id, known := inodeOf(info)
	if first, ok := p.written[id]; ok && known {
		return p.out.WriteHeader(&tar.Header{Typeflag: tar.TypeLink, Name: t.Name, Linkname: first})
	}
	f, err := t.FS.Open(t.Path)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	p.written[id] = t.Name
	if err := p.out.WriteHeader(&tar.Header{Name: t.Name, Size: info.Size(), Mode: int64(normalMode(info.Mode()))}); err != nil {
		return err
	}
	if _, err := io.CopyN(p.out, f, info.Size()); err != nil {
		return fmt.Errorf("%s: %w", t.Path, err)
	}
	return nil
}

func normalMode(mode fs.FileMode) fs.FileMode {
	if mode&0o111 != 0 {
		return 0o755
	}
	return 0o644
}

// Unpack fills the empty folder dir from a pack, and writes nothing outside it.
func Unpack(r io.Reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	gz, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	in, size := tar.NewReader(gz), int64(0)
	for range maxEntries + 1 {
		h, err := in.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.CopyN(io.Discard, gz, 1) // reading to the end verifies the checksum
			if errors.Is(err, io.EOF) {
				return nil
			}
			return cmp.Or(err, errors.New("unexpected data after the pack"))
		} else if err != nil {
			return err
		}
		if h.Size > maxBytes-size {
			break
		}
		size += max(h.Size, 0)
		if err := extract(root, h, in); err != nil {
			return fmt.Errorf("%.200q: %w", h.Name, err)
		}
	}
	return errTooLarge
}

func extract(root *os.Root, h *tar.Header, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(h.Name), 0o755); err != nil {
		return err
	}
	switch h.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(h.Name, 0o755)
	case tar.TypeLink:
		return root.Link(h.Linkname, h.Name)
	case tar.TypeReg:
		f, err := root.OpenFile(h.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, normalMode(fs.FileMode(h.Mode)))
		if err != nil {
			return err
		}
		_, err = io.Copy(f, content)
		return cmp.Or(err, f.Close())
	}
	return errors.New("neither a file nor a folder")
}
