package warm

import (
	"bytes"
	"maps"
	"math/bits"
	"time"

	"github.com/judge/judge/runner"
)

const (
	// freshFirst is how many runs a program must have had to be worth a server.
	freshFirst = 4

	// The first warm runs of a program are checked, then every power of 8, and then these.
	firstChecks = 3
	checkEvery  = 1024

	// A program goes cold after maxRestarts, unless it has had runsPerRestart for each.
	maxRestarts    = 3
	runsPerRestart = 16

	// A program also goes cold after so many warm runs were repeated fresh, if most were.
	maxRepeats = 8

	// maxSlow is how many checks in a row may find warm no faster.
	maxSlow = 3
)

// A record is what the pool knows of one program under one set of limits. The pool's
// lock guards it.
type record struct {
	name     string
	cold     bool
	starting bool // a server
	missed   int  // runs that found no server
	runs     int  // that a server finished, and that were of use
	repeats  int  // that it finished in vain
	checks   int
	restarts int
	slow     int

	// What a fresh run used beyond a warm one: the mean time, and the memory at the latest check.
	extraCPU    time.Duration
	extraMemory int64
}

// checkDue reports whether the latest warm run must also run fresh.
func (r *record) checkDue() bool {
	n := uint(r.runs)
	return r.checks < firstChecks || n%checkEvery == 0 || bits.OnesCount(n) == 1 && bits.TrailingZeros(n)%3 == 0
}

// nearLimit reports whether a fresh run might break a limit that this warm one kept.
func (r *record) nearLimit(warm runner.Result, l runner.Limits) bool {
	return l.CPU > 0 && warm.CPU+r.extraCPU > l.CPU/4*3 ||
		l.Wall > 0 && warm.Wall+r.extraCPU > l.Wall/2 ||
		l.Memory > 0 && warm.Memory+r.extraMemory > l.Memory/4*3
}

// check compares two runs on one input, and returns why the program must go cold, or "".
// Stderr is left out, since programs print their timings there.
func (r *record) check(warm, fresh *outcome) string {
	r.checks++
	if warm.Status != fresh.Status || warm.ExitCode != fresh.ExitCode || !bytes.Equal(warm.stdout, fresh.stdout) || !maps.Equal(warm.files, fresh.files) {
		return "a warm run and a fresh one gave different results, as when random numbers have no fixed seed"
	}
	r.extraCPU += (max(fresh.CPU-warm.CPU, 0) - r.extraCPU) / time.Duration(r.checks)
	r.extraMemory = max(fresh.Memory-warm.Memory, 0)
	if r.slow++; warm.CPU < fresh.CPU {
		r.slow = 0
	}
	if r.slow == maxSlow {
		return "warm runs were no faster"
	}
	return ""
}

// restarted counts a server that an input ended, and reports whether that happens too often.
func (r *record) restarted() bool {
	r.restarts++
	return r.restarts >= maxRestarts && r.restarts*runsPerRestart > r.runs
}

// repeated counts a warm run that was thrown away, and reports whether that happens too often.
func (r *record) repeated() bool {
	r.repeats++
	return r.repeats >= maxRepeats && r.repeats > r.runs
}
