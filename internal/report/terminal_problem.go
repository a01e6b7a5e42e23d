package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/statement"
)

// maxStatementColumns keeps a statement readable on a wide terminal.
const maxStatementColumns = 100

// Problems writes a table of problems.
func (t Terminal) Problems(problems []*problem.Problem) {
	rows := [][]string{{"ID", "TITLE", "TESTS", "TIME", "MEMORY", "FROM", "ALIASES"}}
	for i, heading := range rows[0] {
		rows[0][i] = t.Palette.Dim(heading)
	}
	for _, p := range problems {
		rows = append(rows, []string{
			t.Palette.Bold(display.Escape(p.ID)), display.Cut(display.Escape(p.Title), 40), strconv.Itoa(len(p.Tests)),
			timeLimit(p), units.Size(p.Limits.Memory),
			display.Escape(p.Origin), display.Escape(strings.Join(p.Aliases, ", ")),
		})
	}
	display.Table(t.W, rows)
}

// Heading writes the line that says which problem is in use, where it came from
// and how many tests it has.
func (t Terminal) Heading(p *problem.Problem) {
	name := t.Palette.Bold(display.Escape(p.ID))
	if p.Title != "" && p.Title != p.ID {
		name += ": " + display.Escape(p.Title)
	}
	origin := p.Origin
	if origin == p.ID { // the id twice would not read as a folder
		origin = "./" + origin
	}
	t.println(name, t.Palette.Dim("("+display.Escape(origin)+", "+display.Count(len(p.Tests), "test")+")"))
	if d := p.DerivedTimeLimit; d != nil && d.Slowest != "" {
		t.println(t.Palette.Dim(fmt.Sprintf("time limit %s, derived on this machine from %s (%s)",
			units.Duration(p.Limits.Time), display.Escape(d.Slowest), units.Duration(d.CPU))))
	}
}

func timeLimit(p *problem.Problem) string {
	if p.Limits.Time == 0 {
		return "derived"
	}
	return units.Duration(p.Limits.Time)
}

// maxListedGroups is how many groups' points are shown.
const maxListedGroups = 100

// Problem writes a problem's limits, statement and samples.
func (t Terminal) Problem(p *problem.Problem, details ProblemDetails) error {
	t.Heading(p)
	display.Table(t.W, t.problemFacts(p, details.Interactive))
	t.println()
	if details.Statement == "" {
		t.println("This problem has no statement.")
	} else if err := statement.Render(t.W, details.Statement, min(t.Columns, maxStatementColumns), t.Palette); err != nil {
		return err
	}
	input, output := "Input of %s", "Output of %s"
	switch korean := details.Language == "ko"; {
	case details.Interactive && korean:
		input = "%s 인터랙터 입력"
	case details.Interactive:
		input = "What the interactor reads in %s"
	case korean:
		input, output = "%s 입력", "%s 출력"
	}
	for _, s := range details.Samples {
		t.sample(fmt.Sprintf(input, s.Name), s.Input)
		if !details.Interactive && (!p.MultiPass() || s.Answer != "") {
			t.sample(fmt.Sprintf(output, s.Name), s.Answer)
		}
		if s.Cut {
			t.println(t.Palette.Dim("This sample is cut short; `judge export` writes all of it."))
		}
	}
	return nil
}

// sample writes text with no indent and no cut, so that it can be copied.
func (t Terminal) sample(heading, text string) {
	t.println()
	t.println(t.Palette.Bold(display.Escape(heading)))
	t.println(display.EscapeLines(strings.TrimSuffix(text, "\n")))
}

func (t Terminal) problemFacts(p *problem.Problem, interactive bool) [][]string {
	var times, memories, points []string
	for _, lang := range slices.Sorted(maps.Keys(p.Allowances)) {
		limits := p.LimitsFor(lang)
		if limits.Time != p.Limits.Time {
			times = append(times, lang+" "+units.Duration(limits.Time))
		}
		if limits.Memory != p.Limits.Memory {
			memories = append(memories, lang+" "+units.Size(limits.Memory))
		}
	}
	limit := timeLimit(p)
	if d := p.DerivedTimeLimit; d != nil {
		limit += fmt.Sprintf(": %v times the slowest solution that must be in time, rounded up", d.Factor)
	}
	for _, g := range p.Groups {
		if g.Points > 0 {
			points = append(points, g.Name+" "+formatPoints(g.Points, shownDecimals)+conditions(g))
		}
	}
	passes := ""
	if p.MultiPass() {
		passes = fmt.Sprintf("up to %d runs on each test, each with the whole of both limits", p.Passes)
	}
	var rows [][]string
	for _, fact := range [][2]string{
		{"time limit", limit + parenthesize(times, ", ")},
		{"memory limit", units.Size(p.Limits.Memory) + parenthesize(memories, ", ")},
		{"passes", passes},
		{"input file", p.IO.Input},
		{"output file", p.IO.Output},
		{"submit", functionLanguages(p)},
		{"judged by", judgedBy(p, interactive)},
		{"points", listFirst(points, maxListedGroups)},
		{"source", p.Source},
	} {
		if fact[1] == "" {
			continue
		}
		label := t.Palette.Dim(fact[0])
		for _, text := range wrap(display.Escape(fact[1]), max(t.Columns-len("memory limit  "), 16)) {
			rows = append(rows, []string{label, text})
			label = ""
		}
	}
	return rows
}

// functionLanguages says in which languages a submission is a function, or returns "".
func functionLanguages(p *problem.Problem) string {
	switch in := "a function with no main, in " + strings.Join(p.DriverLanguages(), ", "); {
	case p.Drivers == nil:
		return ""
	case p.Drivers.Optional:
		return "a whole program, or " + in
	default:
		return in
	}
}

// conditions returns the conditions on a group's points, if there are any.
func conditions(g problem.Group) string {
	var parts []string
	if g.ScorePerTest {
		parts = append(parts, "test by test")
	}
	if len(g.Includes) > 0 {
		parts = append(parts, "includes "+strings.Join(g.Includes, " and "))
	}
	if len(g.Requires) > 0 {
		parts = append(parts, "needs "+strings.Join(g.Requires, " and "))
	}
	return parenthesize(parts, "; ")
}

func parenthesize(parts []string, separator string) string {
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, separator) + ")"
}

// judgedBy says how an output is judged, unless that is by comparing text.
func judgedBy(p *problem.Problem, interactive bool) string {
	switch c := p.Checker.Compare; {
	case interactive:
		return "an interactor: flush your output before you read a reply"
	case len(p.Checker.Tools) > 0:
		return "a checker program, which may accept other outputs than the samples'"
	case c.Kind == checker.Floats:
		return "comparing numbers, within " + strconv.FormatFloat(max(c.AbsTolerance, c.RelTolerance), 'g', -1, 64)
	}
	return ""
}
