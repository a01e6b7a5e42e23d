package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

const (
	listedTests    = 12 // more than this get a line for each group instead
	listedFailures = 10
	closeToLimit   = 0.8
)

// A Terminal writes reports for people. It leaves write errors to W.
type Terminal struct {
	W       io.Writer
	Palette display.Palette
	Columns int
}

// Run writes the result of one run: the tests, the first failure, and a last line
// that starts with the verdict. smaller, if not nil, is a smaller input that fails in the
// same way. repeat gives the command that runs one test again.
func (t Terminal) Run(r *result.Result, smaller *stress.Result, repeat func(test string) string) {
	t.println()
	if r.Verdict == result.CE {
		t.compileOutput(r.CompileOutput)
		t.println(t.verdict(r.Verdict) + "  the program did not compile" + t.isolation(r))
		return
	}
	display.Table(t.W, t.overview(r))
	t.println()
	if first := r.FirstFailure(); first != nil {
		t.Failure(first)
		t.note(r.Note)
		t.println(" ", t.Palette.Bold("repeat"), repeat(first.Name))
		t.println()
		t.laterFailures(r, first)
		t.smaller(smaller)
	}
	t.println(t.summary(r) + t.isolation(r))
}

func (t Terminal) println(parts ...string) {
	fmt.Fprintln(t.W, strings.Join(parts, " "))
}

func (t Terminal) verdict(v result.Verdict) string {
	text := display.Escape(string(v))
	switch v {
	case result.AC:
		return t.Palette.Bold(t.Palette.Good(text))
	case result.Skip:
		return t.Palette.Dim(text)
	case result.JE:
		return t.Palette.Bold(t.Palette.Warn(text))
	}
	return t.Palette.Bold(t.Palette.Bad(text))
}

// A tally sums up some tests.
type tally struct {
	name                string
	verdict             result.Verdict
	passed, run, listed int
	cpu                 result.Millis
	memoryKiB           int64
}

func (s *tally) add(c result.Case) {
	s.listed++
	if s.run == 0 || s.verdict == result.AC && c.Verdict.Failed() {
		s.verdict = c.Verdict
	}
	if c.Verdict == result.Skip {
		return
	}
	s.run++
	if c.Verdict == result.AC {
		s.passed++
	}
	s.cpu, s.memoryKiB = max(s.cpu, c.CPU), max(s.memoryKiB, c.MemoryKiB)
}

// overview returns a row for each test if they are few, else for each group.
func (t Terminal) overview(r *result.Result) [][]string {
	var cases []result.Case
	for _, c := range r.Cases {
		if !r.Partial || c.Verdict != result.Skip {
			cases = append(cases, c)
		}
	}
	byGroup := len(cases) > listedTests || len(r.Groups) > 0 && !r.Partial
	var tallies []*tally
	named := map[string]*tally{}
	for _, c := range cases {
		name := c.Name
		if byGroup {
			name = c.Group
		}
		if named[name] == nil {
			named[name] = &tally{name: name}
			tallies = append(tallies, named[name])
		}
		named[name].add(c)
	}

	var rows [][]string
	for _, s := range tallies {
		name := display.Cut(display.Escape(s.name), max(t.Columns-40, 16))
		if name == "" {
			name = "(no group)"
		}
		row := []string{"  " + display.Pad(t.verdict(s.verdict), len(result.Skip)), name}
		if byGroup {
			row = append(row, fmt.Sprintf("%d/%d", s.passed, s.listed))
		}
		switch {
		case s.verdict == result.JE && s.memoryKiB == 0: // nothing was measured
			row = append(row, "", "")
		case s.run > 0:
			row = append(row, units.Duration(s.cpu.Duration()), units.Size(s.memoryKiB*units.KiB))
		default:
			row = append(row, "", "")
			for i := 1; i < len(row); i++ {
				row[i] = t.Palette.Dim(row[i])
			}
		}
		if byGroup && !r.Partial {
			row = append(row, points(r, s.name))
		}
		rows = append(rows, row)
	}
	figures := 2
	if byGroup {
		figures++
	}
	for column := 2; column < 2+figures; column++ {
		alignRight(rows, column)
	}
	return rows
}

func alignRight(rows [][]string, column int) {
	width := 0
	for _, row := range rows {
		width = max(width, display.Width(row[column]))
	}
	for _, row := range rows {
		if row[column] != "" {
			row[column] = strings.Repeat(" ", width-display.Width(row[column])) + row[column]
		}
	}
}

func points(r *result.Result, group string) string {
	for _, g := range r.Groups {
		if g.Name != group {
			continue
		}
		text := number(g.Score) + "/" + number(g.MaxScore) + " points"
		if g.BlockedBy != "" {
			text += " (needs " + display.Escape(g.BlockedBy) + ")"
		}
		return text
	}
	return ""
}

// laterFailures lists the failures after the first. The first JE is shown in
// full wherever it is, because it decides the exit code.
func (t Terminal) laterFailures(r *result.Result, first *result.Case) {
	var rows [][]string
	var fault *result.Case
	count := 0
	for i, c := range r.Cases {
		if !c.Verdict.Failed() || c.Name == first.Name {
			continue
		}
		if c.Verdict == result.JE && first.Verdict != result.JE && fault == nil {
			fault = &r.Cases[i]
		}
		if count++; count <= listedFailures {
			message, _, _ := strings.Cut(c.Message, "\n")
			rows = append(rows, []string{"  " + t.verdict(c.Verdict), display.Escape(c.Name), t.Palette.Dim(display.Escape(message))})
		}
	}
	if count == 0 {
		return
	}
	t.println(t.Palette.Bold(display.Count(count, "more failure")))
	var table strings.Builder
	display.Table(&table, rows)
	for line := range strings.Lines(table.String()) {
		t.println(display.Cut(strings.TrimSuffix(line, "\n"), t.Columns))
	}
	if count > listedFailures {
		t.println(t.Palette.Dim(fmt.Sprintf("  … and %d more; --json lists them all", count-listedFailures)))
	}
	t.println()
	if fault != nil {
		t.Failure(fault)
	}
}

func (t Terminal) summary(r *result.Result) string {
	var all tally
	for _, c := range r.Cases {
		all.add(c)
	}
	parts := []string{fmt.Sprintf("%d/%d passed", all.passed, all.listed)}
	if r.Partial {
		parts[0] = fmt.Sprintf("%d passed, %d not run", all.passed, all.listed-all.run)
	} else if len(r.Groups) > 0 {
		parts = append(parts, number(r.Score)+"/"+number(r.MaxScore)+" points")
	}
	parts = append(parts,
		"time "+t.against(units.Duration(all.cpu.Duration()), float64(all.cpu/r.Limits.CPU))+" of "+units.Duration(r.Limits.CPU.Duration()),
		"memory "+t.against(units.Size(all.memoryKiB*units.KiB), float64(all.memoryKiB)/float64(r.Limits.MemoryKiB))+" of "+units.Size(r.Limits.MemoryKiB*units.KiB))
	return t.verdict(r.Verdict) + "  " + strings.Join(parts, t.Palette.Dim(" · "))
}

// against colours a figure by the share of its limit that it takes.
func (t Terminal) against(figure string, share float64) string {
	switch {
	case share >= 1:
		return t.Palette.Bad(figure)
	case share >= closeToLimit:
		return t.Palette.Warn(figure)
	}
	return t.Palette.Bold(figure)
}

// number writes points with at most two decimals.
func number(x float64) string {
	return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64)
}
