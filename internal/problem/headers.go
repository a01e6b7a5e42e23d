package problem

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Shared is a header folder that a problem takes from the repository around it.
type Shared struct {
	rootFS
	Name string // from the top of the repository
}

// rootFS is all that the file system of an os.Root can do.
type rootFS interface {
	fs.StatFS
	fs.ReadFileFS
	fs.ReadDirFS
	fs.ReadLinkFS
}

// SharedHeaders returns, as a header path, the folder name of the repository that
// holds the problem in dir, at most levels folders up. It returns nil if there is
// no such folder with a testlib.h. No link leads into the folder or out of it.
func (p *Problem) SharedHeaders(dir, name string, levels int) []fs.FS {
	if dir == "" {
		return nil
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil
	}
	for range levels {
		dir = filepath.Dir(dir)
		folder := filepath.Join(dir, name)
		header := filepath.Join(folder, "testlib.h")
		if resolved, err := filepath.EvalSymlinks(header); err != nil || resolved != header {
			continue
		}
		if root, err := os.OpenRoot(folder); err == nil {
			p.OnClose(root)
			return []fs.FS{Shared{root.FS().(rootFS), name}}
		}
	}
	return nil
}
