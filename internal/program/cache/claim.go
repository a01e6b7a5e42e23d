package cache

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Claim keeps several processes from doing the same long work. It returns an empty file, or nil
// if the work is claimed already. The claim lasts while any process has that file open.
func (c *Cache) Claim(key string) *os.File {
	dir := filepath.Join(c.root, tempName)
	if c.repair(dir) != nil {
		return nil
	}
	f, err := open(filepath.Join(dir, Key(key)), unix.O_RDWR|unix.O_CREAT, 0o600)
	if err != nil {
		return nil
	}
	if flock(f, unix.LOCK_EX|unix.LOCK_NB) != nil || !(&temp{File: f}).intact() || f.Truncate(0) != nil {
		f.Close()
		return nil
	}
	return f
}

// TakeTurn waits until no other process has its turn at the cache's long work.
func (c *Cache) TakeTurn() (done func()) { return lock(c.root) }

// Attach returns the cache that has a given Root. Unlike one from Open, it is never created:
// once it is deleted, every write fails. It is for a process that outlives the user's command.
func Attach(root string) *Cache {
	return &Cache{root: root, attached: true, verified: map[string]verifiedEntry{}}
}
