package export

import (
	"slices"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// legacyFolderOf is submissionFolder for a legacy package. Each folder there is for one verdict,
// and a solution that earns any points is accepted. So one that is meant to fail is judged,
// unless the problem has no points and names its verdict.
func (e *exporter) legacyFolderOf(s problem.Solution, verdicts []string) (folder string, required []string) {
	scored := e.problem.Scored()
	switch {
	case slices.Contains(verdicts, "AC"), !scored && len(verdicts) == 1:
		return e.submissionFolder(s, verdicts)
	case scored && e.acceptsAll():
		return "partially_accepted", verdicts
	}
	r, err := e.run(s.Program)
	if err != nil || r.Verdict == result.AC || icpcVerdicts([]string{string(r.Verdict)}) == nil {
		e.warn("%s did not fail a test here, so its folder may be wrong; `judge verify` shows why", s.Program.Name)
		return e.submissionFolder(s, verdicts)
	}
	if scored && r.Score > 0 {
		return "partially_accepted", verdicts
	}
	counts := func(c result.Case) bool {
		ignored := scored && c.Group == problem.SampleGroup && e.problem.Group(c.Group).Points == 0
		return c.Verdict.Failed() && !ignored
	}
	got := r.Verdict
	if i := slices.IndexFunc(r.Cases, counts); i >= 0 {
		got = r.Cases[i].Verdict
	}
	if required = icpcVerdicts([]string{string(got)}); required == nil {
		return e.submissionFolder(s, verdicts)
	}
	return verdictFolders[required[0]], required
}
