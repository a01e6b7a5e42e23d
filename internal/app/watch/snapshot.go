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
	// Above these sizes any write counts as a change. A tree may hold gigabytes.
	largestRead       = 64 * units.MiB
	largestReadInTree = 256 * units.KiB

	largestTree = 50_000 // entries

	// clockTick is the coarsest step of a file system's clock. A second write
	// within it may leave the same stamp.
	clockTick = 2 * time.Second
)

var seed = maphash.MakeSeed()

type identity struct{ device, inode uint64 }

// A stamp is what the system says of a file. It is zero if there is none.
type stamp struct {
	identity
	mode                  uint32
	size, written, change int64
}

//nolint:unconvert // the fields' types differ between systems
func stampOf(path string) stamp {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return stamp{}
	}
	s := stamp{identity: identity{uint64(st.Dev), st.Ino}, mode: uint32(st.Mode)}
	if s.is(unix.S_IFREG) { // a folder's times move with every swap file
		s.size, s.written, s.change = st.Size, st.Mtim.Nano(), st.Ctim.Nano()
	}
	return s
}

func (s stamp) exists() bool        { return s.mode != 0 }
func (s stamp) is(kind uint32) bool { return s.mode&unix.S_IFMT == kind }

// A state is a path at one moment.
type state struct {
	stamp
	content uint64 // a hash of all that can matter to the work; 0 if there is nothing
	target  string // the path with its links resolved
	trusted bool   // the same stamp means the same content
}

// A view is the state of each path under a root.
type view map[string]state

func (w *Watcher) look(r root) view {
	v := view{}
	w.visit(v, r.path, r.tree, nil)
	return v
}

func (w *Watcher) visit(v view, path string, tree bool, above []identity) {
	s := state{stamp: stampOf(path)}
	if len(above) > 0 && (!s.exists() || slices.Contains(w.own, s.identity) || slices.Contains(above, s.identity)) {
		return
	}
	if known, ok := w.known[root{path, tree}]; ok && known.trusted && known.stamp == s.stamp {
		v[path] = known
		return
	}
	if !s.exists() {
		v[path] = s
		return
	}
	s.target, _ = filepath.EvalSymlinks(path) // if it has just gone, the next look shows that
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, s.target)
	maphash.WriteComparable(&h, s.mode&(unix.S_IFMT|0o500))
	switch {
	case s.is(unix.S_IFDIR):
		entries, _ := os.ReadDir(path) // the work reports what it cannot read
		for _, entry := range entries {
			switch {
			case junk(entry.Name()):
			case !tree:
				maphash.WriteComparable(&h, entry.Name())
			case len(v) < largestTree:
				w.visit(v, path+"/"+entry.Name(), true, append(above, s.identity))
			}
		}
	case s.size > largestRead, tree && s.size > largestReadInTree:
		maphash.WriteComparable(&h, s.stamp)
		s.trusted = true
	case s.is(unix.S_IFREG):
		old := time.Since(time.Unix(0, s.change)) > clockTick
		s.trusted = read(&h, path) == nil && old
	}
	s.content = h.Sum64()
	v[path] = s
	if s.trusted {
		w.known[root{path, tree}] = s
	}
}

func read(to io.Writer, path string) error {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0) // it may be a pipe by now
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(to, io.LimitReader(f, largestRead))
	return err
}

// folders adds the folders in which a change of path shows as an event.
func (s state) folders(path string, set map[string]bool) {
	set[filepath.Dir(path)] = true
	if s.target == "" {
		return
	}
	set[filepath.Dir(s.target)] = true
	if s.is(unix.S_IFDIR) {
		set[s.target] = true
	}
}

// junk reports whether a change to a file of this name is no reason to judge again.
func junk(name string) bool {
	const vimWriteTest = "4913"
	return (fsutil.Dotfile | fsutil.Metadata | fsutil.Backup | fsutil.Compiled | fsutil.Dependencies).Matches(name) ||
		filepath.Ext(name) == ".log" || name == vimWriteTest
}
