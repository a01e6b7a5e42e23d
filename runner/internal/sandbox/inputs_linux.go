package sandbox

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

const (
	// minMapped is the least input that can matter to a memory limit.
	minMapped = 256 << 10

	// mappedStep is by how much a run's file pages grow before its mappings are read again.
	mappedStep = 2 << 20
)

// The inputs of a run are the files among its descriptors, and the data files that it finds in
// its scratch folder. A page that it maps from one is cached data and not its memory, but the
// kernel keeps one peak for all kinds of pages. So a run that maps an input loses its exact
// peak, and no other may.
type inputs struct {
	size   int64
	inodes []int64

	mapped    atomic.Bool  // the run is known to have mapped one
	checkedAt atomic.Int64 // its file pages when its mappings were last read
}

func (in *inputs) reset(files []int) {
	in.size, in.inodes = 0, in.inodes[:0]
	in.mapped.Store(false)
	in.checkedAt.Store(0)
	for target, fd := range files {
		var st unix.Stat_t
		if target != unix.Stdout && target != unix.Stderr && fd != Null && unix.Fstat(fd, &st) == nil {
			in.add(&st)
		}
	}
}

// addFolder adds the data files that the caller has put in the scratch folder. One that
// can be executed may be the program, whose pages are its memory.
func (in *inputs) addFolder(dir int) {
	names, _ := list(dir) // at worst a mapped input counts as memory
	for _, name := range names {
		var st unix.Stat_t
		if unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW) == nil && st.Mode&0o111 == 0 {
			in.add(&st)
		}
	}
}

func (in *inputs) add(st *unix.Stat_t) {
	if st.Mode&unix.S_IFMT == unix.S_IFREG && st.Size >= minMapped {
		in.size, in.inodes = in.size+st.Size, append(in.inodes, int64(st.Ino))
	}
}

// mappedSize returns the most that the run can have mapped of its inputs.
func (in *inputs) mappedSize() int64 {
	if !in.mapped.Load() {
		return 0
	}
	return in.size
}

// findMappedInput looks for a mapping of which no notification told, as of /dev/stdin.
func (p *procFS) findMappedInput(pid int, filePages int64) {
	in := &p.inputs
	if in.size == 0 || in.mapped.Load() || filePages < in.checkedAt.Load()+mappedStep {
		return
	}
	in.checkedAt.Store(filePages)
	// One read gives at most a page of this file, so procFS.read would stop early.
	maps, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/maps") // the process may be gone
	for line := range bytes.Lines(maps) {
		if slices.Contains(in.inodes, word(line, 4)) {
			in.mapped.Store(true)
		}
	}
}
