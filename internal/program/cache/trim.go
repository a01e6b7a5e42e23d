package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	touchEvery = time.Hour // recording every use would turn reads into writes
	trimEvery  = 24 * time.Hour
	keepRecent = 6 * time.Hour // a running judge may hold these paths
	keepUnused = 30 * 24 * time.Hour
	maxBytes   = 5 << 30

	trimName    = ".trimmed"
	cleanPrefix = rootName + ".removed-"
)

// touch updates an entry's modification time, unless that is recent, and returns it.
func touch(path string, used time.Time) time.Time {
	now := time.Now().Round(0) // by the wall clock, which runs on while a laptop sleeps
	if now.Sub(used).Abs() < touchEvery {
		return used
	}
	_ = os.Chtimes(path, now, now)
	return now
}

// Trim removes entries unused for 30 days, then the least recently used beyond
// 5 GiB, but none used in the last hours. It works at most once a day, and costs
// one stat otherwise. What it cannot remove waits for the next time.
func (c *Cache) Trim() {
	mark := filepath.Join(c.root, trimName)
	if info, err := os.Lstat(mark); err == nil && time.Since(info.ModTime()).Abs() < trimEvery {
		return
	}
	// Marking first keeps other judges from doing the same work.
	_ = removeAll(mark)
	f, err := createFile(mark)
	if err != nil {
		return
	}
	f.Close()
	c.trim(maxBytes)
}

// TrimNamespace removes the least recently used entries of one namespace beyond limit
// bytes, but none of the last minute.
func (c *Cache) TrimNamespace(namespace string, limit int64) {
	c.trimAmong([]string{namespace}, limit, time.Minute)
}

func (c *Cache) trim(limit int64) { c.trimAmong(list(c.root), limit, keepRecent) }

func (c *Cache) trimAmong(namespaces []string, limit int64, recent time.Duration) {
	type candidate struct {
		path string
		used time.Time
		size int64
	}
	var all []candidate
	var total int64
	for _, namespace := range namespaces {
		if namespace == tempName {
			continue
		}
		for _, name := range list(filepath.Join(c.root, namespace)) {
			path := filepath.Join(c.root, namespace, name)
			if info, err := os.Lstat(path); err == nil {
				size := diskUsage(path)
				all = append(all, candidate{path, info.ModTime(), size})
				total += size
			}
		}
	}
	slices.SortFunc(all, func(a, b candidate) int { return a.used.Compare(b.used) })
	for _, e := range all {
		if age := time.Since(e.used); age < recent || age < keepUnused && total <= limit {
			return
		}
		// The listing took time, in which somebody may have used the entry.
		if info, err := os.Lstat(e.path); err == nil && info.ModTime().Equal(e.used) && c.discard(e.path) == nil {
			total -= e.size
		}
	}
}

// diskUsage counts whole blocks, which are most of what small records cost.
func diskUsage(path string) int64 {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return 0
	}
	size := max(st.Size, st.Blocks*512)
	if st.Mode&unix.S_IFMT == unix.S_IFDIR {
		for _, name := range list(path) {
			size += diskUsage(filepath.Join(path, name))
		}
	}
	return size
}

// Clean removes the caches of every version from dir, and returns the bytes
// freed. It leaves dir itself and all else in it. Running judges carry on.
func Clean(dir string) (freed int64, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if !e.IsDir() || !isCacheRoot(path) {
			continue
		}
		// With one rename, a running judge loses all of its work in progress or
		// none, and cannot store a folder that has lost some of its files.
		if aside := filepath.Join(dir, cleanPrefix+randomName()); os.Rename(path, aside) == nil {
			path = aside
		}
		freed += diskUsage(path)
		if failure := removeAll(path); failure != nil {
			freed -= diskUsage(path)
			err = errors.Join(err, failure)
		}
	}
	if err != nil {
		return freed, fmt.Errorf("cannot clean the cache in %s: %w; check its permissions, or JUDGE_CACHE if it is the wrong folder", dir, err)
	}
	return freed, nil
}

func isCacheRoot(path string) bool {
	name := filepath.Base(path)
	if name == rootName || strings.HasPrefix(name, cleanPrefix) {
		return true
	}
	version, ok := strings.CutPrefix(name, rootPrefix)
	if !ok || strings.Trim(version, "0123456789") != "" {
		return false
	}
	_, err := os.Lstat(filepath.Join(path, tagName))
	return err == nil
}
