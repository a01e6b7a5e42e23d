package runner

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var errScratchLimit = errors.New("more data than the scratch limit")

// copyIn fills the scratch folder. The program may run as another user, so every file
// gets mode 0777; other users cannot reach the folder itself.
func copyIn(scratch *os.Root, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if d.IsDir() {
			err = scratch.Mkdir(name, 0o777)
		} else {
			_, err = copyFile(files, name, 1<<62, func() (*os.File, error) { return scratch.Create(name) })
		}
		if err != nil {
			return err
		}
		return scratch.Chmod(name, 0o777)
	})
}

// copyOut copies what a program wrote, up to limit bytes, since sparse files and hard
// links can be far larger than their disk usage. Symbolic links and special files are
// skipped. Every file is made executable, since chmod has no effect at Basic.
func copyOut(dir string, scratch *os.Root, limit int64) error {
	files := rootFS{scratch}
	return fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() && !d.Type().IsRegular() {
			return err
		}
		if err := scratch.Chmod(name, 0o700); err != nil && name != "." {
			return err
		}
		target := filepath.Join(dir, name)
		if d.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		n, err := copyFile(files, name, limit+1, func() (*os.File, error) {
			return os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
		})
		if limit -= n; limit < 0 {
			return errScratchLimit
		}
		return err
	})
}

// rootFS is like os.Root.FS, but also accepts names that are not UTF-8.
type rootFS struct{ root *os.Root }

func (r rootFS) Open(name string) (fs.File, error) { return r.root.Open(name) }

func copyFile(from fs.FS, name string, limit int64, create func() (*os.File, error)) (int64, error) {
	in, err := from.Open(name)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	out, err := create()
	if err != nil {
		return 0, err
	}
	n, err := io.Copy(out, io.LimitReader(in, limit))
	return n, cmp.Or(err, out.Close())
}
