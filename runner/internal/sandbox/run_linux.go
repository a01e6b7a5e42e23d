package sandbox

import (
	"cmp"
	"errors"
	"math"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// textBusyTimeout is how long to retry on ETXTBSY: a forked child of the caller may
// still hold a new executable open for writing.
const textBusyTimeout = 5 * time.Second

// maxStack is a little less than the machine's memory. glibc gives every
// thread a stack as large as the limit, and the kernel refuses a larger one.
var maxStack = sync.OnceValue(func() int64 {
	var machine unix.Sysinfo_t
	if unix.Sysinfo(&machine) != nil {
		return math.MaxInt64
	}
	return int64(machine.Totalram) * int64(machine.Unit) / 8 * 7
})

// run runs one program, and closes the descriptors that came with the request.
func (h *helper) run(id int64, req *Request, received []int) (Usage, error) {
	s := &script{cookie: h.cookie, opened: received, calls: make([]call, 0, 32)}
	pid, started, err := h.launch(s, req)
	closeAll(s.opened) // so that a pipe ends when the program does
	if err != nil {
		return Usage{}, err
	}
	h.watcher.begin(id, pid, req.Limits, started)
	t := trace{pid: pid}
	exit, peak, err := h.waitMain(&t)
	wall := time.Since(started)
	u, killed, abandoned := h.watcher.end()
	peak = max(peak, h.reapRest(pid)-h.proc.inputs.mappedSize())
	u.Exit, u.Wall, u.Memory = exit, wall, max(u.Memory, peak)
	u.CPU = max(u.CPU, time.Duration(h.watcher.reaped.Load()), h.group.cpu())

	exceeded, groupErr := h.group.exceeded()
	u.Exceeded = cmp.Or(u.Exceeded, exceeded)
	if h.level.scratchUsed(req.Limits.Scratch, nil) > req.Limits.Scratch || t.tooLarge || exit.Signal() == unix.SIGXFSZ {
		u.Exceeded = cmp.Or(u.Exceeded, scratchLimit)
	}
	killed = killed || u.Exceeded != ""
	u.Disturbance = cmp.Or(h.level.diskShortage(started), t.disturbance(exit, killed, h.watcher.sentKills()), u.Disturbance)
	u.ChildKilled = !killed && (t.childKilledBy != 0 || reportsKilledChild(exit))
	return u, errors.Join(err, groupErr, abandoned)
}

func (h *helper) launch(s *script, req *Request) (pid int, started time.Time, err error) {
	scratch, home, err := h.level.scratch(req.Limits.Scratch)
	if err != nil {
		return 0, started, err
	}
	if err := h.prepare(s, req); err != nil {
		return 0, started, err
	}
	if h.proc.inputs.reset(req.Files); h.held {
		h.proc.inputs.addFolder(scratch)
	}
	s.add("tracing", unix.SYS_PTRACE, unix.PTRACE_TRACEME).optional = true
	s.add("starting", unix.SYS_EXECVE, s.text(req.Args[0]), s.texts(req.Args), s.texts(environment(home, req.Env)))
	for first := time.Now(); ; time.Sleep(time.Millisecond) {
		if err := h.group.begin(req.Limits); err != nil {
			return 0, started, err
		}
		started = time.Now()
		pid, err = s.start(h.group.cloneFD())
		if !errors.Is(err, unix.ETXTBSY) || started.Sub(first) > textBusyTimeout {
			return pid, started, err
		}
	}
}

// prepare writes the script up to the point of exec.
func (h *helper) prepare(s *script, req *Request) (err error) {
	l := req.Limits
	h.group.join(s)
	s.add("making a process group", unix.SYS_SETPGID, 0, 0, h.cookie)
	s.limit(unix.RLIMIT_CORE, 0)
	s.limit(unix.RLIMIT_NOFILE, maxOpenFiles)
	s.limit(unix.RLIMIT_FSIZE, l.Scratch+entrySize)
	if l.Memory > 0 {
		s.limit(unix.RLIMIT_STACK, max(min(l.Memory, maxStack()), 8<<20))
		s.limit(unix.RLIMIT_AS, math.MaxInt64) // the caller's soft limits are not the program's
		s.limit(unix.RLIMIT_DATA, math.MaxInt64)
	}
	if l.CPU > 0 { // only in case the watcher is starved
		s.limit(unix.RLIMIT_CPU, int64(l.CPU/time.Second)+3)
	}
	if err := h.level.confine(s, req.View, req.Files, l); err != nil {
		return err
	}
	for target, fd := range req.Files {
		if fd == Null {
			fd = h.null
		}
		if fd < len(req.Files) { // an earlier dup would overwrite it
			if fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, len(req.Files)); err != nil {
				return err
			}
			s.opened = append(s.opened, fd)
		}
		s.add("passing a stream", unix.SYS_DUP3, uintptr(fd), uintptr(target))
	}
	return nil
}

// selfTest takes a child through every step but exec, to prove that the level works.
func (h *helper) selfTest() error {
	s := &script{cookie: h.cookie}
	defer func() { closeAll(s.opened) }()
	if err := h.prepare(s, &Request{Limits: Limits{Processes: 1}}); err != nil {
		return err
	}
	s.add("exiting", unix.SYS_EXIT_GROUP, 0)
	pid, err := s.start(h.group.cloneFD())
	if err != nil {
		return err
	}
	var status unix.WaitStatus
	if _, err := unix.Wait4(pid, &status, unix.WALL, nil); err != nil || status != 0 {
		return errors.Join(errors.New("a trial process was killed"), err)
	}
	return nil
}

// wait waits for any child, and adds an exited one's CPU time to the run's. maxRSS is
// its peak memory, or the helper's if that is larger.
func (h *helper) wait(options int) (pid int, status unix.WaitStatus, maxRSS int64, err error) {
	var usage unix.Rusage
	for {
		if pid, err = unix.Wait4(-1, &status, unix.WALL|options, &usage); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if pid > 0 && !status.Stopped() {
		h.watcher.reaped.Add(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return pid, status, usage.Maxrss << 10, err
}

// reapRest kills the processes that outlived the first, and returns the peak memory of
// the largest. The helper is a subreaper, so it misses no orphan.
func (h *helper) reapRest(group int) (peak int64) {
	for {
		pid, status, maxRSS, err := h.wait(unix.WNOHANG)
		switch {
		case err != nil:
			return peak
		case pid == 0:
			h.watcher.killAll(group)
			time.Sleep(100 * time.Microsecond)
		case status.Stopped():
			_ = unix.PtraceCont(pid, int(unix.SIGKILL)) // it may be dead already
		case !h.proc.isInherited(maxRSS):
			peak = max(peak, maxRSS)
		}
	}
}
