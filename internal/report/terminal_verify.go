package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/author/verify"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// maxOtherTests is how many tests a finding lists after its first.
const maxOtherTests = 4

// maxFindings is how many are shown for one problem, the most severe first.
const maxFindings = 100

// Verified writes one problem's checks, solutions and findings, and a last line
// that says whether it is sound.
func (t Terminal) Verified(r *verify.Result) {
	t.println()
	var rows [][]string
	for _, c := range r.Checks {
		rows = append(rows, []string{"  " + t.level(c.Status), c.Name, t.Palette.Dim(display.Cut(display.Escape(c.Summary), max(t.Columns-26, 54)))})
	}
	display.Table(t.W, rows)
	t.println()
	if len(r.Solutions) > 0 {
		t.solutionTable(r.Solutions)
		t.println()
	}
	if r.SuggestedTimeLimit > 0 {
		t.println(" ", t.Palette.Dim("suggested time limit"), formatMillis(r.SuggestedTimeLimit))
		t.println()
	}
	for _, f := range r.Findings[:min(len(r.Findings), maxFindings)] {
		t.finding(f)
	}
	if more := len(r.Findings) - maxFindings; more > 0 {
		t.println(fmt.Sprintf("and %d more, which --json lists\n", more))
	}

	status, warnings := t.Palette.Good("SOUND"), display.Count(r.Count(verify.Warning), "warning")
	if r.Count(verify.Warning) > 0 { // green is for a problem with nothing left to mend
		status, warnings = t.Palette.Warn("SOUND"), t.Palette.Bold(t.Palette.Warn(warnings))
	}
	if r.Count(verify.Fault) > 0 {
		status = t.Palette.Bad("FAULTY")
	} else if !r.Sound {
		status = t.Palette.Warn("INCOMPLETE")
	}
	parts := []string{display.Escape(r.Problem), display.Count(r.Count(verify.Fault), "fault"), warnings}
	if n := r.Count(verify.Unchecked); n > 0 {
		parts = append(parts, fmt.Sprint(n, " unchecked"))
	}
	t.println(t.Palette.Bold(status) + "  " + t.joinDots(append(parts, display.Count(r.Runs, "new run"))...))
}

func (t Terminal) level(l verify.Level) string {
	switch l {
	case verify.OK:
		return t.Palette.Good(string(l))
	case verify.Fault:
		return t.Palette.Bold(t.Palette.Bad(string(l)))
	}
	return t.Palette.Bold(t.Palette.Warn(string(l)))
}

func (t Terminal) finding(f verify.Finding) {
	head := t.level(f.Level) + " " + t.Palette.Bold(display.Escape(f.File))
	if len(f.Tests) > 0 {
		head += ", test " + display.Escape(f.Tests[0])
	}
	t.println(head)
	for line := range strings.SplitSeq(f.Message, "\n") {
		t.println(" ", escapeLine(line))
	}
	if len(f.Tests) > 1 {
		t.println(" ", t.Palette.Dim("also"), listFirst(f.Tests[1:], maxOtherTests))
	}
	t.println(" ", t.Palette.Bold("fix"), display.Escape(f.Fix))
	t.println()
}

// solutionTable has a row for each solution and a column for each group. To fit the
// terminal, it drops first the verdicts that a solution's name implies, and then the
// times. Groups that still do not fit continue in further tables.
func (t Terminal) solutionTable(solutions []verify.Solution) {
	names, caught, times := []string{t.Palette.Dim("    solution")}, []string{t.Palette.Dim("caught")}, []string{t.Palette.Dim("time")}
	for _, s := range solutions {
		names, caught, times = append(names, t.solutionName(s)), append(caught, t.caughtCell(s)), append(times, t.solutionTime(s))
	}
	groups, totals := t.groupColumns(solutions, false), [][]string{caught, times}
	if slices.ContainsFunc(solutions, func(s verify.Solution) bool { return s.Own != nil }) {
		totals = slices.Insert(totals, 0, t.ownColumn(solutions))
	}
	fit := func(groups [][]string) bool {
		return columnsWidth(slices.Concat([][]string{names}, groups, totals)) <= t.Columns+2
	}
	if !fit(groups) {
		groups = t.groupColumns(solutions, true)
	}
	if !fit(groups) {
		totals = totals[:1]
	}
	for {
		taken := min(1, len(groups))
		for taken < len(groups) && fit(groups[:taken+1]) {
			taken++
		}
		rows := make([][]string, len(names))
		for _, column := range slices.Concat([][]string{names}, groups[:taken], totals) {
			for i := range rows {
				rows[i] = append(rows[i], column[i])
			}
		}
		alignRight(rows, 1+taken, 1+taken+len(totals))
		display.Table(t.W, rows)
		if groups, totals = groups[taken:], nil; len(groups) == 0 {
			return
		}
		t.println()
	}
}

