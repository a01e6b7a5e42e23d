package sandbox

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// kernelOverhead is the allowance in a cgroup's memory limit for page tables, pipes
// and other kernel memory.
const kernelOverhead = 64 << 20

// A cgroup holds a helper's programs, one after another, but not the helper. It
// is one folder in v2, and one for each hierarchy in v1. A nil cgroup is valid,
// and does nothing.
type cgroup struct {
	leases []lease
	v2     bool
	tasks  []int

	memoryMax, pidsMax                limitFile
	cpuTime                           counter
	oomKills, limitHits, refusedForks counter // OOM kills; times at the memory limit; refused forks
}

// A limitFile is an open control file, with the value last written to it.
type limitFile struct {
	fd    int
	value int64
}

// A counter is a number in a cgroup's file, counted from the start of a run.
type counter struct {
	fd   int
	name string
	unit int64
	base int64
}

func newCgroup(parents []int) *cgroup {
	if len(parents) == 0 {
		return nil
	}
	var fs unix.Statfs_t
	g := &cgroup{v2: unix.Fstatfs(parents[0], &fs) == nil && fs.Type == unix.CGROUP2_SUPER_MAGIC}
	for _, parent := range parents {
		sweep(parent, func(int) {})
		if l, err := newLease(parent); err == nil {
			g.leases = append(g.leases, l)
		}
	}
	read := func(file, name string, unit int64) counter {
		return counter{fd: g.open(file, unix.O_RDONLY), name: name, unit: unit}
	}
	g.pidsMax.fd, g.refusedForks = g.open("pids.max", unix.O_WRONLY), read("pids.events", "max ", 1)
	noSwap := "memory.swappiness"
	if g.v2 {
		noSwap = "memory.swap.max"
		g.memoryMax.fd = g.open("memory.max", unix.O_WRONLY)
		g.cpuTime = read("cpu.stat", "usage_usec ", 1000)
		g.oomKills, g.limitHits = read("memory.events", "oom_kill ", 1), read("memory.events", "oom ", 1)
	} else {
		g.memoryMax.fd = g.open("memory.limit_in_bytes", unix.O_WRONLY)
		g.cpuTime = read("cpuacct.usage", "", 1)
		g.oomKills, g.limitHits = read("memory.oom_control", "oom_kill ", 1), read("memory.failcnt", "", 1)
		for _, l := range g.leases {
			// Unlike cgroup.procs, this takes no lock that stalls for milliseconds.
			fd, _ := unix.Openat(l.fd, "tasks", unix.O_WRONLY|unix.O_CLOEXEC, 0) // selfTest detects a failure
			g.tasks = append(g.tasks, fd)
		}
	}
	if g.memoryMax.fd < 0 {
		_ = g.close() // a later helper sweeps it
		return nil
	}
	_ = writeAt(g.leases[0].fd, noSwap, "0") // absent without swap
	return g
}

// open opens a file in whichever hierarchy has it, or returns -1.
func (g *cgroup) open(name string, mode int) int {
	for _, l := range g.leases {
		if fd, err := unix.Openat(l.fd, name, mode|unix.O_CLOEXEC, 0); err == nil {
			return fd
		}
	}
	return -1
}

func writeAt(dir int, name, value string) error {
	fd, err := unix.Openat(dir, name, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	_, err = unix.Write(fd, []byte(value))
	return err
}

func (g *cgroup) accounting() string {
	switch {
	case g == nil:
		return "polling"
	case g.v2:
		return "cgroup v2"
	}
	return "cgroup v1"
}

// cloneFD returns the v2 cgroup for clone3, or -1.
func (g *cgroup) cloneFD() int {
	if g == nil || !g.v2 {
		return -1
	}
	return g.leases[0].fd
}

// join makes a child enter the v1 cgroups.
func (g *cgroup) join(s *script) {
	if g == nil {
		return
	}
	for _, fd := range g.tasks {
		s.add("joining a cgroup", unix.SYS_WRITE, uintptr(fd), s.text("0"), 1)
	}
}

// begin sets the limits for a run. The watcher enforces the memory limit; the cgroup's
// is higher, as it also counts files and kernel memory.
func (g *cgroup) begin(l Limits) error {
	if g == nil {
		return nil
	}
	memory := int64(1) << 60
	if l.Memory > 0 && l.Memory < memory/2 {
		memory = l.Memory + l.Memory/16 + l.Scratch + scratchMargin + kernelOverhead
	}
	const maxPids = 4 << 20
	if err := errors.Join(g.memoryMax.set(memory), g.pidsMax.set(min(l.Processes, maxPids))); err != nil {
		return fmt.Errorf("setting a cgroup's limits: %w", err)
	}
	g.cpuTime.advance()
	return nil
}

func (k *limitFile) set(value int64) error {
	if k.fd < 0 || k.value == value {
		return nil
	}
	_, err := unix.Pwrite(k.fd, strconv.AppendInt(nil, value, 10), 0)
	if errors.Is(err, unix.EBUSY) { // v1 refuses a limit below the kernel memory that is still charged
		return nil
	}
	k.value = value
	return err
}

func (c *counter) read() int64 {
	if c.fd < 0 {
		return 0
	}
	var buf [512]byte
	n, _ := unix.Pread(c.fd, buf[:], 0)
	return field(buf[:max(n, 0)], c.name)*c.unit - c.base
}

// advance returns the count, and starts it again from zero.
func (c *counter) advance() int64 {
	n := c.read()
	c.base += n
	return n
}

func (g *cgroup) countsCPU() bool { return g != nil && g.cpuTime.fd >= 0 }

func (g *cgroup) cpu() time.Duration {
	if g == nil {
		return 0
	}
	return time.Duration(g.cpuTime.read())
}

// exceeded returns the limit that the kernel enforced in the last run, or "".
func (g *cgroup) exceeded() (Limit, error) {
	if g == nil {
		return "", nil
	}
	refused := g.refusedForks.advance() > 0
	if atLimit := g.limitHits.advance() > 0; g.oomKills.advance() > 0 {
		if !atLimit {
			return "", errors.New("the machine ran out of memory and killed it; run fewer programs at once")
		}
		return memoryLimit, nil
	}
	if refused {
		return processLimit, nil
	}
	return "", nil
}

func (g *cgroup) close() (err error) {
	if g == nil {
		return nil
	}
	for _, l := range g.leases {
		removeCgroup(l.parent, l.name)
		err = errors.Join(err, l.remove())
		if g.v2 {
			clearAbandonedLeaf(l.parent)
		}
	}
	return err
}

// removeCgroup retries, since an exited process may take a moment to leave its cgroup.
func removeCgroup(parent int, name string) {
	for range 1000 {
		if !errors.Is(unix.Unlinkat(parent, name, unix.AT_REMOVEDIR), unix.EBUSY) {
			return
		}
		time.Sleep(time.Millisecond)
	}
}
