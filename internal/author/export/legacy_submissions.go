package export

import (
	"slices"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// legacyVerdict returns the verdict that a legacy package with points gives a solution that
// is meant to fail. That is AC if it earns any, which only a run can tell.
func (e *exporter) legacyVerdict(s problem.Solution) string {
	if e.acceptsAll() {
		return "AC"
	}
	r, err := e.run(s.Program)
	if err != nil || r.Verdict == result.CE || r.Verdict == result.JE {
		e.warn("%s could not be judged here, so it is taken to earn some points; `judge verify` shows why", s.Program.Name)
		return "AC"
	}
	if r.Score > 0 {
		return "AC"
	}
	// The package ignores samples that have no points.
	counts := func(c result.Case) bool {
		return c.Verdict.Failed() && (c.Group != problem.SampleGroup || e.problem.Group(c.Group).Points > 0)
	}
	if i := slices.IndexFunc(r.Cases, counts); i >= 0 {
		return string(r.Cases[i].Verdict)
	}
	return string(r.Verdict)
}
