package sandbox

import (
	"math"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A trace is what the helper learns by tracing the first thread of a program.
type trace struct {
	pid      int
	attached bool

	peak   int64 // its memory, read as it exits
	unread int64 // how much of its inputs it had not read by then

	ownSignal syscall.Signal // the last that the program sent itself
	outside   syscall.Signal // the last that came from outside the run
	tooLarge  bool           // it wrote a file past the scratch limit
}

// waitMain waits for the program's first process, and reaps orphans meanwhile.
func (h *helper) waitMain(t *trace) (exit syscall.WaitStatus, peak int64, err error) {
	for {
		child, status, maxRSS, err := h.wait(0)
		if err != nil {
			return 0, 0, err
		}
		if status.Stopped() {
			// Calls on a tracee fail only if it was just killed, which wait reports.
			_ = unix.PtraceCont(child, int(h.stopped(t, child, status)))
		} else if peak = max(peak, maxRSS); child == t.pid {
			if t.peak > 0 && h.proc.isInherited(peak) {
				peak = 0
			}
			return syscall.WaitStatus(status), max(t.peak, peak-t.unread), nil
		}
	}
}

// stopped handles a stop of a traced process, and returns the signal to deliver.
func (h *helper) stopped(t *trace, child int, status unix.WaitStatus) syscall.Signal {
	signal := status.StopSignal()
	switch {
	case child == t.pid && signal == unix.SIGTRAP && !t.attached:
		t.attached = true
		_ = unix.PtraceSetOptions(child, unix.PTRACE_O_TRACEEXIT|unix.PTRACE_O_TRACEEXEC|unix.PTRACE_O_EXITKILL)
	case status.TrapCause() == unix.PTRACE_EVENT_EXIT:
		p := h.proc.inspect(make([]byte, 4096), child)
		t.peak, t.unread = max(t.peak, p.peak), p.unread
		h.watcher.checkScratch() // its deleted files vanish when it has exited
		// SIGKILL causes no stop of its own, but its sender is still in the system call.
		if exit, _ := unix.PtraceGetEventMsg(child); exit == uint(unix.SIGKILL) && h.proc.isSendingSignal(child) {
			t.ownSignal = unix.SIGKILL
		}
	case status.TrapCause() <= 0:
		if h.sentFromOutside(child) {
			t.outside = signal
		} else {
			t.ownSignal, t.tooLarge = signal, t.tooLarge || signal == unix.SIGXFSZ
		}
		return signal
	}
	return 0
}

// sentFromOutside reports whether the signal that stopped a process was sent by one that
// is not part of the run.
func (h *helper) sentFromOutside(pid int) bool {
	const byKill, bySigqueue, byTgkill = 0, -1, -6
	var info struct { // siginfo_t
		_            [2]int32
		code, _      int32
		sender, user int32
		_            [104]byte
	}
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(pid), 0, uintptr(unsafe.Pointer(&info)), 0, 0)
	switch sender := int(info.sender); {
	case errno != 0, sender == pid, !slices.Contains([]int32{byKill, bySigqueue, byTgkill}, info.code):
		return false
	case h.watcher.isInit:
		return sender == 0 // it is in another PID namespace
	default:
		return !slices.ContainsFunc(h.proc.descendants(math.MaxInt64), func(p process) bool { return p.pid == sender })
	}
}

// disturbance describes a signal that reached the program from outside, or returns "".
func (t *trace) disturbance(exit syscall.WaitStatus, killedByWatcher bool) string {
	switch {
	case t.outside != 0:
		return describeSignal(t.outside)
	case killedByWatcher, exit.Signal() == t.ownSignal:
		return ""
	}
	return killedFromOutside(exit)
}
