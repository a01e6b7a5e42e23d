package program

import (
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

// LowLimits describes the inherited limits that could stop any program too early, or is
// "". It is part of the key of whatever such a failure could leave in the cache.
func (b *Builder) LowLimits() string {
	return strings.Join(b.Runner.LowLimits(runner.Limits{CPU: time.Hour, Memory: 2 * units.GiB, Scratch: units.GiB}), " and ")
}

// lowToolLimits is LowLimits for those that could keep a toolchain from building even the
// smallest program.
func (b *Builder) lowToolLimits() string {
	if b.Runner == nil {
		return ""
	}
	return strings.Join(b.Runner.LowLimits(runner.Limits{CPU: time.Minute, Memory: 8 * units.MiB, Scratch: 64 * units.MiB, Processes: 64}), " and ")
}
