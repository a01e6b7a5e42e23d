package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
)

func (t *tree) open(n *node, name string) (fs.File, error) {
	if n.IsDir() {
		return &dirFile{node: n, unread: slices.Sorted(maps.Keys(n.children))}, nil
	}
	if n.fault != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: n.fault}
	}
	r, err := n.entry.Open()
	f := &file{ReadCloser: r, node: n, disk: t.disk, left: n.Size()}
	if err == nil && f.left == 0 {
		if err = f.checkEnd(); err != nil {
			r.Close()
		}
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: damaged(err)}
	}
	return f, nil
}

// A file verifies its size and checksum before it returns its last bytes.
// archive/zip does so only at EOF, which a caller that reads the stated size never reaches.
type file struct {
	io.ReadCloser
	node *node
	disk *os.File
	left int64
	err  error
}

func (f *file) Stat() (fs.FileInfo, error) { return f.node, nil }

// Packed returns the zip file and the entry's name in it, which identify the content
// without reading it.
func (f *file) Packed() (*os.File, string) { return f.disk, f.node.entry.Name }

func (f *file) Read(p []byte) (int, error) {
	if f.err != nil {
		return 0, f.err
	}
	if f.left == 0 {
		return 0, io.EOF
	}
	n, err := f.ReadCloser.Read(p)
	if f.left -= int64(n); f.left == 0 && (err == nil || errors.Is(err, io.EOF)) {
		err = f.checkEnd()
	}
	if err != nil {
		f.err = damaged(err)
		return 0, f.err
	}
	return n, nil
}

// checkEnd makes archive/zip compare the size and the checksum.
func (f *file) checkEnd() error {
	_, err := io.ReadFull(f.ReadCloser, make([]byte, 1))
	if errors.Is(err, io.EOF) {
		return nil
	}
	return errors.Join(err, errSize)
}

var errSize = errors.New("wrong size or checksum")

// damaged does not wrap err, which callers might take for a plain end of file.
func damaged(err error) error {
	if errors.Is(err, errSize) {
		err = errSize
	}
	return fmt.Errorf("the zip file is damaged (%s); download it again", err.Error())
}

type dirFile struct {
	node   *node
	unread []string
}

func (d *dirFile) Stat() (fs.FileInfo, error) { return d.node, nil }
func (d *dirFile) Close() error               { return nil }

func (d *dirFile) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.node.name, Err: errors.New("is a folder")}
}

func (d *dirFile) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(d.unread) {
		count = len(d.unread)
	}
	entries := make([]fs.DirEntry, count)
	for i, name := range d.unread[:count] {
		entries[i] = fs.FileInfoToDirEntry(d.node.children[name])
	}
	d.unread = d.unread[count:]
	return entries, nil
}
