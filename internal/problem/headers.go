package problem

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/judge/judge/internal/base/fsutil"
)

// Shared is a header folder that a problem takes from the repository around it.
type Shared struct {
	rootFS
	Name string // from the top of the repository
}

// rootFS has every method of an os.Root's file system, so that Shared hides none.
type rootFS interface {
	fs.StatFS
	fs.ReadFileFS
	fs.ReadDirFS
	fs.ReadLinkFS
}

// SharedHeaders looks for name/testlib.h in the folders above dir, at most levels up,
// and returns that header's folder as an include path, or nil. No link leads into the
// folder or out of it.
func (p *Problem) SharedHeaders(dir, name string, levels int) []fs.FS {
	if dir == "" {
		return nil
	}
	dir, err := fsutil.RealPath(dir)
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
