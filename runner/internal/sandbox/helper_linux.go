package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/view"
)

// helperName is the argv[0] that turns any importer of this package into a helper.
const helperName = "judge-sandbox-helper"

// The descriptors that a helper inherits.
const (
	socketFD = iota + 3
	cancelFD
	firstCgroupFD
)

func init() {
	if len(os.Args) != 6 || os.Args[0] != helperName {
		return
	}
	if kind, err := unix.GetsockoptInt(socketFD, unix.SOL_SOCKET, unix.SO_DOMAIN); err != nil || kind != unix.AF_UNIX {
		return
	}
	// Seccomp, capabilities and ptrace all belong to one thread. Locking it also
	// makes the runtime start other threads from a clean one.
	runtime.LockOSThread()
	p := helperConfig{level: Level(os.Args[1]), ownUser: os.Args[2] == "true"}
	p.maxLandlock, _ = strconv.Atoi(os.Args[3])
	cgroups, _ := strconv.Atoi(os.Args[4])
	for i := range cgroups {
		p.cgroups = append(p.cgroups, firstCgroupFD+i)
	}
	h := &helper{conn: conn{fd: socketFD}, cookie: uintptr(rand.Uint64())}
	h.serve(p, os.Args[5])
	if h.close() != nil {
		unix.Exit(1)
	}
	unix.Exit(0)
}

// A confinement implements one level of isolation.
type confinement interface {
	// scratch prepares the scratch folder, and returns its descriptor and the path at
	// which the program finds it.
	scratch(limit int64) (fd int, path string, err error)

	// scratchUsed measures the folder, with the files that pids hold open.
	scratchUsed(limit int64, pids []int) int64

	// diskShortage says that the run may have found the disk full, or returns "".
	diskShortage(started time.Time) string

	// confine adds the calls that confine a child, and may replace files with safer ones.
	// The manifest is empty in selfTest.
	confine(s *script, manifest view.Manifest, files []int, l Limits) error

	clean() error // empties the scratch folder
	close() error
}

type helper struct {
	conn    conn
	cookie  uintptr // lets the helper's own calls through the seccomp filter
	level   confinement
	group   *cgroup // nil if usage is only polled
	proc    *procFS
	watcher *watcher
	null    int
	held    bool // the caller is using the scratch folder
}

func (h *helper) serve(p helperConfig, tempDir string) {
	err := h.setUp(p, tempDir)
	reply := h.conn.compose()
	failure(reply, &err)
	accounting := h.group.accounting()
	text(reply, &accounting)
	for h.conn.send(reply) == nil && err == nil {
		var m *message
		if m, err = h.conn.receive(); err != nil {
			return
		}
		reply, err = h.handle(m)
	}
}

func (h *helper) handle(m *message) (reply *message, err error) {
	var kind int64
	number(m, &kind)
	rest := func(*message) {}
	switch kind {
	case opScratch:
		var limit int64
		var fd int
		number(m, &limit)
		if fd, _, err = h.level.scratch(limit); err == nil {
			h.held = true
			rest = func(m *message) { descriptor(m, &fd) }
		}
	case opRun:
		var id int64
		var req Request
		var usage Usage
		var cleanErr error
		number(m, &id)
		req.codec(m)
		if usage, err = h.run(id, &req, m.fds); !h.held {
			cleanErr = h.level.clean()
		}
		rest = func(m *message) { usage.codec(m); failure(m, &cleanErr) }
	case opReset:
		h.held, err = false, h.level.clean()
	}
	reply = h.conn.compose()
	failure(reply, &err)
	rest(reply)
	return reply, err
}

func (h *helper) setUp(p helperConfig, tempDir string) (err error) {
	enterNetwork := func() error { return nil }
	if p.level == Full {
		enterNetwork = newNetNamespace()
	}
	if err := hardenHelper(); err != nil {
		return err
	}
	switch p.level {
	case Full:
		h.level, err = newJails(p.ownUser)
	case Basic:
		h.level, err = newLandlocked(tempDir, p.maxLandlock)
	default:
		h.level, err = newUnconfined(tempDir)
	}
	if err != nil {
		return err
	}
	if h.null, err = unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0); err != nil {
		return fmt.Errorf("opening %s: %w", os.DevNull, err)
	}
	if h.proc, err = openProc(); err != nil {
		return err
	}
	h.group = newCgroup(p.cgroups)
	if err := enterNetwork(); err != nil {
		return fmt.Errorf("creating a network namespace: %w", err)
	}
	listener := noListener
	if p.level != None {
		if listener, err = h.loadFilter(p.level); err != nil {
			return fmt.Errorf("loading the seccomp filter: %w", err)
		}
	}
	if err = h.selfTest(); err != nil && h.group != nil {
		_ = h.group.close() // a later helper sweeps it
		h.group = nil
		err = h.selfTest()
	}
	if err != nil {
		return err
	}
	h.watcher, err = startWatcher(h, p.level == Full, listener)
	return err
}

// hardenHelper prepares the helper to start untrusted programs: they inherit nothing
// by accident, cannot inspect it, and remain its descendants even if orphaned.
func hardenHelper() error {
	names, err := listAt(unix.AT_FDCWD, "/proc/self/fd")
	if err != nil {
		return fmt.Errorf("reading /proc: %w", err)
	}
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > unix.Stderr {
			unix.CloseOnExec(fd)
		}
	}
	// Reset every signal handler. One would run in a vfork child, on this thread's stack.
	// And without handlers, PID 1 receives no signals from its own namespace.
	var byDefault [4]uint64
	for signal := uintptr(1); signal <= 64; signal++ {
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
	}
	unix.Umask(0o022)
	return errors.Join(
		unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{}, nil),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
	)
}

func (h *helper) close() error {
	err := h.group.close()
	if h.level != nil {
		err = errors.Join(err, h.level.close())
	}
	return err
}
