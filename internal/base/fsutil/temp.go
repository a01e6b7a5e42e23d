package fsutil

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The names of temporary files and folders start with these. Their maker holds a lock on
// each, so one without a lock was left by a judge that was killed.
const (
	ExportPrefix = ".judge-export-"
	CreatePrefix = ".judge-new-"
	reportPrefix = ".judge-report-"
	tempPrefix   = ".judge-tmp-"

	receivePrefix = ".judge-receive-" // only the first release made these
)

// TempDir makes a private folder in the system's temporary folder, and removes the
// leftovers there. remove deletes the folder.
func TempDir() (dir string, remove func() error, err error) {
	removeLeftovers(os.TempDir())
	lock, err := createLocked(tempPrefix, func(name string) (*os.File, error) {
		dir = filepath.Join(os.TempDir(), name)
		if err := os.Mkdir(dir, 0o700); err != nil {
			return nil, err
		}
		return unlessRemoved(os.Open(dir))
	})
	return dir, func() error {
		defer lock.Close()
		return os.RemoveAll(dir)
	}, err
}

// createLocked has create make and open a new name, and locks that until it is closed.
// Before it is locked, another judge may remove it as a leftover, and then another name
// is tried. On a file system without locks, no judge removes it.
func createLocked(prefix string, create func(name string) (*os.File, error)) (*os.File, error) {
	for {
		f, err := create(prefix + rand.Text())
		if errors.Is(err, errRemoved) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if !errors.Is(flock(f, syscall.LOCK_EX), syscall.EWOULDBLOCK) {
			if _, err := os.Lstat(f.Name()); !errors.Is(err, fs.ErrNotExist) {
				return f, nil
			}
		}
		f.Close()
	}
}

var errRemoved = errors.New("removed by another judge")

// unlessRemoved passes on the result of opening a folder that was just made.
func unlessRemoved(f *os.File, err error) (*os.File, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errRemoved
	}
	return f, err
}

// removeLeftovers removes those in dir that it can: some may be another user's.
func removeLeftovers(dir string) {
	list, err := os.Open(dir)
	if err != nil {
		return
	}
	defer list.Close()
	names, _ := list.Readdirnames(0)
	prefixes := []string{ExportPrefix, CreatePrefix, reportPrefix, tempPrefix, receivePrefix}
	for _, name := range names {
		if !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			continue
		}
		if f, err := os.OpenFile(filepath.Join(dir, name), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0); err == nil {
			if flock(f, syscall.LOCK_SH) == nil { // NFS gives a reader no other lock
				_ = os.RemoveAll(f.Name())
			}
			f.Close()
		}
	}
}

func flock(f *os.File, how int) error { return syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB) }
