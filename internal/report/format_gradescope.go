package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

const maxGradescopeOutput = 8192 // bytes in each "output" field

type gradescopeResults struct {
	Score            float64          `json:"score"`
	Output           string           `json:"output"`
	OutputFormat     string           `json:"output_format"`
	TestOutputFormat string           `json:"test_output_format"`
	TestNameFormat   string           `json:"test_name_format"`
	StdoutVisibility string           `json:"stdout_visibility"`
	Tests            []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name     string  `json:"name"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`
	Status   string  `json:"status"`
	Output   string  `json:"output"`

	// Visibility is always "visible", since one hidden entry hides the total too.
	// A hidden group has no details to show.
	Visibility string `json:"visibility"`
}

// writeGradescope writes results.json, which holds only one score: each problem
// counts once, with its best submission. There is an entry for each group with
// points, or for the problem if it has none.
func writeGradescope(w io.Writer, b *result.Batch) error {
	counted := map[string]*result.Submission{}
	for i := range b.Submissions {
		s := &b.Submissions[i]
		counted[s.Problem] = better(counted[s.Problem], s)
	}
	tests := []gradescopeTest{}
	lines := gradescopeWarnings(b)
	for _, problem := range slices.Sorted(maps.Keys(counted)) {
		s := counted[problem]
		line := withStandard(fmt.Sprintf("%s: %s, %s (%s)", problem, reportedVerdict(s), submissionScore(s), s.Path), s)
		if line = withLateness(line, s); s.JudgeFailed() {
			line += "; the judge failed, so this score is not final"
		}
		lines = append(lines, display.Escape(line))
		if s.Verdict == result.AC { // a failure's entry has the note
			lines = append(lines, splitLines(display.EscapeLines(s.Note))...)
		}
		tests = append(tests, gradescopeTests(s)...)
	}
	if len(b.Submissions) == 0 {
		lines = append(lines, noSubmission)
	}
	for _, s := range b.Skipped {
		lines = append(lines, display.Escape("skipped "+s.Path+": "+s.Reason))
	}
	return writeGradescopeResults(w, strings.Join(lines, "\n"), tests)
}

// GradescopeFailure writes the results.json of a grading that ended with an error.
// Without one, Gradescope tells the student only that the autograder failed.
func GradescopeFailure(w io.Writer, message string) error {
	return writeGradescopeResults(w, "Nothing was graded: "+display.EscapeLines(message), []gradescopeTest{})
}

func writeGradescopeResults(w io.Writer, output string, tests []gradescopeTest) error {
	results := gradescopeResults{
		Output: truncate(output, maxGradescopeOutput), Tests: tests,
		OutputFormat: "text", TestOutputFormat: "text", TestNameFormat: "text", StdoutVisibility: "hidden",
	}
	for _, test := range tests {
		results.Score = round(results.Score+test.Score, exactDecimals)
	}
	data, err := marshalJSON(results, "")
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// gradescopeWarnings warns if the batch has several authors.
func gradescopeWarnings(b *result.Batch) []string {
	authors := map[result.Person]bool{}
	for i := range b.Submissions {
		authors[b.Submissions[i].Person()] = true
	}
	if len(authors) < 2 {
		return nil
	}
	return []string{fmt.Sprintf("a Gradescope report holds one score, so these %d authors count as one team, with the best submission for each problem", len(authors))}
}

func gradescopeTests(s *result.Submission) []gradescopeTest {
	entry := func(name string, score, maxScore float64, passed bool, output string) gradescopeTest {
		status := "failed"
		if passed {
			status = "passed"
		}
		return gradescopeTest{display.Escape(name), score, maxScore, status, truncate(output, maxGradescopeOutput), "visible"}
	}
	if len(s.Groups) == 0 || s.Verdict != result.AC && s.FirstFailure() == nil {
		if reportedVerdict(s) == result.AC {
			return []gradescopeTest{entry(s.Problem, s.Score, s.MaxScore, true, "")}
		}
		return []gradescopeTest{entry(s.Problem, s.Score, s.MaxScore, false, failureDetails(s))}
	}

	var tests []gradescopeTest
	// A failed sample is worth nothing, but is what a student can learn most from.
	if c := s.FirstFailure(); c != nil && !slices.ContainsFunc(s.Groups, func(g result.Group) bool { return g.Counts(*c) }) {
		tests = append(tests, entry(s.Problem+": "+c.Name, 0, 0, false, withCauses(caseDetails(c), s)))
	}
	cases, first, failed := s.Cases(), -1, map[string]int{} // the first failure, and that of each group
	for i, c := range slices.Backward(cases) {
		if c.Verdict.Failed() {
			first, failed[c.Group] = i, i
		}
	}
	for _, g := range s.Groups {
		output, at := "", len(cases)
		for _, name := range append([]string{g.Name}, g.Includes...) {
			if i, ok := failed[name]; ok {
				at = min(at, i)
			}
		}
		if at < len(cases) {
			if output = caseDetails(&cases[at]); at == first {
				output = withCauses(output, s)
			}
		} else if g.BlockedBy != "" {
			output = "needs " + display.Escape(g.BlockedBy) + ", which did not pass"
		}
		tests = append(tests, entry(s.Problem+": "+g.Name, g.Score, g.MaxScore, g.Score >= g.MaxScore, output))
	}
	return tests
}
