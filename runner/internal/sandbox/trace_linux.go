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

	peak int64 // its memory, read as it exits

	ownSignal     syscall.Signal // the last that the program sent itself
	outside       syscall.Signal // the last that came from outside the run
	childKilledBy syscall.Signal // the last kill signal that ended a child of it
	tooLarge      bool           // it wrote a file past the scratch limit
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
			return syscall.WaitStatus(status), max(t.peak, peak-h.proc.inputs.mappedSize()), nil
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
		t.peak = max(t.peak, h.proc.inspect(make([]byte, 4096), child).peak)
		h.watcher.checkScratch() // its deleted files vanish when it has exited
		// SIGKILL causes no stop of its own. Without notifications, this is all that shows its sender.
		if exit, _ := unix.PtraceGetEventMsg(child); exit == uint(unix.SIGKILL) && h.proc.isSendingSignal(child) {
			t.ownSignal = unix.SIGKILL
		}
	case status.TrapCause() <= 0:
		switch info := signalInfoOf(child); {
		case h.sentFromOutside(info, child):
			t.outside = signal
		case signal == unix.SIGCHLD:
			if by := syscall.Signal(info.status); info.code == childWasKilled && isKillSignal(by) {
				t.childKilledBy = by
			}
		default:
			t.ownSignal, t.tooLarge = signal, t.tooLarge || signal == unix.SIGXFSZ
		}
		return signal
	}
	return 0
}

// A signalInfo is the kernel's siginfo_t.
type signalInfo struct {
	_                    [2]int32
	code, _              int32
	sender, user, status int32
	_                    [100]byte
}

// Values of signalInfo.code.
const (
	byKill, bySigqueue, byTgkill = 0, -1, -6
	byKernel                     = 0x80
	childWasKilled               = 2
)

// signalInfoOf describes the signal that has stopped a process.
func signalInfoOf(pid int) signalInfo {
	info := signalInfo{code: byKernel} // if the call fails
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(pid), 0, uintptr(unsafe.Pointer(&info)), 0, 0)
	return info
}

// sentFromOutside reports whether a process that is not part of the run sent a signal to pid.
func (h *helper) sentFromOutside(info signalInfo, pid int) bool {
	switch sender := int(info.sender); {
	case sender == pid, info.code != byKill && info.code != bySigqueue && info.code != byTgkill:
		return false
	case h.watcher.isInit:
		return sender == 0 // it is in another PID namespace
	default:
		return !slices.ContainsFunc(h.proc.descendants(math.MaxInt64), func(p process) bool { return p.pid == sender })
	}
}

// disturbance describes a signal that reached the run from outside, or returns "".
func (t *trace) disturbance(exit syscall.WaitStatus, killedByWatcher bool, sent sentKills) string {
	switch {
	case t.outside != 0 && t.outside != sent.toProgram:
		return describeSignal(t.outside)
	case killedByWatcher:
		return ""
	case t.childKilledBy != 0 && sent.known && !sent.toAny:
		return describeSignal(t.childKilledBy)
	case exit.Signal() == t.ownSignal, exit.Signal() == sent.toProgram:
		return ""
	}
	return killedFromOutside(exit)
}
