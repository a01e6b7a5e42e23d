package program

import (
	"io/fs"
	"os"
	"path/filepath"
)

// diskFS is a folder on disk. Unlike os.DirFS it accepts names that are not UTF-8,
// which archives made on Windows contain.
type diskFS struct {
	dir     string
	reading func(path string) // if set, called just before Open or Stat
}

// tracked makes fsys report to Builder.Reading, if it is a folder on disk.
func (b *Builder) tracked(fsys fs.FS) fs.FS {
	if disk, ok := fsys.(diskFS); ok {
		return diskFS{disk.dir, b.Reading}
	}
	return fsys
}

func (d diskFS) path(name string) string {
	if !filepath.IsLocal(name) {
		return "" // no such file
	}
	return d.dir + "/" + name
}

func (d diskFS) trackedPath(name string) string {
	path := d.path(name)
	if path != "" && d.reading != nil {
		d.reading(path)
	}
	return path
}

func (d diskFS) Open(name string) (fs.File, error)      { return os.Open(d.trackedPath(name)) }
func (d diskFS) Stat(name string) (fs.FileInfo, error)  { return os.Stat(d.trackedPath(name)) }
func (d diskFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.path(name)) }
func (d diskFS) ReadLink(name string) (string, error)   { return os.Readlink(d.path(name)) }
