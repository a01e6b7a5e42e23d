package html

import (
	"cmp"
	"maps"
	"slices"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// maxFailedTests is how many tests are listed for each problem.
const maxFailedTests = 10

// A class is what only the class page holds; assets/class.js describes its fields.
type class struct {
	Absent    []string       `json:"absent"`
	Identical [][]int        `json:"identical"`
	Problems  []problemTests `json:"problems"`
}

type problemTests struct {
	Name       string       `json:"name"`
	People     int          `json:"people"`
	Untested   int          `json:"untested"`
	Failing    int          `json:"failing"`
	Incomplete bool         `json:"incomplete,omitempty"`
	Tests      []testCounts `json:"tests"`
}

type testCounts struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden,omitempty"`
	Failed int    `json:"failed"`
	Passed int    `json:"passed"`
	NotRun int    `json:"notRun"`

	order int // in the suite
}

func newClass(b *result.Batch) *class {
	c := &class{Absent: []string{}, Identical: identical(b.Submissions), Problems: []problemTests{}}
	for _, p := range b.Absent {
		c.Absent = append(c.Absent, nameWithID(p))
	}
	best := map[string]map[result.Person]*result.Submission{}
	for i := range b.Submissions {
		s := &b.Submissions[i]
		if best[s.Problem] == nil {
			best[s.Problem] = map[result.Person]*result.Submission{}
		}
		old := best[s.Problem][s.Person()]
		if old == nil || s.Score > old.Score || s.Score == old.Score && s.Verdict == result.AC {
			best[s.Problem][s.Person()] = s
		}
	}
	for _, name := range slices.Sorted(maps.Keys(best)) {
		if p := countTests(name, best[name]); p.Failing > 0 {
			c.Problems = append(c.Problems, p)
		}
	}
	return c
}

// identical returns the sets of submissions, by index, in which several people gave the
// same source for one problem.
func identical(submissions []result.Submission) [][]int {
	type key struct{ problem, digest string }
	same := map[key][]int{}
	for i := range submissions {
		if s := &submissions[i]; s.SourceDigest != "" {
			k := key{s.Problem, s.SourceDigest}
			same[k] = append(same[k], i)
		}
	}
	sets := [][]int{}
	for _, set := range same {
		if slices.ContainsFunc(set, func(i int) bool { return submissions[i].Person() != submissions[set[0]].Person() }) {
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, func(a, b []int) int { return a[0] - b[0] })
	return sets
}

// countTests finds the tests of a problem that most people fail. A JE is nobody's failure.
func countTests(problem string, best map[result.Person]*result.Submission) problemTests {
	p := problemTests{Name: display.Escape(problem), People: len(best)}
	counts := map[string]*testCounts{}
	for _, s := range best {
		cases := s.Cases()
		if !slices.ContainsFunc(cases, func(c result.Case) bool { return c.Verdict != result.Skip }) {
			p.Untested++
			continue
		}
		for i, c := range cases {
			t := counts[c.Name]
			if t == nil {
				t = &testCounts{Name: display.Escape(c.Name)}
				counts[c.Name] = t
			}
			t.Hidden, t.order = t.Hidden || c.Hidden, max(t.order, i)
			p.Incomplete = p.Incomplete || c.Verdict == result.Skip
			if c.Verdict == result.AC {
				t.Passed++
			} else if c.Verdict.Failed() && c.Verdict != result.JE {
				t.Failed++
			}
		}
	}
	for _, t := range counts {
		if t.NotRun = p.People - p.Untested - t.Failed - t.Passed; t.Failed > 0 {
			p.Tests = append(p.Tests, *t)
		}
	}
	slices.SortFunc(p.Tests, func(a, b testCounts) int {
		return cmp.Or(b.Failed-a.Failed, a.order-b.order, cmp.Compare(a.Name, b.Name))
	})
	p.Failing = len(p.Tests)
	p.Tests = p.Tests[:min(p.Failing, maxFailedTests)]
	return p
}
