package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A helperConfig says how helpers are started.
type helperConfig struct {
	level       Level
	ownUser     bool // at Full: root gives the program a user id, with no user namespace
	maxLandlock int
	cgroups     []int // folders in which to make a cgroup
}

// insideUser is the caller's id as seen in a user namespace. Any but 0 would do.
const insideUser = 1000

// A helperBox is the caller's end of a helper.
type helperBox struct {
	pid        int
	conn       conn
	accounting string
	hardLimits HardLimits
	runs       int64
	held       bool // the caller is using the scratch folder
	broken     bool

	mu     sync.Mutex
	cancel int // the pipe's write end, or -1 once closed
}

func startHelper(p helperConfig) (*helperBox, error) {
	tempDir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	cancel, err := Pipe()
	if err != nil {
		closeAll(sockets[:])
		return nil, err
	}
	const closed = ^uintptr(0) // the runtime puts the null device there
	files := []uintptr{closed, closed, uintptr(unix.Stderr), uintptr(sockets[1]), uintptr(cancel[0])}
	for _, fd := range p.cgroups {
		files = append(files, uintptr(fd))
	}
	args := []string{helperName, string(p.level), strconv.FormatBool(p.ownUser),
		strconv.Itoa(p.maxLandlock), strconv.Itoa(len(p.cgroups)), tempDir}
	if p.level == Full && !p.ownUser {
		raiseSoftProcessLimit()
	}
	b := &helperBox{conn: conn{fd: sockets[0]}, cancel: cancel[1]}
	b.pid, err = syscall.ForkExec("/proc/self/exe", args, &syscall.ProcAttr{
		Dir: "/",
		// The helper has no signal handlers, so the runtime must send it none.
		Env:   []string{"GODEBUG=asyncpreemptoff=1,containermaxprocs=0,updatemaxprocs=0", "GOMAXPROCS=2"},
		Files: files,
		Sys:   p.attributes(),
	})
	closeAll([]int{sockets[1], cancel[0]})
	if err != nil {
		closeAll([]int{sockets[0], cancel[1]})
		if p.level == Full {
			return nil, fmt.Errorf("creating namespaces: %w", err)
		}
		return nil, fmt.Errorf("starting /proc/self/exe: %w", err)
	}
	hello, err := b.reply()
	if err != nil {
		_ = b.close() // err says why
		return nil, err
	}
	text(hello, &b.accounting)
	b.raiseHardLimits()
	return b, nil
}

// raiseSoftProcessLimit lifts the caller's, which a new user namespace would keep for good.
func raiseSoftProcessLimit() {
	var l unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NPROC, &l) == nil && l.Cur < l.Max {
		_ = unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: l.Max, Max: l.Max}) // any process may
	}
}

// raiseHardLimits lifts the limits that the helper has inherited, if the caller may.
func (b *helperBox) raiseHardLimits() {
	b.hardLimits = ownHardLimits()
	for i, r := range resources {
		want := uint64(unix.RLIM_INFINITY)
		if r.id == unix.RLIMIT_NOFILE { // it cannot be infinite
			want = maxOpenFiles
		}
		raised := int64(min(want, math.MaxInt64))
		if b.hardLimits[i] < raised && unix.Prlimit(b.pid, r.id, &unix.Rlimit{Cur: want, Max: want}, nil) == nil {
			b.hardLimits[i] = raised
		}
	}
}

func (p helperConfig) attributes() *syscall.SysProcAttr {
	// A session of its own keeps the terminal and its Ctrl-C away.
	attr := &syscall.SysProcAttr{Setsid: true}
	if p.level != Full {
		return attr
	}
	attr.Cloneflags = unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	if !p.ownUser {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: insideUser, HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: insideUser, HostID: os.Getegid(), Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SYS_PTRACE}
	}
	return attr
}

func (b *helperBox) send(kind int64, fill func(*message)) error {
	m := b.conn.compose()
	number(m, &kind)
	fill(m)
	if err := b.conn.send(m); err != nil {
		b.broken = true
		return fmt.Errorf("cannot reach the sandbox: %w", err)
	}
	return nil
}

func (b *helperBox) reply() (*message, error) {
	m, err := b.conn.receive()
	if err != nil {
		b.broken = true
		return nil, fmt.Errorf("the sandbox ended unexpectedly: %w", err)
	}
	if failure(m, &err); err != nil {
		b.broken = true
	}
	return m, err
}

func (b *helperBox) Scratch(limit int64) (*os.Root, error) {
	if err := b.send(opScratch, func(m *message) { number(m, &limit) }); err != nil {
		return nil, err
	}
	m, err := b.reply()
	if err != nil {
		return nil, err
	}
	defer closeAll(m.fds)
	b.held = true
	return os.OpenRoot("/proc/self/fd/" + strconv.Itoa(m.fds[0]))
}

func (b *helperBox) Start(req *Request) (int, func(), error) {
	b.runs++
	run := b.runs
	err := b.send(opRun, func(m *message) {
		number(m, &run)
		req.codec(m)
	})
	return b.conn.fd, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.cancel >= 0 {
			// This fails only if the helper is gone, which Wait reports.
			_, _ = unix.Write(b.cancel, binary.LittleEndian.AppendUint64(nil, uint64(run)))
		}
	}, err
}

func (b *helperBox) Wait() (u Usage, err error) {
	m, err := b.reply()
	if err != nil {
		return u, err
	}
	u.codec(m)
	var cleanErr error
	if failure(m, &cleanErr); cleanErr != nil {
		b.broken = true
	}
	return u, nil
}

func (b *helperBox) reset() bool {
	if b.held && !b.broken && b.send(opReset, func(*message) {}) == nil {
		_, _ = b.reply() // a failure marks the box as broken
	}
	b.held = false
	return !b.broken
}

// An idle helper sends nothing, so any event on its socket means that it died.
func (b *helperBox) alive() bool {
	events, _ := unix.Poll([]unix.PollFd{{Fd: int32(b.conn.fd), Events: unix.POLLIN}}, 0)
	return events <= 0
}

func (b *helperBox) abort() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cancel >= 0 {
		unix.Close(b.cancel)
		b.cancel = -1
	}
}

func (b *helperBox) close() error {
	b.abort()
	unix.Close(b.conn.fd)
	for {
		var status unix.WaitStatus
		if _, err := unix.Wait4(b.pid, &status, 0, nil); errors.Is(err, unix.EINTR) {
			continue
		}
		if status != 0 {
			return errors.New("a sandbox could not clear up after itself; the next one will")
		}
		return nil
	}
}
