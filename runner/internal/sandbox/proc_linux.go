package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// A procFS reads /proc. A process may end at any moment, so whatever cannot be
// read counts as zero.
type procFS struct {
	dir           int
	self          int
	listsChildren bool   // the kernel has /proc/PID/task/TID/children
	ownPeak       int64  // the helper's peak memory when last read
	inputs        inputs // of the present run
}

type process struct {
	pid, parent    int
	threads        []string
	resident, peak int64 // without the pages of an input that it maps
}

func openProc() (*procFS, error) {
	dir, err := unix.Open("/proc", openDir, 0)
	if err != nil {
		return nil, fmt.Errorf("opening /proc: %w", err)
	}
	return &procFS{dir: dir, self: os.Getpid(), listsChildren: unix.Access("/proc/thread-self/children", unix.F_OK) == nil}, nil
}

// read returns a file of a process, in buf if it fits.
func (p *procFS) read(buf []byte, pid int, name string) []byte {
	fd, err := unix.Openat(p.dir, strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	for size := 0; ; buf = append(buf, make([]byte, len(buf))...) {
		n, _ := unix.Read(fd, buf[size:])
		if size += max(n, 0); size < len(buf) {
			return buf[:size]
		}
	}
}

// field returns the number that follows a name at the start of a line.
func field(data []byte, name string) int64 {
	for line := range bytes.Lines(data) {
		if rest, ok := bytes.CutPrefix(line, []byte(name)); ok {
			return word(rest, 0)
		}
	}
	return 0
}

// word returns the number that is the nth word, counted from 0.
func word(data []byte, n int) int64 {
	for w := range bytes.FieldsSeq(data) {
		if n--; n < 0 {
			v, _ := strconv.ParseInt(string(w), 10, 64)
			return v
		}
	}
	return 0
}

// stat returns the fields of /proc/PID/stat from the third on.
func (p *procFS) stat(buf []byte, pid int) []byte {
	data := p.read(buf, pid, "stat")
	return data[bytes.LastIndexByte(data, ')')+1:]
}

// descendants lists the helper's descendants, parents first. It stops early once
// they have more threads than limit.
func (p *procFS) descendants(limit int64) []process {
	var buf [4096]byte
	children := p.childLister(buf[:])
	found := []process{{pid: p.self, threads: []string{strconv.Itoa(p.self)}}}
	seen := map[int]bool{}
	for i := 0; i < len(found); i++ {
		for _, pid := range children(found[i]) {
			if seen[pid] {
				continue
			}
			seen[pid] = true
			child := p.inspect(buf[:], pid)
			child.parent = found[i].pid
			found = append(found, child)
			if limit -= int64(max(len(child.threads), 1)); limit < 0 {
				return found[1:]
			}
		}
	}
	return found[1:]
}

func (p *procFS) childLister(buf []byte) func(process) []int {
	if p.listsChildren {
		return func(parent process) (pids []int) {
			for _, thread := range parent.threads {
				for w := range bytes.FieldsSeq(p.read(buf, parent.pid, "task/"+thread+"/children")) {
					pids = append(pids, int(word(w, 0)))
				}
			}
			return pids
		}
	}
	byParent := map[int][]int{}
	names, _ := list(p.dir)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			parent := int(word(p.stat(buf, pid), 1))
			byParent[parent] = append(byParent[parent], pid)
		}
	}
	return func(parent process) []int { return byParent[parent.pid] }
}

func (p *procFS) inspect(buf []byte, pid int) process {
	status := p.read(buf, pid, "status")
	threads := []string{strconv.Itoa(pid)}
	if field(status, "Threads:") > 1 {
		threads, _ = listAt(p.dir, threads[0]+"/task")
		if field(status, "VmHWM:") == 0 && len(threads) > 0 { // the main thread has exited
			status = p.read(buf, pid, "task/"+threads[len(threads)-1]+"/status")
		}
	}
	q := process{pid: pid, threads: threads, resident: field(status, "VmRSS:") << 10, peak: field(status, "VmHWM:") << 10}
	filePages := (field(status, "RssFile:") + field(status, "RssShmem:")) << 10
	p.findMappedInput(pid, filePages)
	if mapped := p.inputs.mappedSize(); mapped > 0 {
		q.resident -= min(mapped, filePages)
		q.peak = max(q.resident, q.peak-mapped)
	}
	return q
}

// cpu returns the time of a process and of the children that it has waited for.
func (p *procFS) cpu(pid int) time.Duration {
	const tick = 10 * time.Millisecond // the unit of /proc, whatever the kernel's own
	var buf [1024]byte
	stat := p.stat(buf[:], pid)
	var own unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|2), &own) // the process's CPU clock
	return time.Duration(own.Nano()) + time.Duration(word(stat, 13)+word(stat, 14))*tick
}

// combinedMemory returns the memory of several processes, counting shared pages once.
func (p *procFS) combinedMemory(processes []process) (sum int64) {
	const sameMemory = 1 // KCMP_VM
	var mapped int64
	var buf [2048]byte
	for _, q := range processes {
		if order, _, errno := unix.Syscall(unix.SYS_KCMP, uintptr(q.pid), uintptr(q.parent), sameMemory); errno == 0 && order == 0 {
			continue // between vfork and exec
		}
		if shares := p.read(buf[:], q.pid, "smaps_rollup"); len(shares) > 0 {
			sum += field(shares, "Pss:") << 10
			mapped += (field(shares, "Pss_File:") + field(shares, "Pss_Shmem:")) << 10
		} else {
			sum += p.inspect(buf[:], q.pid).resident
		}
	}
	return sum - min(p.inputs.mappedSize(), mapped)
}

// longestDelay returns the longest that any one thread has waited for a core.
func (p *procFS) longestDelay(processes []process) (delay time.Duration) {
	var buf [128]byte
	for _, q := range processes {
		for _, thread := range q.threads {
			delay = max(delay, time.Duration(word(p.read(buf[:], q.pid, "task/"+thread+"/schedstat"), 1)))
		}
	}
	return delay
}

// isSendingSignal reports whether a stopped process is in a system call that sends a signal.
func (p *procFS) isSendingSignal(pid int) bool {
	var buf [256]byte
	call := word(p.read(buf[:], pid, "syscall"), 0)
	return call == unix.SYS_KILL || call == unix.SYS_TKILL || call == unix.SYS_TGKILL
}

// isInherited reports whether a peak from getrusage may be the helper's own, which a
// child inherits at exec.
func (p *procFS) isInherited(peak int64) bool {
	const slack = 512 << 10 // the kernel's counters are approximate
	if peak > p.ownPeak+slack {
		p.ownPeak = field(p.read(make([]byte, 4096), p.self, "status"), "VmHWM:") << 10
	}
	return peak <= p.ownPeak+slack
}

// deletedSize adds up the deleted files on a device that processes hold open, except
// the given inodes.
func deletedSize(pids []int, device uint64, given map[uint64]bool) (total int64) {
	counted := map[uint64]bool{}
	for _, pid := range pids {
		dir := "/proc/" + strconv.Itoa(pid) + "/fd"
		names, _ := listAt(unix.AT_FDCWD, dir)
		for _, name := range names {
			var st unix.Stat_t
			if unix.Stat(dir+"/"+name, &st) == nil && st.Nlink == 0 && st.Dev == device && !given[st.Ino] && !counted[st.Ino] {
				counted[st.Ino] = true
				total += st.Blocks * 512
			}
		}
	}
	return total
}
