package sandbox

import (
	"fmt"
	"math"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A call is one system call that a child makes before exec. The assembly knows
// this layout through go_asm.h.
type call struct {
	trap     uintptr
	args     [5]uintptr
	store    *int32 // receives the result, for a later call to read
	optional bool   // a failure does not end the child
	result   int    // written by the child; an errno is negative
	purpose  string
}

// vfork makes the given clone call. The child shares the parent's memory, makes
// the calls without touching the stack, and exits at the first that fails. The
// last one must not return. The parent gets the pid or a negative errno.
//
//go:noescape
func vfork(trap, a1, a2, a3 uintptr, calls *call) int

// A script is all that a child does between vfork and exec. os/exec cannot set
// limits, join a v1 cgroup or enter Landlock there, and a Go program in between
// would cost more than the whole run.
type script struct {
	calls  []call
	cookie uintptr
	pinned []unsafe.Pointer // what the calls' arguments point to
	opened []int            // to close once the child has started
}

func (s *script) add(purpose string, trap uintptr, args ...uintptr) *call {
	c := call{trap: trap, purpose: purpose}
	copy(c.args[:], args)
	s.calls = append(s.calls, c)
	return &s.calls[len(s.calls)-1]
}

// pointer returns an argument that points to v, which moves to the heap.
func pointer[T any](s *script, v *T) uintptr {
	s.pinned = append(s.pinned, unsafe.Pointer(v))
	return uintptr(unsafe.Pointer(v))
}

func (s *script) text(v string) uintptr {
	return pointer(s, &append([]byte(v), 0)[0])
}

func (s *script) texts(list []string) uintptr {
	pointers := make([]uintptr, len(list)+1)
	for i, v := range list {
		pointers[i] = s.text(v)
	}
	return pointer(s, &pointers[0])
}

// limit sets a resource limit, but no higher than the helper's own hard limit.
func (s *script) limit(resource int, value int64) {
	var own unix.Rlimit
	if unix.Getrlimit(resource, &own) != nil {
		return
	}
	if value == math.MaxInt64 && own.Cur == own.Max {
		return
	}
	l := unix.Rlimit{Cur: min(uint64(value), own.Max), Max: min(uint64(value), own.Max)}
	if resource == unix.RLIMIT_STACK {
		l.Max = own.Max // contestants raise it, and the memory limit still holds
	}
	s.add("setting a limit", unix.SYS_PRLIMIT64, 0, uintptr(resource), pointer(s, &l))
}

// cloneArgs is the kernel's struct clone_args.
type cloneArgs struct {
	flags      uint64
	_          [3]uint64
	exitSignal uint64
	_          [5]uint64
	cgroup     uint64
}

// start runs the script in a new child, created in the v2 cgroup unless that is -1.
func (s *script) start(cgroup int) (pid int, err error) {
	const flags = unix.CLONE_VM | unix.CLONE_VFORK
	for i := range s.calls {
		s.calls[i].result = 0
	}
	if cgroup < 0 {
		pid = vfork(unix.SYS_CLONE, flags|uintptr(unix.SIGCHLD), 0, 0, &s.calls[0])
	} else {
		args := &cloneArgs{flags: flags | unix.CLONE_INTO_CGROUP, exitSignal: uint64(unix.SIGCHLD), cgroup: uint64(cgroup)}
		pid = vfork(unix.SYS_CLONE3, pointer(s, args), unsafe.Sizeof(*args), s.cookie, &s.calls[0])
	}
	runtime.KeepAlive(s)
	if pid < 0 {
		return 0, fmt.Errorf("starting a process: %w", syscall.Errno(-pid))
	}
	for _, c := range s.calls {
		if c.result >= 0 || c.optional {
			continue
		}
		_, _ = unix.Wait4(pid, nil, unix.WALL, nil) // it has exited, and its call says why
		if c.trap == unix.SYS_EXECVE {
			if syscall.Errno(-c.result) == unix.ENOENT { // the caller has found the program itself
				return 0, fmt.Errorf("its interpreter or loader is absent or hidden: %w", unix.ENOENT)
			}
			return 0, syscall.Errno(-c.result)
		}
		return 0, fmt.Errorf("%s: %w", c.purpose, syscall.Errno(-c.result))
	}
	return pid, nil
}
