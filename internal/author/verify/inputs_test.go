package verify

import "testing"

func TestFindDuplicates(t *testing.T) {
	find := func(points float64) *Result {
		v := bareVerifier(1, "a/1", "a/2", "a/3", "a/unmade", "a/unmade2", "b/1", "secret/1", "secret/2", "secret/3", "z/1")
		for i, digest := range []string{"x", "y", "x", "", "", "x", "y", "s", "s", "s"} {
			v.tests[i].input.Digest = digest
		}
		v.problem.Groups[0].Points = points
		v.findDuplicates()
		r := &Result{Findings: merge(v.findings)}
		r.Redact()
		return r
	}
	const same = " the input is the same as that of "
	wantFindings(t, find(0).Findings,
		"warning a/3.in [a/3]"+same+"a/1",
		"warning b/1.in [b/1]"+same+"a/1",
		"warning secret/1.in [secret/1]"+same+"another test",
		"warning secret/3.in [secret/3]"+same+"secret/2",
		"warning z/1.in [z/1]"+same+"another test")
	// Groups with points may share inputs.
	wantFindings(t, find(100).Findings, "warning a/3.in [a/3]"+same+"a/1", "warning secret/3.in [secret/3]"+same+"secret/2")
}
