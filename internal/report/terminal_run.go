package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

const (
	maxListedTests    = 12 // with more, the table has a row for each group instead
	maxListedFailures = 10
	closeToLimit      = 0.8 // the share of a limit from which usage is shown as a warning
)

// Run writes the result of one run: the tests, the first failure, and a last line
// that starts with the verdict. repeat gives the command that runs one test again.
func (t Terminal) Run(r *result.Result, repeat func(test string) string) {
	t.println()
	if r.Verdict == result.CE {
		t.compileError(r.CompileOutput, r.Note, t.isolationSuffix(r))
		return
	}
	if r.Given {
		t.givenRun(r)
		return
	}
	display.Table(t.W, t.testTable(r))
	t.println()
	t.passedTests(r)
	if first := r.FirstFailure(); first != nil {
		t.failure(first)
		t.compileWarnings(first.Verdict, r.CompileWarnings)
		t.note(r.Note)
		tests := first.Name
		if first.Score != nil && first.Failure == nil { // only its group's score shows that it is partly right
			tests = first.Group
		}
		t.println(" ", t.Palette.Bold("repeat"), repeat(tests))
		t.println()
		t.laterFailures(r, first)
	}
	if own := r.OwnLine(); own != "" {
		t.println(display.Escape(own))
	}
	t.println(t.runSummary(r, t.testCounts(r)...))
}

// A tally sums up some tests.
type tally struct {
	name               string
	verdict            result.Verdict
	passed, run, total int
	unchecked          int // those that only ended well, which do not count as passed
	cpu                result.Millis
	memoryKiB          int64
}

func (s *tally) add(c result.Case) {
	s.total++
	if s.run == 0 || s.verdict == result.AC && c.Verdict.Failed() {
		s.verdict = c.Verdict
	}
	if c.Verdict == result.Skip {
		return
	}
	s.run++
	if c.Unchecked {
		s.unchecked++
	} else if c.Verdict == result.AC {
		s.passed++
	}
	s.cpu, s.memoryKiB = max(s.cpu, c.CPU), max(s.memoryKiB, c.MemoryKiB)
}

// testTable returns a row for each test if they are few, else for each group.
func (t Terminal) testTable(r *result.Result) [][]string {
	cases := slices.DeleteFunc(slices.Clone(r.Cases), func(c result.Case) bool { return r.Partial && c.Verdict == result.Skip })
	byGroup := len(cases) > maxListedTests || len(r.Groups) > 0 && !r.Partial
	var tallies []*tally
	byName := map[string]*tally{}
	for _, c := range cases {
		name := c.Name
		if byGroup {
			name = c.Group
		}
		if byName[name] == nil {
			byName[name] = &tally{name: name}
			tallies = append(tallies, byName[name])
		}
		byName[name].add(c)
	}
	if !r.Partial {
		tallies = withIncluded(tallies, r)
	}

	points := groupPoints(r)
	var rows [][]string
	for _, s := range tallies {
		name := display.Cut(display.Escape(s.name), max(t.Columns-40, 16))
		if name == "" {
			name = "(no group)"
		}
		row := []string{"  " + display.Pad(t.verdict(s.verdict), len(result.Skip)), name}
		if byGroup {
			row = append(row, fmt.Sprintf("%d/%d", s.passed, s.total))
		}
		switch {
		case s.verdict == result.JE && s.memoryKiB == 0: // nothing was measured
			row = append(row, "", "")
		case s.run > 0:
			row = append(row, formatMillis(s.cpu), formatKiB(s.memoryKiB))
		default:
			row = append(row, "", "")
			for i := 1; i < len(row); i++ {
				row[i] = t.Palette.Dim(row[i])
			}
		}
		if byGroup && !r.Partial {
			row = append(row, points[s.name])
		}
		switch {
		case s.unchecked > 0 && byGroup:
			row = append(row, t.Palette.Warn(fmt.Sprint(s.unchecked, " not checked")))
		case s.unchecked > 0:
			row = append(row, t.Palette.Warn("not checked"))
		}
		rows = append(rows, row)
	}
	end := 4 // of the columns with numbers
	if byGroup {
		end++
	}
	alignRight(rows, 2, end)
	return rows
}

// withIncluded has the tally of each group with points count the tests that it includes.
// A group with no tests of its own goes after the group before it.
func withIncluded(tallies []*tally, r *result.Result) []*tally {
	find := func(g result.Group) int {
		return slices.IndexFunc(tallies, func(s *tally) bool { return s.name == g.Name })
	}
	for i, g := range r.Groups {
		if len(g.Includes) == 0 {
			continue
		}
		s := &tally{name: g.Name, verdict: result.Skip}
		for _, c := range r.Cases {
			if g.Counts(c) {
				s.add(c)
			}
		}
		if s.verdict == result.AC && s.run < s.total {
			s.verdict = result.Skip
		}
		switch at := find(g); {
		case at >= 0:
			tallies[at] = s
		case i > 0 && find(r.Groups[i-1]) >= 0:
			tallies = slices.Insert(tallies, find(r.Groups[i-1])+1, s)
		default:
			tallies = append(tallies, s)
		}
	}
	return tallies
}

