// Package cache stores builds, generated tests and other data on disk, by key.
// Several judge processes can share it. Each entry is a file or a folder of its
// own; for many tiny values, use package memo, which packs them into one entry.
//
// Everything is in one private, versioned folder:
//
//	CACHEDIR.TAG          tells backup tools to skip the folder
//	.trimmed              its modification time is that of the last Trim
//	.tmp/                 work in progress, each item locked by its creator
//	NAMESPACE/ID.r        a record: size, checksum and bytes in one file
//	NAMESPACE/ID.f/data   a plain file, described by the record ID.f/sum
//	NAMESPACE/ID.d/data/  a folder, described by the record ID.d/sum
//
// The invariants:
//
//   - An entry appears and disappears by one rename, so nobody sees half of one.
//   - Nothing is synced to disk. Instead every entry is verified against a size
//     and a checksum tied to its ID, which also detects damage from a power cut.
//     A corrupt entry counts as missing.
//   - A valid file or folder is never replaced, as somebody may hold its path.
//     The process that finishes second drops its copy and uses the first.
//   - An entry's modification time is within an hour of its last use, which is
//     how Trim knows what to keep.
//
// The checksums detect accidents only. The folder's mode and owner keep other
// users out.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/program/once"
)

const (
	rootPrefix = "judge-cache-v"
	rootName   = rootPrefix + "1"
	tempName   = ".tmp"
	tagName    = "CACHEDIR.TAG"
	tagText    = "Signature: 8a477f597d28d172789f06886806bc55\n# This folder is judge's cache. Deleting it is always safe.\n"

	// edition is part of every entry's ID. Change it when what earlier judges stored cannot
	// be trusted. The root keeps its name, which users' CI jobs know.
	edition = "2"

	recordExt = ".r"
	fileExt   = ".f"
	dirExt    = ".d"

	// maxAttempts bounds the retries when the cache is deleted during a write.
	maxAttempts = 8
)

// A Cache is an open store. It is safe for concurrent use and needs no closing.
type Cache struct {
	root     string
	attached bool // see Attach

	// One caller at a time checks or builds an entry. The keys are entry paths.
	entries once.Group[manifest]
	records once.Group[[]byte]

	mu            sync.Mutex
	verified      map[string]verifiedEntry // by entry path
	verifiedNames int                      // the total of their manifests' names
}

// DefaultDir returns $JUDGE_CACHE, else judge/ under the user's cache folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("JUDGE_CACHE"); dir != "" {
		return dir, nil
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the cache: %w; set JUDGE_CACHE to a folder that you can write to", err)
	}
	return filepath.Join(base, "judge"), nil
}

// Open opens the cache in dir, creating it if necessary, and removes the temporary
// files of killed processes. Other files in dir are never touched.
func Open(dir string) (*Cache, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, unusable(dir, err)
	}
	c := &Cache{root: filepath.Join(abs, rootName), verified: map[string]verifiedEntry{}}
	if err := c.prepare(); err != nil {
		return nil, unusable(abs, err)
	}
	c.sweep()
	return c, nil
}

// Root returns the absolute path of the private folder that holds every entry.
func (c *Cache) Root() string { return c.root }

// Key returns a SHA-256 digest of parts in hex. Each part is preceded by its
// length, so different lists never run together into the same bytes.
func Key(parts ...string) string {
	h := sha256.New()
	buf := make([]byte, 0, 256)
	for _, part := range parts {
		buf = append(binary.BigEndian.AppendUint64(buf[:0], uint64(len(part))), part...)
		h.Write(buf)
	}
	return hex.EncodeToString(h.Sum(buf[:0]))
}

// path returns an entry's path. Namespace and key are hashed, so any strings are safe.
// The namespace also names a folder, to make the cache easy to inspect.
func (c *Cache) path(namespace, key, ext string) string {
	folder := namespace
	if namespace == "" || len(namespace) > 64 || strings.TrimLeft(namespace, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		folder = "other"
	}
	return c.root + "/" + folder + "/" + Key(edition, namespace, key)[:40] + ext
}

// prepare makes sure that the root exists and is ours, private and tagged.
func (c *Cache) prepare() error {
	var st unix.Stat_t
	err := unix.Lstat(c.root, &st)
	if errors.Is(err, fs.ErrNotExist) && !c.attached {
		if err := os.MkdirAll(c.root, 0o700); err != nil {
			return err
		}
		err = unix.Lstat(c.root, &st)
	}
	switch {
	case err != nil:
		return err
	case st.Mode&unix.S_IFMT != unix.S_IFDIR:
		return fmt.Errorf("%s is not a folder", rootName)
	case int(st.Uid) != os.Geteuid():
		// Its owner could choose the programs that we run.
		return fmt.Errorf("%s belongs to another user (uid %d)", rootName, st.Uid)
	}
	if err := unix.Access(c.root, unix.R_OK|unix.W_OK|unix.X_OK); err != nil {
		return err
	}
	if st.Mode&0o077 != 0 {
		if err := os.Chmod(c.root, 0o700); err != nil {
			return err
		}
	}
	tag := filepath.Join(c.root, tagName)
	if unix.Lstat(tag, &st) != nil || st.Size != int64(len(tagText)) {
		_ = os.WriteFile(tag, []byte(tagText), 0o644) // only a courtesy to backup tools
	}
	return nil
}

// repair makes dir, a child of the root, a usable folder again. It runs only after a
// failure, so the usual path needs no checks.
func (c *Cache) repair(dir string) error {
	if err := c.prepare(); err != nil {
		return err
	}
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		_ = unix.Unlink(dir) // unlike os.Remove, keeps a folder that another process has just made
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Chmod(dir, 0o700)
}

func unusable(dir string, err error) error {
	return fmt.Errorf("cannot use the cache in %s: %w; set JUDGE_CACHE to a folder of your own that you can write to", dir, err)
}

// failed wraps an error of the cache itself, as opposed to one from a build function.
func (c *Cache) failed(err error) error { return unusable(filepath.Dir(c.root), err) }
