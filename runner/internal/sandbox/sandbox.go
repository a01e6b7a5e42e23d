package sandbox

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/judge/judge/runner/internal/view"
)

// A Level is a level of isolation, named as in package runner.
type Level string

// The levels.
const (
	Full  Level = "full"
	Basic Level = "basic"
	None  Level = "none"
)

// A Config chooses a level. Its other fields disable a feature of the machine, so that
// tests and benchmarks reach the code for machines that lack it.
type Config struct {
	Level Level

	NoCgroup    bool
	NoRoot      bool // use a user namespace even as root
	NoHelper    bool // as outside Linux
	MaxLandlock int  // the highest Landlock ABI to use, or 0 for any
}

// An UnavailableError says why the machine does not allow a level, and how to fix that.
type UnavailableError struct {
	Cause error
	Fix   string
}

func (r *UnavailableError) Error() string { return r.Cause.Error() }

// Null stands for the null device in Request.Files.
const Null = -1

// A Request is one run.
type Request struct {
	Args, Env []string
	Files     []int // the program's descriptors 0, 1, 2 and so on
	View      view.Manifest
	Limits    Limits
}

// Limits are as in package runner, with the defaults filled in.
type Limits struct {
	CPU, Wall                  time.Duration
	Memory, Scratch, Processes int64

	// Service marks a run that serves requests. It is sampled to keep its limits, not to find
	// its exact peak, and its caller may refill a memfd that it reads.
	Service bool
}

// Usage is how a run ended and what it used.
type Usage struct {
	Exit      syscall.WaitStatus
	Exceeded  Limit // the limit that stopped it, or ""
	CPU, Wall time.Duration
	Memory    int64

	// As in runner.Result.
	Disturbance string
	ChildKilled bool
}

// A Limit is one of Limits, named like its runner.Status.
type Limit string

const (
	cpuLimit     Limit = "cpu limit"
	wallLimit    Limit = "wall limit"
	memoryLimit  Limit = "memory limit"
	scratchLimit Limit = "scratch limit"
	processLimit Limit = "process limit"
)

// A Box runs one program at a time.
type Box interface {
	// Scratch opens the scratch folder of the next run, which then keeps its
	// contents until the box goes back to its pool.
	Scratch(limit int64) (*os.Root, error)

	// Start begins a run. The descriptor done is readable once it is over. kill
	// ends it early, and may be called at any time from any goroutine.
	Start(*Request) (done int, kill func(), err error)

	// Wait waits until none of the run's processes is left.
	Wait() (Usage, error)

	// reset prepares the box for another run, or reports that it is broken.
	reset() bool

	// alive reports whether an idle box can still run a program.
	alive() bool

	// abort ends the current run and all later ones, from any goroutine.
	abort()

	close() error
}

// environment returns a program's whole environment. Of two values for one
// name the later wins.
func environment(scratch string, extra []string) []string {
	env := []string{
		"PATH=" + view.SystemPath, "HOME=" + scratch, "TMPDIR=" + scratch, "LANG=C.UTF-8",
		// The leak checker needs ptrace, and would fail every sanitised program.
		"ASAN_OPTIONS=detect_leaks=0",
	}
	for _, pair := range extra {
		name, _, _ := strings.Cut(pair, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
		env = append(env, pair)
	}
	return env
}

// A sample is what a run has used at one moment.
type sample struct {
	cpu, wall              time.Duration
	memory, scratch, tasks int64
}

// exceeded returns the limit that s is over, or "".
func (s sample) exceeded(l Limits) Limit {
	switch {
	case s.tasks > l.Processes:
		return processLimit
	case l.Memory > 0 && s.memory > l.Memory:
		return memoryLimit
	case l.CPU > 0 && s.cpu > l.CPU:
		return cpuLimit
	case s.scratch > l.Scratch:
		return scratchLimit
	case l.Wall > 0 && s.wall > l.Wall:
		return wallLimit
	}
	return ""
}
