package grade

import (
	"cmp"
	"time"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// Options adjust a Run. The zero value judges as the problem says.
type Options struct {
	// Jobs is how many tests run at once; the default is one for each core.
	Jobs int

	// Spare, if set, holds a token for each idle core. All jobs but the first wait
	// for one, and put it back when they are done.
	Spare chan struct{}

	// All runs every test, even when neither verdict nor score can change.
	All bool

	// Test selects tests by name, by group, or by a glob over either. A test
	// that is not selected is listed as skipped.
	Test string

	// Given, if set, is judged in place of the problem's tests. It does not go with Test or Cache.
	Given *Given

	// Show gives the user what the program printed: see [result.Case.Printed], and
	// [result.Excerpt.Path] for the first failure. It does not go with Cache.
	Show bool

	// First names a test to run before the others, if it is selected, and FirstDone
	// is told its outcome at once. Neither changes the Result.
	First     string
	FirstDone func(result.Case)

	// TimeLimit and MemoryLimit replace the problem's, allowances included.
	TimeLimit   time.Duration
	MemoryLimit int64

	// Explain fills in Result.Diagnosis before Run returns. A caller that shows the verdict
	// first uses an [Explainer] in its place.
	Explain bool

	// Digest fills in Result.Suite, which reads every stored test.
	Digest bool

	// Cache, if set, must be for the same suite. Tests whose results it holds are not
	// run. If it holds all that matter, nothing is built or generated.
	Cache *ResultCache

	// Progress is called before the program is built, after that, and then for
	// each selected test, in judging order. Calls never overlap, and judging
	// waits for them.
	Progress func(Progress)
}

// Progress tells how far a Run has come.
type Progress struct {
	Building    bool
	Tools       bool         // with Building: the program is built, but not yet the checker or the interactor
	Done, Total int          // selected tests
	Case        *result.Case // the test whose result has just become final, if any; it may be skipped
}

// Limits returns the limits of a program in the given language.
func (o Options) Limits(s *suite.Suite, lang string) problem.Limits {
	limits := s.LimitsFor(lang)
	limits.Time = cmp.Or(o.TimeLimit, limits.Time)
	limits.Memory = cmp.Or(o.MemoryLimit, limits.Memory)
	return limits
}
