package spec

import "fmt"

// Limits on reading one input, far above real use.
const (
	maxHeld      = 1 << 28 // bytes of one text, or of the branches being tried
	maxKept      = 1 << 30 // bytes of the values that rules keep
	freeSteps    = 1 << 26 // of rules, patterns and branches, for any input
	stepsPerByte = 200
)

// limits holds maxHeld and maxKept, or less in a test.
type limits struct{ held, kept int64 }

// A LimitError says that reading reached a limit, so the input may or may not be valid.
type LimitError struct{ error }

// stop ends the reading at a limit.
func (r *reader) stop(format string, args ...any) {
	if r.err == nil {
		r.err = LimitError{fmt.Errorf("%v: at line %d of the input, %s", *r.pos, r.env.line, fmt.Sprintf(format, args...))}
	}
}

// spend counts steps of work, and reports whether the reading may go on.
func (r *reader) spend(steps int64) bool {
	r.env.work += steps
	return r.env.work < r.nextStop || r.mayGoOn()
}

func (r *reader) mayGoOn() bool {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.env.work > freeSteps+stepsPerByte*(r.dropped+int64(len(r.buf))) {
		r.stop("checking takes too long; move rules about many values out of repeats, and let branches and patterns match in one way only")
	}
	if r.env.keptBytes() > r.limits.kept {
		r.stop("the rules need more than %d GiB of values at once; use fewer values, or a validator program", maxKept>>30)
	}
	if r.err == nil {
		r.nextStop = r.env.work + 1<<16
	}
	return r.err == nil
}
