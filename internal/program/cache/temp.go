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

// A scratch is a file or folder under construction. Its maker holds a lock on
// it, which the kernel drops when the maker dies. Unlike a process id, that
// tells the living from the dead across containers and reboots.
type scratch struct {
	*os.File
	moved bool // it has become an entry
}

// Temp returns a file on the cache's file system that has no name, so it goes
// away when it is closed or the judge is killed.
func (c *Cache) Temp() (*os.File, error) {
	s, err := c.scratch(createFile)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(s.Name()) // fails if the cache was just deleted, which serves as well
	return s.File, nil
}

// TempDir returns a new empty folder, and a function that removes it.
func (c *Cache) TempDir() (dir string, remove func(), err error) {
	s, err := c.scratch(createDir)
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

// openRead does not hang on a pipe that stands where a file should be.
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

func (c *Cache) scratch(create func(path string) (*os.File, error)) (*scratch, error) {
	var last error
	for range attempts {
		path := c.tempPath()
		f, err := create(path)
		if err != nil {
			last = err
			if err := c.fix(filepath.Dir(path)); err != nil {
				last = err
			}
			continue
		}
		// A sweep may have taken it for a leftover before we could lock it. On a
		// file system without locks, sweeps cannot lock it either, and leave it.
		s := &scratch{File: f}
		if err := flock(f, unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) && s.intact() {
			return s, nil
		}
		f.Close()
		last = fs.ErrNotExist
	}
	return nil, c.failed(last)
}

// intact reports whether the name still leads to what we created. A maker may
// unwittingly recreate a deleted folder, with only part of its content.
func (s *scratch) intact() bool {
	var held, named unix.Stat_t
	return unix.Fstat(int(s.Fd()), &held) == nil && unix.Lstat(s.Name(), &named) == nil &&
		held.Dev == named.Dev && held.Ino == named.Ino
}

func (s *scratch) release() {
	if !s.moved {
		_ = removeAll(s.Name()) // or else by a later sweep
	}
	s.Close()
}

// moveTo renames s to path. The system call replaces a file but not a folder
// with something in it, so at most one maker of a folder succeeds.
func (c *Cache) moveTo(s *scratch, path string) error {
	err := unix.Rename(s.Name(), path)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		if err = c.fix(filepath.Dir(path)); err == nil {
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

// sweep removes the scratch files and folders that nobody holds.
func (c *Cache) sweep() {
	dir := filepath.Join(c.root, tempName)
	for _, name := range list(dir) {
		path := filepath.Join(dir, name)
		f, err := openRead(path)
		if err != nil {
			if errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.ELOOP) {
				_ = removeAll(path) // a discarded entry: no maker's work looks like this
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

// discard removes an entry. It is first renamed away, so that a slow removal
// cannot eat into a successor of the same name.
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
		_ = c.fix(filepath.Dir(trash))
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
