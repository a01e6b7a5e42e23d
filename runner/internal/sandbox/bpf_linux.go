package sandbox

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A filter is a piece of a seccomp program. It either returns an action or falls
// through to the next piece. It is written by hand because a library's tables of
// system calls would slow the start of every judge and helper.
type filter []unix.SockFilter

// Offsets into struct seccomp_data.
const (
	numberAt = 0
	archAt   = 4
	argsAt   = 16
)

func ret(action uint32) filter { return filter{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func allow() filter { return ret(unix.SECCOMP_RET_ALLOW) }

func refuse(errno unix.Errno) filter { return ret(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// fakeSuccess makes a call return 0 without running it.
func fakeSuccess() filter { return refuse(0) }

func load(offset uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

// when runs then if the loaded word passes a test against k.
func when(test uint16, k uint32, then filter) filter {
	return slices.Concat(filter{{Code: unix.BPF_JMP | test | unix.BPF_K, K: k, Jf: uint8(len(then))}}, then)
}

// ifArg runs then if the low half of an argument, masked, has the given value.
func ifArg(arg, mask, value uint32, then filter) filter {
	and := filter{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}}
	return slices.Concat(load(argsAt+8*arg), and, when(unix.BPF_JEQ, value, then))
}

// ifIs runs then if an argument is one of the given 32-bit values.
func ifIs(arg uint32, then filter, values ...uint32) filter {
	f := load(argsAt + 8*arg)
	for _, v := range values {
		f = append(f, when(unix.BPF_JEQ, v, then)...)
	}
	return f
}

// ifCookie allows a call whose unused third argument is the cookie.
func ifCookie(cookie uintptr) filter {
	high := slices.Concat(load(argsAt+8*2+4), when(unix.BPF_JEQ, uint32(cookie>>32), allow()))
	return ifIs(2, high, uint32(cookie))
}

// on applies the pieces to the given calls. The last piece must return an action.
func on(calls []uint32, pieces ...filter) (f filter) {
	for i, nr := range calls {
		jump := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: nr, Jt: uint8(len(calls) - 1 - i)}
		f = append(f, jump)
	}
	if len(f) == 0 {
		return nil
	}
	body := slices.Concat(pieces...)
	f[len(f)-1].Jf = uint8(len(body))
	return append(f, body...)
}

func (f filter) program() *unix.SockFprog {
	return &unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
}

// loadFilter puts the calling thread and its future children under a filter. It returns
// the listener's descriptor, if the flags ask for one.
func loadFilter(f filter, flags uintptr) (listener int, err error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	// Without SPEC_ALLOW, older kernels slow a filtered program by a third or more.
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags|unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(f.program())))
	if errno != 0 {
		return 0, errno
	}
	return int(fd), nil
}
