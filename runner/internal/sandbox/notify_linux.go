package sandbox

import (
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Seccomp notifies the watcher of two rare calls that leave no other trace: a kill signal
// that any thread or child sends, and a mapping of stdin. It always lets them go ahead.

// noListener is the descriptor where there are no notifications.
const noListener = -1

// sentKills is what notifications have told of the kill signals that a run sent.
type sentKills struct {
	known     bool // there are notifications
	toAny     bool
	toProgram syscall.Signal // the last that it sent to its first process
}

// sentKills returns those of the latest run.
func (w *watcher) sentKills() sentKills {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.kills
}

// notifyingRules returns the piece of a filter that asks for the notifications.
func notifyingRules(cookie uintptr) filter {
	notify := ret(unix.SECCOMP_RET_USER_NOTIF)
	var signals []uint32
	for _, signal := range killSignals {
		signals = append(signals, uint32(signal))
	}
	return slices.Concat(
		on(calls{unix.SYS_MMAP}, ifArg(3, unix.MAP_ANONYMOUS, 0, ifIs(4, notify, uint32(unix.Stdin))), allow()),
		on(calls{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL},
			ifCookie(cookie), ifIs(1, notify, signals...), allow()),
		on(calls{unix.SYS_TGKILL, unix.SYS_RT_TGSIGQUEUEINFO}, ifIs(2, notify, signals...), allow()),
	)
}

// loadFilter loads the helper's filter, with notifications unless a container runtime
// already listens to an outer filter: the kernel allows only one listener.
func (h *helper) loadFilter(level Level) (listener int, err error) {
	f := inheritedFilter(level, h.cookie)
	if listener, err = loadFilter(slices.Concat(f, notifyingRules(h.cookie), allow()), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER); err == nil {
		return listener, nil
	}
	_, err = loadFilter(slices.Concat(f, allow()), 0)
	return noListener, err
}

// A notification is the kernel's struct seccomp_notif.
type notification struct {
	id      uint64
	_       [2]uint32
	call, _ int32
	_       uint64
	args    [6]uint64
}

// answer takes one notification, notes what it says, and lets the call go ahead.
func (w *watcher) answer() {
	var n notification
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(w.listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno != 0 {
		return // the caller has been killed
	}
	target, signal := int(int32(n.args[0])), syscall.Signal(int32(n.args[1]))
	switch n.call {
	case unix.SYS_MMAP:
		w.h.proc.inputs.mapped.Store(true)
		signal = 0
	case unix.SYS_TGKILL, unix.SYS_RT_TGSIGQUEUEINFO:
		signal = syscall.Signal(int32(n.args[2]))
	case unix.SYS_TKILL, unix.SYS_PIDFD_SEND_SIGNAL: // they name no process id
		target = w.pid
	}
	if signal != 0 {
		w.kills.toAny = true
		if target == w.pid || target <= 0 { // the latter is a group
			w.kills.toProgram = signal
		}
	}
	reply := struct {
		id       uint64
		_        int64
		_, flags uint32
	}{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(w.listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply))) // likewise
}
