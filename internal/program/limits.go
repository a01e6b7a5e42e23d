package program

import (
	"cmp"
	"fmt"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

// BuildLimits are what a problem allows for building a submission. Zero is not stated.
type BuildLimits struct {
	Time   time.Duration // of CPU; it replaces the language's
	Memory int64         // bytes; likewise
	Code   int64         // bytes in the submission's own sources
}

func (s *snapshot) compileLimits() runner.Limits {
	limits, stated := s.lang.compileLimits(), s.spec.Limits
	if stated.Time > 0 {
		limits.CPU, limits.Wall = stated.Time, 3*stated.Time+time.Second
	}
	limits.Memory = cmp.Or(stated.Memory, limits.Memory)
	return limits
}

// checkCodeLimit returns the error with which building fails if the sources are too
// long. Call it before the problem's files are added, which do not count.
func (s *snapshot) checkCodeLimit() error {
	var size int64
	for _, f := range s.files {
		if f.root == ownFiles && climbs(f.path) == 0 {
			size += int64(len(f.data))
		}
	}
	if limit := s.spec.Limits.Code; limit > 0 && size > limit {
		return &CompileError{Output: fmt.Sprintf("%s: error: %d bytes of source are over the problem's code limit of %s\n", s.spec.Name, size, units.Size(limit)), Limit: true}
	}
	return nil
}
