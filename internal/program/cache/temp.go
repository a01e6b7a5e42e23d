package cache

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// A temp is a file or folder under construction. Its creator holds a lock on it, which
// the kernel drops when the process dies. Unlike a process id, that identifies
// leftovers across containers and reboots.
type temp struct {
	*os.File
	moved bool // it has become an entry
}

// Temp returns a file on the cache's file system that has no name, so it goes
// away when it is closed or the judge is killed.
func (c *Cache) Temp() (*os.File, error) {
	s, err := c.newTemp(createFile)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(s.Name()) // fails only if the cache was just deleted, which is as good
	return s.File, nil
}

// TempDir returns a new empty folder, and a function that removes it.
func (c *Cache) TempDir() (dir string, remove func(), err error) {
	s, err := c.newTemp(createDir)
	if err != nil {
		return "", nil, err
	}
	return s.Name(), s.release, nil
}

func (c *Cache) tempPath() string { return c.root + "/" + tempName + "/" + randomName() }

func randomName() string { return strconv.FormatUint(rand.Uint64(), 36) }

// open is os.OpenFile without the attempt to poll the file, which costs several
// system calls. It follows no link.
func open(path string, flags int, perm uint32) (*os.File, error) {
	for {
		fd, err := unix.Open(path, flags|unix.O_CLOEXEC|unix.O_NOFOLLOW, perm)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// openRead does not block if the path is a named pipe.
func openRead(path string) (*os.File, error) { return open(path, unix.O_RDONLY|unix.O_NONBLOCK, 0) }

func createFile(path string) (*os.File, error) {
	return open(path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o600)
}

func createDir(path string) (*os.File, error) {
	if err := os.Mkdir(path, 0o700); err != nil {
		return nil, err
	}
	return open(path, unix.O_RDONLY, 0)
}

func (c *Cache) newTemp(create func(path string) (*os.File, error)) (*temp, error) {
	var last error
	for range maxAttempts {
		path := c.tempPath()
		f, err := create(path)
		if err != nil {
			last = err
			if err := c.repair(filepath.Dir(path)); err != nil {
				last = err
			}
			continue
		}
		// A sweep may have removed it as a leftover before we locked it. On a file system
		// without locks, a sweep cannot lock it either, and leaves it alone.
		s := &temp{File: f}
		if err := flock(f, unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) && s.intact() {
			return s, nil
		}
		f.Close()
		last = fs.ErrNotExist
	}
	return nil, c.failed(last)
}

// intact reports whether the name still refers to what we created. A build function
// may recreate a deleted folder with only part of its content.
func (s *temp) intact() bool {
	var held, named unix.Stat_t
	return unix.Fstat(int(s.Fd()), &held) == nil && unix.Lstat(s.Name(), &named) == nil &&
		held.Dev == named.Dev && held.Ino == named.Ino
}

func (s *temp) release() {
	if !s.moved {
		_ = removeAll(s.Name()) // or else by a later sweep
	}
	s.Close()
}

// moveTo renames s to path. rename(2) replaces a file but not a non-empty folder, so
// only one of several processes can publish a folder.
func (c *Cache) moveTo(s *temp, path string) error {
	err := unix.Rename(s.Name(), path)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		if err = c.repair(filepath.Dir(path)); err == nil {
			err = unix.Rename(s.Name(), path)
		}
	}
	s.moved = err == nil
	return err
}

func flock(f *os.File, how int) error {
	for {
		if err := unix.Flock(int(f.Fd()), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// sweep removes the temporary files and folders that nobody has locked.
func (c *Cache) sweep() {
	dir := filepath.Join(c.root, tempName)
	for _, name := range list(dir) {
		path := filepath.Join(dir, name)
		f, err := openRead(path)
		if err != nil {
			if errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.ELOOP) {
				_ = removeAll(path) // a discarded entry; work in progress can always be opened
			}
			continue
		}
		if flock(f, unix.LOCK_EX|unix.LOCK_NB) == nil {
			_ = removeAll(path)
		}
		f.Close()
	}
}

// list returns the names in dir, or none if it is anything but a real folder.
func list(dir string) []string {
	f, err := open(dir, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1)
	return names
}

// discard removes an entry. It renames it first, so that a slow removal cannot damage
// a new entry of the same name.
func (c *Cache) discard(path string) error {
	trash := c.tempPath()
	err := unix.Rename(path, trash)
	if err != nil {
		info, statErr := os.Lstat(path)
		if errors.Is(statErr, fs.ErrNotExist) {
			return nil
		}
		if statErr == nil && info.IsDir() {
			_ = os.Chmod(path, 0o700) // moving a folder writes to it
		}
		_ = c.repair(filepath.Dir(trash))
		if err = unix.Rename(path, trash); err != nil {
			return err
		}
	}
	_ = removeAll(trash) // or else by a later sweep
	return nil
}

// removeAll is os.RemoveAll that also gets through read-only folders.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(p string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(p, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
