// Package ending describes how a run ended (exit code, signal or limit) for messages.
package ending

import (
	"cmp"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

// Describe says in one line how a run under the given limits ended.
func Describe(r runner.Result, limits runner.Limits) string {
	if r.Status == runner.WallLimit && limits.CPU > 0 && r.CPU > limits.CPU {
		r.Status = runner.CPULimit // it was not waiting, whichever limit stopped it
	}
	switch r.Status {
	case runner.OK, runner.Failed:
		return fmt.Sprintf("exit code %d", r.ExitCode)
	case runner.Signaled:
		return describeSignal(r.Signal)
	case runner.CPULimit:
		return "over the time limit of " + units.Duration(limits.CPU)
	case runner.WallLimit:
		return fmt.Sprintf("over the wall limit of %s, with %s of CPU time: it may be sleeping or waiting for input",
			units.Duration(limits.Wall), units.Duration(r.CPU))
	case runner.MemoryLimit:
		return "over the memory limit of " + units.Size(limits.Memory)
	case runner.OutputLimit:
		return "over the output limit of " + units.Size(limits.Output)
	case runner.ScratchLimit:
		return "over the scratch limit: it wrote too much to files"
	case runner.ProcessLimit:
		return "over the process limit: it started too many processes or threads"
	}
	return string(r.Status)
}

// SignalName returns a name such as "SIGSEGV", or "" for 0.
func SignalName(sig syscall.Signal) string {
	if sig == 0 {
		return ""
	}
	return cmp.Or(unix.SignalName(sig), fmt.Sprintf("signal %d", int(sig)))
}

func describeSignal(sig syscall.Signal) string {
	var name, cause string
	switch sig {
	case syscall.SIGSEGV:
		name, cause = "segmentation fault", "an index out of range, a bad pointer or endless recursion"
	case syscall.SIGBUS:
		name, cause = "bus error", "an index out of range or a bad pointer"
	case syscall.SIGFPE:
		name, cause = "arithmetic error", "an integer division or remainder by zero"
	case syscall.SIGABRT:
		name, cause = "aborted", "a failed assertion, an uncaught exception or a corrupted heap"
	case syscall.SIGILL, syscall.SIGTRAP:
		name, cause = "illegal instruction or trap", "undefined behaviour, such as a missing return"
	case syscall.SIGKILL:
		name, cause = "killed", "sent by the program itself"
	case syscall.SIGSYS:
		name, cause = "bad system call", "a call that the sandbox forbids"
	default:
		return "ended by " + SignalName(sig)
	}
	return fmt.Sprintf("%s (%s): likely %s", name, SignalName(sig), cause)
}
