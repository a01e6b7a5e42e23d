package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/author/verify"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// namedTests is how many of a finding's tests are listed.
const namedTests = 4

// A Verification is the JSON document of `judge verify`.
type Verification struct {
	Sound    bool             `json:"sound"`
	Problems []*verify.Result `json:"problems"`
	Broken   []string         `json:"broken"` // why others could not be loaded
}

// Redact redacts each problem's findings.
func (v *Verification) Redact() {
	for _, r := range v.Problems {
		r.Redact()
	}
}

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
		t.solutions(r.Solutions)
		t.println()
	}
	for _, f := range r.Findings {
		t.finding(f)
	}

	word := t.Palette.Good("SOUND")
	if r.Count(verify.Fault) > 0 {
		word = t.Palette.Bad("FAULTY")
	} else if !r.Sound {
		word = t.Palette.Warn("INCOMPLETE")
	}
	parts := []string{display.Escape(r.Problem), display.Count(r.Count(verify.Fault), "fault"), display.Count(r.Count(verify.Warning), "warning")}
	if n := r.Count(verify.Unchecked); n > 0 {
		parts = append(parts, fmt.Sprint(n, " unchecked"))
	}
	t.println(t.Palette.Bold(word) + "  " + strings.Join(append(parts, display.Count(r.Runs, "new run")), t.Palette.Dim(" · ")))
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
		t.println(" ", readable([]byte(line)))
	}
	if len(f.Tests) > 1 {
		others := display.Escape(strings.Join(f.Tests[1:min(len(f.Tests), 1+namedTests)], ", "))
		if more := len(f.Tests) - 1 - namedTests; more > 0 {
			others += fmt.Sprintf(" and %d more", more)
		}
		t.println(" ", t.Palette.Dim("also"), others)
	}
	t.println(" ", t.Palette.Bold("fix"), display.Escape(f.Fix))
	t.println()
}

// solutions draws solutions against groups. To fit the terminal it leaves out
// first the verdicts that a solution's name tells, and then the times. Groups that
// still do not fit go on in further tables.
func (t Terminal) solutions(solutions []verify.Solution) {
	names, caught, times := []string{t.Palette.Dim("    solution")}, []string{t.Palette.Dim("caught")}, []string{t.Palette.Dim("time")}
	for _, s := range solutions {
		names, caught, times = append(names, t.solutionName(s)), append(caught, t.caught(s)), append(times, t.solutionTime(s))
	}
	groups, totals := t.groupColumns(solutions, false), [][]string{caught, times}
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
		for i := range totals {
			alignRight(rows, 1+taken+i)
		}
		display.Table(t.W, rows)
		if groups, totals = groups[taken:], nil; len(groups) == 0 {
			return
		}
		t.println()
	}
}

// groupColumns returns a column for each group, with its heading.
func (t Terminal) groupColumns(solutions []verify.Solution, terse bool) (columns [][]string) {
	for i, s := range solutions {
		for j, g := range s.Groups {
			if j == len(columns) {
				columns = append(columns, make([]string, 1+len(solutions)))
				columns[j][0] = t.Palette.Dim(cmp.Or(display.Cut(display.Escape(g.Name), 16), "(no group)"))
			}
			columns[j][1+i] = t.cell(s, g.Tally, terse)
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

// cell keeps red for what was not meant to happen.
func (t Terminal) cell(s verify.Solution, g verify.Tally, terse bool) string {
	switch {
	case g.Verdict == result.Skip:
		return t.Palette.Dim("-")
	case g.Failed == 0:
		return t.Palette.Good("AC")
	case s.OK && terse && g.Verdict == s.Verdict:
		return t.Palette.Warn(failures(g))
	case s.OK:
		return t.Palette.Warn(string(g.Verdict)) + " " + failures(g)
	}
	return t.verdict(g.Verdict) + " " + failures(g)
}

func failures(g verify.Tally) string {
	if g.Skipped > 0 {
		return fmt.Sprint(g.Failed, "+")
	}
	return fmt.Sprint(g.Failed)
}

func (t Terminal) caught(s verify.Solution) string {
	switch {
	case s.Verdict == result.CE:
		return t.verdict(s.Verdict)
	case s.Failed > 0:
		return failures(s.Tally)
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
		return t.Palette.Dim(">" + units.Duration(s.TimeLimit.Duration()))
	}
	return units.Duration(s.CPU.Duration())
}
