package program

import (
	"io/fs"
	"os"
	"path/filepath"
)

// diskFS is a folder on disk. Unlike os.DirFS it accepts names that are not UTF-8,
// which archives made on Windows contain.
type diskFS string

func (d diskFS) path(name string) string {
	if !filepath.IsLocal(name) {
		return "" // no such file
	}
	return string(d) + "/" + name
}

func (d diskFS) Open(name string) (fs.File, error) {
	f, err := os.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d diskFS) Stat(name string) (fs.FileInfo, error)  { return os.Stat(d.path(name)) }
func (d diskFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.path(name)) }
func (d diskFS) ReadLink(name string) (string, error)   { return os.Readlink(d.path(name)) }

// trackingFS is a diskFS that reports each path before it is opened or looked up.
type trackingFS struct {
	diskFS
	reading func(path string)
}

// tracked makes fsys report to Builder.Reading, if it is a folder on disk.
func (b *Builder) tracked(fsys fs.FS) fs.FS {
	if disk, ok := fsys.(diskFS); ok && b.Reading != nil {
		return trackingFS{disk, b.Reading}
	}
	return fsys
}

func (n trackingFS) report(name string) {
	if path := n.path(name); path != "" {
		n.reading(path)
	}
}

func (n trackingFS) Open(name string) (fs.File, error) {
	n.report(name)
	return n.diskFS.Open(name)
}

func (n trackingFS) Stat(name string) (fs.FileInfo, error) {
	n.report(name)
	return n.diskFS.Stat(name)
}
