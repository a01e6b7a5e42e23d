package sandbox

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// entrySize is the minimum that a file or folder counts toward the scratch limit,
// which therefore limits their number too.
const entrySize = 4096

// A tempFolder is a scratch folder on the machine's own file system.
type tempFolder struct {
	lease
	path string

	low, full bool // what sampleDisk has seen in this run
}

func newTempFolder(tempDir string) (*tempFolder, error) {
	parent, err := unix.Open(tempDir, openDir&^unix.O_NOFOLLOW, 0)
	if err == nil {
		sweep(parent, func(dir int) { _ = emptyFolder(dir) })
		var l lease
		if l, err = newLease(parent); err == nil {
			return &tempFolder{lease: l, path: filepath.Join(tempDir, l.name)}, nil
		}
		unix.Close(parent)
	}
	return nil, fmt.Errorf("cannot make a scratch folder in %s (set TMPDIR to a writable folder): %w", tempDir, err)
}

// clean empties the folder. It fails if the program removed or renamed the folder.
func (f *tempFolder) clean() error {
	var st unix.Stat_t
	if err := unix.Stat(f.path, &st); err != nil {
		return err
	}
	if st.Mode&0o7777 != 0o700 {
		if err := unix.Fchmod(f.fd, 0o700); err != nil {
			return err
		}
	}
	return emptyFolder(f.fd)
}

func (f *tempFolder) close() error {
	defer unix.Close(f.parent)
	_ = f.clean() // if it matters, remove fails
	return f.remove()
}

// emptyFolder removes all that a folder holds, whatever its modes. No program
// may be running in it.
func emptyFolder(dir int) error {
	names, err := list(dir)
	for _, name := range names {
		if unix.Unlinkat(dir, name, 0) == nil {
			continue
		}
		_ = unix.Fchmodat(dir, name, 0o700, 0) // if it matters, the rest fails
		if fd, openErr := unix.Openat(dir, name, openDir, 0); openErr == nil {
			err = errors.Join(err, emptyFolder(fd))
			unix.Close(fd)
		}
		err = errors.Join(err, unix.Unlinkat(dir, name, unix.AT_REMOVEDIR))
	}
	return err
}

// folderSize adds up a folder's content, and stops once that is over limit. A folder
// that cannot be made readable could hold anything, so it counts as over the limit.
func folderSize(dir int, limit int64) int64 {
	const unknown = math.MaxInt64 / 4
	names, _ := list(dir)
	var total int64
	for _, name := range names {
		var st unix.Stat_t
		err := unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW)
		size := st.Blocks * 512
		if st.Mode&unix.S_IFMT == unix.S_IFREG && st.Nlink > 1 { // each link has its share
			size /= int64(st.Nlink)
		}
		total += max(size, entrySize)
		if err == nil && st.Mode&unix.S_IFMT == unix.S_IFDIR {
			if st.Mode&0o500 != 0o500 {
				makeReadable(dir, name)
			}
			var fd int
			if fd, err = unix.Openat(dir, name, openDir, 0); err == nil {
				total += folderSize(fd, limit-total)
				unix.Close(fd)
			}
		}
		if errors.Is(err, unix.EACCES) || errors.Is(err, unix.EMFILE) {
			return unknown
		}
		if total > limit {
			break
		}
	}
	return total
}