// groupPoints describes each group's score, by its name.
func groupPoints(r *result.Result) map[string]string {
	points := map[string]string{}
	for _, g := range r.Groups {
		text := formatScore(g.Score, g.MaxScore) + " points"
		if g.BlockedBy != "" {
			text += " (needs " + display.Escape(g.BlockedBy) + ")"
		} else if len(g.Includes) > 0 {
			text += " (includes " + listFirst(g.Includes, 2) + ")"
		}
		points[g.Name] = text
	}
	return points
}

// laterFailures lists the failures after the first. The first JE is shown in
// full wherever it is, because it decides the exit code.
func (t Terminal) laterFailures(r *result.Result, first *result.Case) {
	var rows [][]string
	for _, c := range r.Cases {
		if c.Verdict.Failed() && c.Name != first.Name {
			rows = append(rows, []string{"  " + t.verdict(c.Verdict), display.Escape(c.Name), t.Palette.Dim(display.Escape(firstLine(c.Message)))})
		}
	}
	count := len(rows)
	if count == 0 {
		return
	}
	t.println(t.Palette.Bold(display.Count(count, "more failure")))
	var table strings.Builder
	display.Table(&table, rows[:min(count, maxListedFailures)])
	for line := range strings.Lines(table.String()) {
		t.println(display.Cut(strings.TrimSuffix(line, "\n"), t.Columns))
	}
	if count > maxListedFailures {
		t.println(t.Palette.Dim(fmt.Sprintf("  … and %d more; --json lists them all", count-maxListedFailures)))
	}
	t.println()
	if je := r.FirstJE(); je != nil && je != first {
		t.failure(je)
	}
}

// testCounts sums up the tests, for the last line.
func (t Terminal) testCounts(r *result.Result) []string {
	var all tally
	for _, c := range r.Cases {
		all.add(c)
	}
	parts := []string{fmt.Sprintf("%d/%d passed", all.passed, all.total)}
	if r.Partial {
		parts[0] = fmt.Sprintf("%d passed, %d not run", all.passed, all.total-all.run)
	} else if len(r.Groups) > 0 {
		parts = append(parts, formatScore(r.Score, r.MaxScore)+" points")
	}
	if all.unchecked > 0 {
		parts = append(parts, t.Palette.Warn(fmt.Sprint(all.unchecked, " not checked")))
	}
	return parts
}

// runSummary returns the last line: the verdict, the given parts, and the time and the memory.
func (t Terminal) runSummary(r *result.Result, parts ...string) string {
	cpu, memoryKiB := r.Peak()
	parts = append(parts,
		"time "+t.colourUsage(formatMillis(cpu), float64(cpu/r.Limits.CPU))+" of "+formatMillis(r.Limits.CPU),
		"memory "+t.colourUsage(formatKiB(memoryKiB), float64(memoryKiB)/float64(r.Limits.MemoryKiB))+" of "+formatKiB(r.Limits.MemoryKiB))
	if r.Standard != "" {
		parts = append(parts, display.Escape(builtAs(r)))
	}
	return t.verdict(r.Verdict) + "  " + t.joinDots(parts...) + t.isolationSuffix(r)
}

// colourUsage colours a time or a size by its share of the limit.
func (t Terminal) colourUsage(usage string, share float64) string {
	switch {
	case share >= 1:
		return t.Palette.Bad(usage)
	case share >= closeToLimit:
		return t.Palette.Warn(usage)
	}
	return t.Palette.Bold(usage)
}

// isolationSuffix names the isolation level, for the end of the last line.
func (t Terminal) isolationSuffix(r *result.Result) string {
	if r.Isolation == "" {
		return ""
	}
	return t.Palette.Dim(" · isolation " + display.Escape(r.Isolation))
}

// note writes a result's notes, if any, with each clause on lines of its own.
func (t Terminal) note(text string) {
	if text == "" {
		return
	}
	const indent = "       "
	breaks := strings.NewReplacer(": ", ":\n", "; ", ";\n")
	for note := range strings.SplitSeq(text, "\n") {
		var rows []string
		for clause := range strings.SplitSeq(breaks.Replace(display.Escape(note)), "\n") {
			rows = append(rows, wrap(clause, max(t.Columns-len(indent), 40))...)
		}
		t.println(" ", t.Palette.Warn("note"), strings.Join(rows, "\n"+indent))
	}
	t.println()
}

// Round writes the heading of one round of a watched run, with the files whose
// change started it. With withRule, it is a line across the terminal.
func (t Terminal) Round(number int, at time.Time, changed []string, withRule bool) {
	text := fmt.Sprintf("round %d at %s", number, at.Format(time.TimeOnly))
	if len(changed) > 0 {
		text += ": " + listFirst(changed, 1) + " changed"
	}
	if withRule {
		text = "━━ " + text + " "
		text += strings.Repeat("━", max(t.Columns-1-display.Width(text), 0))
	}
	if number > 1 {
		t.println()
	}
	t.println(t.Palette.Bold(text))
}

// Retried writes the new outcome of the test that failed in the round before.
// The line does not start with a verdict, so that it is not taken for the whole run's.
func (t Terminal) Retried(c result.Case) {
	line := "last failure " + display.Escape(c.Name) + ": now " + t.verdict(c.Verdict)
	if message := firstLine(c.Message); c.Verdict.Failed() && message != "" {
		line += ", " + display.Escape(message)
	}
	t.println(line)
}
