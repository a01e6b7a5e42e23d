package watch

import (
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
)

const (
	// Larger files are not read, so any write counts as a change. A tree may hold gigabytes.
	maxHashed       = 64 * units.MiB
	maxHashedInTree = 256 * units.KiB

	maxTreeEntries = 50_000

	// clockTick is the coarsest step of a file system's clock. A second write
	// within it may leave the same fileStat.
	clockTick = 2 * time.Second
)

var seed = maphash.MakeSeed()

type fileID struct{ device, inode uint64 }

// A fileStat is the part of stat(2) that shows a write. It is zero for a missing file.
type fileStat struct {
	fileID
	mode               uint32
	size, mtime, ctime int64
}

//nolint:unconvert // the fields' types differ between systems
func stat(path string) fileStat {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return fileStat{}
	}
	s := fileStat{fileID: fileID{uint64(st.Dev), st.Ino}, mode: uint32(st.Mode)}
	if s.is(unix.S_IFREG) { // a folder's times change with every swap file
		s.size, s.mtime, s.ctime = st.Size, st.Mtim.Nano(), st.Ctim.Nano()
	}
	return s
}

func (s fileStat) exists() bool        { return s.mode != 0 }
func (s fileStat) is(kind uint32) bool { return s.mode&unix.S_IFMT == kind }

// A fileState is a path at one moment.
type fileState struct {
	fileStat
	hash      uint64 // of the target, mode and content; 0 for a missing file
	target    string // the path with its links resolved
	cacheable bool   // an equal fileStat implies an equal hash
}

// A snapshot is the state of each path under a root.
type snapshot map[string]fileState

func (w *Watcher) scan(r root) snapshot {
	snap := snapshot{}
	w.visit(snap, r.path, r.tree, nil)
	return snap
}

func (w *Watcher) visit(snap snapshot, path string, tree bool, ancestors []fileID) {
	s := fileState{fileStat: stat(path)}
	if len(ancestors) > 0 && (!s.exists() || slices.Contains(w.ignored, s.fileID) || slices.Contains(ancestors, s.fileID)) {
		return
	}
	if cached, ok := w.cache[root{path, tree}]; ok && cached.cacheable && cached.fileStat == s.fileStat {
		snap[path] = cached
		return
	}
	if !s.exists() {
		snap[path] = s
		return
	}
	s.target, _ = filepath.EvalSymlinks(path) // if it has just gone, the next scan shows that
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, s.target)
	maphash.WriteComparable(&h, s.mode&(unix.S_IFMT|0o500))
	switch {
	case s.is(unix.S_IFDIR):
		entries, _ := os.ReadDir(path) // the round itself reports a folder that it cannot read
		for _, entry := range entries {
			switch {
			case isJunk(entry.Name()), tree && w.only[path] != nil && !w.only[path](entry.Name()):
			case !tree:
				maphash.WriteComparable(&h, entry.Name())
			case len(snap) < maxTreeEntries:
				w.visit(snap, path+"/"+entry.Name(), true, append(ancestors, s.fileID))
			}
		}
	case s.size > maxHashed, tree && s.size > maxHashedInTree:
		maphash.WriteComparable(&h, s.fileStat)
		s.cacheable = true
	case s.is(unix.S_IFREG):
		olderThanTick := time.Since(time.Unix(0, s.ctime)) > clockTick
		s.cacheable = copyFile(&h, path) == nil && olderThanTick
	}
	s.hash = h.Sum64()
	snap[path] = s
	if s.cacheable {
		w.cache[root{path, tree}] = s
	}
}

func copyFile(to io.Writer, path string) error {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0) // it may have become a pipe since the stat
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(to, io.LimitReader(f, maxHashed))
	return err
}

// addWatchFolders adds the folders that get an event when path changes.
func (s fileState) addWatchFolders(path string, set map[string]bool) {
	set[filepath.Dir(path)] = true
	if s.target == "" {
		return
	}
	set[filepath.Dir(s.target)] = true
	if s.is(unix.S_IFDIR) {
		set[s.target] = true
	}
}

// isJunk reports whether a change to a file of this name should be ignored.
func isJunk(name string) bool {
	const vimWriteTest = "4913"
	return (fsutil.Dotfile | fsutil.Metadata | fsutil.Backup | fsutil.Compiled | fsutil.Dependencies).Matches(name) ||
		filepath.Ext(name) == ".log" || name == vimWriteTest
}
