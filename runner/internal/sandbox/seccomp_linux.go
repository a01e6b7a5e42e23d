package sandbox

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// lastKnownCall is the newest system call that the filter was written for. Later ones
// fail with ENOSYS, so that a new kernel opens no new way out.
const lastKnownCall = unix.SYS_MSEAL

type calls = []uint32

// inheritedFilter is the start of the filter that the helper's main thread loads. It refuses
// with an error and kills nothing, because runtimes probe for features and fall back.
// Calls that need a capability are left to fail by themselves.
func inheritedFilter(level Level, cookie uintptr) filter {
	denied, absent := refuse(unix.EPERM), refuse(unix.ENOSYS)
	const typeMask = 0xf
	f := slices.Concat(
		load(archAt), when(unix.BPF_JEQ, auditArch, filter{{Code: unix.BPF_JMP | unix.BPF_JA, K: 1}}),
		ret(unix.SECCOMP_RET_KILL_PROCESS),
		load(numberAt), when(unix.BPF_JGT, lastKnownCall, absent),

		// The network. A connected pair of sockets reaches nobody else.
		on(calls{unix.SYS_SOCKET, unix.SYS_CONNECT, unix.SYS_BIND}, denied),
		on(calls{unix.SYS_SOCKETPAIR}, ifIs(0, slices.Concat(
			ifArg(1, typeMask, unix.SOCK_STREAM, allow()), ifArg(1, typeMask, unix.SOCK_SEQPACKET, allow()),
		), unix.AF_UNIX), denied),

		// What would outlast the run, or hold memory that no process shows.
		on(calls{
			unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP,
			unix.SYS_SEMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN,
			unix.SYS_MQ_UNLINK, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_MEMFD_SECRET,
		}, absent),
		on(calls{unix.SYS_MEMFD_CREATE}, ifCookie(cookie), absent),
		on(calls{
			unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR,
			unix.SYS_FREMOVEXATTR, unix.SYS_FALLOCATE,
		}, refuse(unix.EOPNOTSUPP)),

		// Large parts of the kernel that no solution needs, and ways round the filter.
		on(calls{
			unix.SYS_IO_URING_SETUP, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
			unix.SYS_FANOTIFY_INIT, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_OPENAT2, unix.SYS_QUOTACTL, unix.SYS_QUOTACTL_FD,
		}, absent),
		on(calls{unix.SYS_IOCTL}, ifIs(1, denied, unix.TIOCSTI), ifArg(1, 0xff00, 'T'<<8, allow()), refuse(unix.ENOTTY)),
		on(calls{unix.SYS_SYNC, unix.SYS_SYNCFS}, fakeSuccess()),

		// Namespaces. The filter cannot read the flags of clone3, which are in memory.
		on(calls{unix.SYS_UNSHARE, unix.SYS_SETNS}, denied),
		on(calls{unix.SYS_CLONE}, ifArg(0, unix.CLONE_NEWUSER, 0, allow()), denied),
		on(calls{unix.SYS_CLONE3}, ifCookie(cookie), absent),

		// Other processes.
		on(calls{unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD, unix.SYS_IOPRIO_SET}, denied),
		on(calls{unix.SYS_PTRACE}, ifIs(0, denied, unix.PTRACE_ATTACH, unix.PTRACE_SEIZE), allow()),
		on(calls{unix.SYS_FCNTL}, ifIs(1, denied, unix.F_SETOWN, unix.F_SETOWN_EX, unix.F_SETLEASE), allow()),
		on(calls{
			unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETATTR, unix.SYS_SCHED_SETPARAM,
			unix.SYS_SCHED_SETSCHEDULER,
		}, ifIs(0, allow(), 0), denied),
		on(calls{unix.SYS_SETPRIORITY}, ifIs(0, ifIs(1, allow(), 0), unix.PRIO_PROCESS), denied),
	)
	if level == Basic {
		f = append(f, basicRules(cookie)...)
	}
	return f
}

// basicRules refuse what Landlock lets through and namespaces would stop.
func basicRules(cookie uintptr) filter {
	denied := refuse(unix.EPERM)
	// Old versions of Landlock let a file be emptied by opening it for reading.
	emptying := func(arg uint32) filter {
		return slices.Concat(ifArg(arg, unix.O_ACCMODE|unix.O_TRUNC, unix.O_RDONLY|unix.O_TRUNC, denied),
			ifArg(arg, unix.O_ACCMODE, unix.O_ACCMODE, denied), allow())
	}
	return slices.Concat(
		// Linkers and archivers stop if these fail.
		on(append(calls{
			unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
		}, oldMetadataCalls...), fakeSuccess()),
		on(calls{unix.SYS_TRUNCATE}, denied),
		on(calls{unix.SYS_OPENAT}, emptying(2)),
		on(oldOpenCalls, emptying(1)),
		// All processes stay in one group, so one signal kills them however fast they fork.
		on(calls{unix.SYS_SETSID, unix.SYS_SETPGID}, ifCookie(cookie), fakeSuccess()),
	)
}

// confineSignals lets a child signal only its first process and its own group. It
// replaces Landlock's signal scope on older kernels, and costs a filter for each run.
func confineSignals(s *script) {
	const self = 0x7fff_ffff // replaced by the child's pid
	denied := refuse(unix.EPERM)
	f := slices.Concat(
		load(numberAt),
		on(calls{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO},
			ifIs(0, allow(), 0, self), denied),
		on(calls{unix.SYS_PIDFD_SEND_SIGNAL}, denied),
		allow(),
	)
	i := slices.IndexFunc(f, func(step unix.SockFilter) bool { return step.K == self })
	s.add("reading the pid", unix.SYS_GETPID).store = (*int32)(unsafe.Pointer(&f[i].K))
	s.add("confining signals", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, pointer(s, f.program()))
}
