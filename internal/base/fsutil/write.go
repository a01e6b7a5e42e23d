package fsutil

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// A Stage puts new files into a folder: all of them or none, and never over an
// existing file. It collects them in a hidden folder inside the destination, so
// that they are on the same file system.
type Stage struct {
	dest    *os.Root
	temp    string   // the hidden folder, in dest
	lock    *os.File // the same, open
	created []string // the folders made on the way to dest, deepest first
	placed  []string // by Commit
}

// NewStage starts a stage for dir, which it creates if need be, and removes the
// leftovers there. The hidden folder's name is prefix, such as [ExportPrefix], and a
// random suffix. The caller must close the stage.
func NewStage(dir, prefix string) (_ *Stage, err error) {
	s := new(Stage)
	for d := filepath.Clean(dir); d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Lstat(d); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		s.created = append(s.created, d)
	}
	if err = os.MkdirAll(dir, 0o777); err == nil {
		removeLeftovers(dir)
		s.dest, err = os.OpenRoot(dir)
	}
	return s.start(prefix, err)
}

// NewStageIn is NewStage for an existing folder in root. No link leads out of root.
// Leftovers are the caller's to remove.
func NewStageIn(root *os.Root, dir, prefix string) (*Stage, error) {
	dest, err := root.OpenRoot(dir)
	return (&Stage{dest: dest}).start(prefix, err)
}

// start makes the hidden folder, unless opening the destination failed with err.
func (s *Stage) start(prefix string, err error) (*Stage, error) {
	if err == nil {
		s.lock, err = createLocked(prefix, func(name string) (*os.File, error) {
			s.temp = name
			if err := s.dest.Mkdir(name, 0o777); err != nil {
				return nil, err
			}
			return unlessRemoved(s.dest.Open(name))
		})
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Dir returns the hidden folder, for a look at the files before Commit.
func (s *Stage) Dir() string { return filepath.Join(s.dest.Name(), s.temp) }

// Add stages the file with that path in the destination. write fills it, and may
// sync it or set its mode. The error is [fs.ErrInvalid] for a path that leads
// outside, and [fs.ErrExist] for one staged before. Calls may run concurrently.
func (s *Stage) Add(name string, write func(*os.File) error) error {
	if !filepath.IsLocal(name) {
		return &fs.PathError{Op: "create", Path: name, Err: fs.ErrInvalid}
	}
	staged := filepath.Join(s.temp, name)
	if err := s.dest.MkdirAll(filepath.Dir(staged), 0o777); err != nil {
		return err
	}
	f, err := s.dest.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(write(f), f.Close())
}

// Commit puts the top-level files and folders in place, in the order of their names.
// If one fails, it takes back the others. A name that is in use, even by an empty
// folder, gives a [fs.PathError] with that path and [fs.ErrExist].
func (s *Stage) Commit() error {
	entries, err := fs.ReadDir(s.dest.FS(), s.temp)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := s.place(entry.Name()); err != nil {
			s.TakeBack()
			return err
		}
		s.placed = append(s.placed, entry.Name())
	}
	return nil
}

// TakeBack removes what Commit has put in place.
func (s *Stage) TakeBack() {
	for _, name := range slices.Backward(s.placed) {
		_ = s.dest.RemoveAll(name)
	}
	s.placed = nil
}

// place prefers a hard link, which unlike a rename never replaces a file.
func (s *Stage) place(name string) error {
	staged := filepath.Join(s.temp, name)
	if s.dest.Link(staged, name) == nil {
		return nil
	}
	switch _, err := s.dest.Lstat(name); {
	case err == nil:
		return &fs.PathError{Op: "create", Path: filepath.Join(s.dest.Name(), name), Err: syscall.EEXIST}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return s.dest.Rename(staged, name) // a folder, or a file system without hard links
}

// Close removes the hidden folder, and the folders that NewStage made if they are empty.
func (s *Stage) Close() {
	if s.dest != nil {
		_ = s.dest.RemoveAll(s.temp)
		s.lock.Close()
		s.dest.Close()
	}
	for _, dir := range s.created {
		_ = syscall.Rmdir(dir)
	}
}

// Replace makes path a file with all that write writes, synced to disk, or leaves it
// as it was. An existing file keeps its mode. A link is replaced, not followed.
// It removes the leftovers beside path.
func Replace(path string, write func(io.Writer) error) error {
	removeLeftovers(filepath.Dir(path))
	return replace(path, write, (*os.File).Sync)
}

// Replacer returns [Replace] for thousands of files in dir. It looks for leftovers only
// once, and does not wait for the disk.
func Replacer(dir string) func(name string, write func(io.Writer) error) error {
	removeLeftovers(dir)
	return func(name string, write func(io.Writer) error) error {
		return replace(filepath.Join(dir, name), write, func(*os.File) error { return nil })
	}
}

func replace(path string, write func(io.Writer) error, sync func(*os.File) error) error {
	f, err := createTemp(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer f.Close() // that unlocks it, so it comes last; Sync reports a failed write
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err = cmp.Or(write(f), sync(f)); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// CheckWritable returns the error that [Replace] would get for creating a file in dir.
func CheckWritable(dir string) error {
	f, err := createTemp(dir)
	if err != nil {
		return err
	}
	return cmp.Or(os.Remove(f.Name()), f.Close())
}

// createTemp differs from os.CreateTemp in that the umask decides the mode.
func createTemp(dir string) (*os.File, error) {
	return createLocked(reportPrefix, func(name string) (*os.File, error) {
		return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	})
}
