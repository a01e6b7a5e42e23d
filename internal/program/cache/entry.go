package cache

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

const (
	dataName   = "data"
	sumName    = "sum"
	bufferSize = 128 << 10
)

// An Entry is a cached file.
type Entry struct {
	Path   string // a plain file of mode 0644 that holds exactly the content
	Size   int64
	Digest string // SHA-256 of the content in hex, taken as it was written
}

// File returns the file stored under namespace and key, calling build to write it if
// it is missing or corrupt. The writer is buffered, and valid only during the call. An
// error from build is returned and not stored. If the cache is deleted during the
// call, build runs again.
func (c *Cache) File(ctx context.Context, namespace, key string, build func(w io.Writer) error) (Entry, error) {
	path := c.path(namespace, key, fileExt)
	m, err := c.entry(ctx, path, func(work string) (manifest, error) { return c.fillFile(work, seed(path), build) })
	if err != nil {
		return Entry{}, err
	}
	return Entry{Path: path + "/" + dataName, Size: m.size, Digest: m.digest}, nil
}

// Dir returns the folder stored under namespace and key, calling build to fill an
// empty one if it is missing or corrupt. That folder is then made readable by all and
// moved, so its content must not depend on its path. Errors and deletion are as for
// File.
//
// Files that appear later, such as Python's __pycache__, do not count as corruption:
// replacing the folder would break the programs that are running in it.
func (c *Cache) Dir(ctx context.Context, namespace, key string, build func(dir string) error) (string, error) {
	path := c.path(namespace, key, dirExt)
	_, err := c.entry(ctx, path, func(work string) (manifest, error) { return c.fillDir(work, seed(path), build) })
	if err != nil {
		return "", err
	}
	return path + "/" + dataName, nil
}

// HasDir reports whether Dir would find its folder without building it.
func (c *Cache) HasDir(namespace, key string) bool {
	_, ok := c.lookup(c.path(namespace, key, dirExt))
	return ok
}

// A filler creates the data of a new entry in the folder work and describes it.
type filler func(work string) (manifest, error)

func (c *Cache) entry(ctx context.Context, path string, fill filler) (manifest, error) {
	return c.entries.Do(ctx, path, func() (manifest, error) {
		if m, ok := c.lookup(path); ok {
			return m, nil
		}
		for range maxAttempts {
			if m, deleted, err := c.create(path, fill); !deleted {
				return m, err
			}
			if err := ctx.Err(); err != nil {
				return manifest{}, err
			}
		}
		return manifest{}, c.failed(errors.New("it keeps being deleted"))
	})
}

// create builds an entry. If deleted is set, the cache was removed meanwhile, and the
// other results are meaningless.
func (c *Cache) create(path string, fill filler) (m manifest, deleted bool, err error) {
	s, err := c.newTemp(createDir)
	if err != nil {
		return m, false, err
	}
	defer s.release()
	m, err = fill(s.Name())
	if !s.intact() {
		return m, true, nil
	}
	if err != nil {
		// A recursive deletion removes the folder's content before the folder.
		_, statErr := os.Lstat(s.Name() + "/" + dataName)
		return m, errors.Is(err, fs.ErrNotExist) && statErr != nil, err
	}
	if err = writeManifest(s.Name(), seed(path), m); err == nil {
		m, err = c.publish(s, path, m)
	}
	if err != nil {
		return m, errors.Is(err, fs.ErrNotExist), c.failed(err)
	}
	return m, false, nil
}

// publish moves s to path, unless a valid entry is there, and returns the manifest of
// the one that stays.
func (c *Cache) publish(s *temp, path string, m manifest) (manifest, error) {
	stamp, reliable := stampOf(s.Name(), m.names)
	err := c.moveTo(s, path)
	if err != nil {
		// Finding an entry corrupt and removing it must be one step. Otherwise the slower of
		// two processes would remove the other's replacement.
		defer lock(filepath.Dir(path))()
	}
	for try := 0; err != nil; try++ {
		// Creating a missing entry takes no lock, so one may appear at any moment.
		if _, statErr := os.Lstat(path); statErr == nil {
			if theirs, ok := c.lookup(path); ok {
				return theirs, nil
			}
			_ = c.discard(path)
		}
		if try == maxAttempts {
			return m, err
		}
		err = c.moveTo(s, path)
	}
	if reliable {
		c.markVerified(path, verifiedEntry{m, stamp, time.Now()})
	}
	return m, nil
}

// lock locks a folder against other processes, if the file system supports it.
func lock(dir string) (unlock func()) {
	f, err := open(dir, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return func() {}
	}
	_ = flock(f, unix.LOCK_EX)
	return func() {
		_ = flock(f, unix.LOCK_UN) // closing is not enough while a forked child shares the descriptor
		f.Close()
	}
}

func (c *Cache) fillFile(work string, seed uint32, build func(io.Writer) error) (manifest, error) {
	f, err := createFile(work + "/" + dataName)
	if err != nil {
		return manifest{}, c.failed(err)
	}
	defer f.Close()
	sum, sha := treeSum{crc: seed}, sha256.New()
	out := struct{ io.Writer }{io.MultiWriter(f, &sum, sha)} // its WriteString would copy a long string whole
	w := bufio.NewWriterSize(out, bufferSize)
	err = build(w)
	// Flush repeats a write error, such as a full disk, which comes before whatever build returned.
	if err := w.Flush(); err != nil {
		return manifest{}, c.failed(err)
	}
	if err != nil {
		return manifest{}, err
	}
	// Backdating makes the stamp reliable at once, so the file need not be read back.
	past := time.Now().Add(-2 * coarseTick)
	if err := errors.Join(f.Chmod(0o644), f.Close(), os.Chtimes(f.Name(), past, past)); err != nil {
		return manifest{}, c.failed(err)
	}
	sum.end(dataName, 0o644)
	return manifest{sum, hex.EncodeToString(sha.Sum(nil)), []string{dataName}}, nil
}

func (c *Cache) fillDir(work string, seed uint32, build func(string) error) (manifest, error) {
	dir := work + "/" + dataName
	if err := os.Mkdir(dir, 0o700); err != nil {
		return manifest{}, c.failed(err)
	}
	if err := build(dir); err != nil {
		return manifest{}, err
	}
	var m manifest
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		m.names = append(m.names, path[len(work)+1:])
		return makePublic(path, d)
	})
	if err == nil {
		m.treeSum, err = sumOf(work, seed, m.names)
	}
	if err != nil {
		return manifest{}, c.failed(err)
	}
	return m, nil
}

// makePublic makes path readable by all, and executable by all if it is by anyone.
func makePublic(path string, d fs.DirEntry) error {
	info, err := d.Info()
	if err != nil {
		return err
	}
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		return nil
	case mode.IsDir(), mode.IsRegular() && mode&0o111 != 0:
		return os.Chmod(path, 0o755)
	case mode.IsRegular():
		return os.Chmod(path, 0o644)
	}
	return fmt.Errorf("%s is not a file, a folder or a link", path)
}
