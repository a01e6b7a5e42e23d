package icpc

import (
	"math"

	"github.com/judge/judge/internal/problem"
)

// readPasses reads the number of passes. The output validator must have been read.
func (r *reader) readPasses() error {
	p, stated := r.Problem, r.config.Limits.ValidationPasses
	switch n := stated.or(2); {
	case !r.multiPass:
		if stated != nil {
			r.WarnAt(configFile, "validation_passes is not used, as the type is not multi-pass")
		}
	case n < 2 || n > problem.MaxPasses || n != math.Trunc(n):
		return r.Errorf(configFile, "validation_passes must be a whole number from 2 to %d, not %v", problem.MaxPasses, n)
	case p.Interactor == nil && len(p.Checker.Tools) != 1:
		return r.Errorf(configFile, "a multi-pass problem needs one program in output_validator/, to write each further pass's input, and this has %d", len(p.Checker.Tools))
	default:
		p.Passes = int(n)
	}
	return nil
}
