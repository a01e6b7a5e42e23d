package sandbox

import (
	"fmt"
	"math"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const maxOpenFiles = 1024

// A resource is a limit that processes inherit, and that can make a program fail.
type resource struct {
	id         int
	name, flag string // flag is that of ulimit
	unit       string
	scale      int64              // how many of the kernel's units make one of unit
	need       func(Limits) int64 // the least that leaves a run's own limits in force
}

const mib = 1 << 20

// unbounded is the need for virtual memory, of which runtimes reserve far more than they use.
func unbounded(Limits) int64 { return math.MaxInt64 }

var resources = [...]resource{
	{unix.RLIMIT_STACK, "the stack", "s", " MiB", mib, func(l Limits) int64 { return l.Memory }},
	{unix.RLIMIT_AS, "virtual memory", "v", " MiB", mib, unbounded},
	{unix.RLIMIT_DATA, "the data segment", "d", " MiB", mib, unbounded},
	{unix.RLIMIT_FSIZE, "a file's size", "f", " MiB", mib, func(l Limits) int64 { return l.Scratch }},
	{unix.RLIMIT_CPU, "CPU time", "t", " s", 1, func(l Limits) int64 { return int64(l.CPU/time.Second) + 1 }},
	{unix.RLIMIT_NOFILE, "open files", "n", "", 1, func(Limits) int64 { return maxOpenFiles }},
	// This one also counts the user's other processes.
	{unix.RLIMIT_NPROC, "processes", "u", "", 1, func(l Limits) int64 { return 4 * l.Processes }},
}

// HardLimits holds the hard limit that programs inherit for each of the resources.
type HardLimits [len(resources)]int64

func ownHardLimits() (h HardLimits) {
	for i, r := range resources {
		own := unix.Rlimit{Max: math.MaxInt64}
		_ = unix.Getrlimit(r.id, &own) // the arguments are valid
		h[i] = int64(min(own.Max, math.MaxInt64))
	}
	return h
}

// Below describes the hard limits that are too low for a run under l.
func (h *HardLimits) Below(l Limits) []string { return h.describe(l, true) }

// Behind describes the low limits that may be why a run ended badly with this status.
func (h *HardLimits) Behind(exit syscall.WaitStatus, l Limits) []string {
	// Runtimes turn a stack overflow into one of these signals.
	return h.describe(l, slices.Contains([]syscall.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGABRT}, signalOf(exit)))
}

func (h *HardLimits) describe(l Limits, stack bool) (low []string) {
	for i, r := range resources {
		if h[i] < r.need(l) && (stack || r.id != unix.RLIMIT_STACK) {
			low = append(low, fmt.Sprintf("%s to %.4g%s (ulimit -H%s)", r.name, float64(h[i])/float64(r.scale), r.unit, r.flag))
		}
	}
	return low
}