// ownColumn returns each solution's result by the package's own rules, with a heading.
func (t Terminal) ownColumn(solutions []verify.Solution) []string {
	column := make([]string, 1+len(solutions))
	column[0] = t.Palette.Dim("package")
	for i, s := range solutions {
		if s.Own != nil {
			column[1+i] = (&result.Own{Verdict: s.Own.Verdict, Score: s.Own.Score}).String()
		}
	}
	return column
}

// groupColumns returns a column for each group, with its heading.
func (t Terminal) groupColumns(solutions []verify.Solution, compact bool) (columns [][]string) {
	for i, s := range solutions {
		for j, g := range s.Groups {
			if j == len(columns) {
				columns = append(columns, make([]string, 1+len(solutions)))
				columns[j][0] = t.Palette.Dim(cmp.Or(display.Cut(display.Escape(g.Name), 16), "(no group)"))
			}
			columns[j][1+i] = t.groupCell(s, g.Tally, compact)
		}
	}
	return columns
}

func columnsWidth(columns [][]string) (total int) {
	for _, column := range columns {
		width := 0
		for _, cell := range column {
			width = max(width, display.Width(cell))
		}
		total += width + 2
	}
	return total
}

func (t Terminal) solutionName(s verify.Solution) string {
	mark := t.Palette.Bad("✗")
	if s.OK {
		mark = t.Palette.Good("✓")
	} else if s.Verdict == result.Skip {
		mark = t.Palette.Warn("?")
	}
	name := display.Cut(display.Escape(strings.TrimPrefix(s.File, "solutions/")), 40)
	if s.Reference {
		name = t.Palette.Bold(name)
	}
	return "  " + mark + " " + name
}

// groupCell shows a solution's result on a group. Only an unexpected failure is red.
func (t Terminal) groupCell(s verify.Solution, g verify.Tally, compact bool) string {
	switch {
	case g.Verdict == result.Skip:
		return t.Palette.Dim("-")
	case g.Failed == 0:
		return t.Palette.Good("AC")
	case s.OK && compact && g.Verdict == s.Verdict:
		return t.Palette.Warn(failureCount(g))
	case s.OK:
		return t.Palette.Warn(string(g.Verdict)) + " " + failureCount(g)
	}
	return t.verdict(g.Verdict) + " " + failureCount(g)
}

// failureCount adds a + if tests were skipped, as more might have failed.
func failureCount(g verify.Tally) string {
	if g.Skipped > 0 {
		return fmt.Sprint(g.Failed, "+")
	}
	return fmt.Sprint(g.Failed)
}

func (t Terminal) caughtCell(s verify.Solution) string {
	switch {
	case s.Verdict == result.CE:
		return t.verdict(s.Verdict)
	case s.Failed > 0:
		return failureCount(s.Tally)
	case !s.OK && s.Verdict == result.AC:
		return t.Palette.Bad("0")
	}
	return ""
}

func (t Terminal) solutionTime(s verify.Solution) string {
	switch {
	case s.TimeLimit == 0:
		return ""
	case s.CPU >= s.TimeLimit:
		return t.Palette.Dim(">" + formatMillis(s.TimeLimit))
	}
	return formatMillis(s.CPU)
}
