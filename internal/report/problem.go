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
	"github.com/judge/judge/internal/report/statement"
)

// proseColumns keeps a statement readable on a wide terminal.
const proseColumns = 100

// A ProblemInfo describes a problem in JSON.
type ProblemInfo struct {
	ID             string   `json:"id"`
	Title          string   `json:"title"`
	Aliases        []string `json:"aliases"`
	Source         string   `json:"source"`
	Origin         string   `json:"origin"`
	Tests          int      `json:"tests"`
	TimeLimitMS    *int64   `json:"time_limit_ms"` // nil while it is yet to be derived
	MemoryLimitKiB int64    `json:"memory_limit_kib"`
	Interactive    bool     `json:"interactive,omitempty"`
}

// A ProblemList is the document of `judge list`.
type ProblemList struct {
	Problems []ProblemInfo `json:"problems"`
	Broken   []string      `json:"broken"`
}

// A ProblemDetails is the document of `judge show`.
type ProblemDetails struct {
	ProblemInfo
	Language  string   `json:"statement_language"`
	Statement string   `json:"statement"` // Markdown
	Samples   []Sample `json:"samples"`
}

// A Sample is a worked example. Cut says that its texts are only beginnings.
type Sample struct {
	Name   string `json:"name"`
	Input  string `json:"input"`
	Answer string `json:"answer"`
	Cut    bool   `json:"cut,omitempty"`
}

// NewProblemInfo describes p.
func NewProblemInfo(p *problem.Problem) ProblemInfo {
	var millis *int64
	if p.Limits.Time > 0 {
		millis = new(p.Limits.Time.Milliseconds())
	}
	return ProblemInfo{
		ID: p.ID, Title: p.Title, Aliases: append([]string{}, p.Aliases...), Source: p.Source,
		Origin: p.Origin, Tests: len(p.Tests),
		TimeLimitMS: millis, MemoryLimitKiB: p.Limits.Memory / units.KiB,
		Interactive: p.Interactor != nil,
	}
}

// NewProblemList describes problems, and says why others could not be loaded.
func NewProblemList(problems []*problem.Problem, broken []error) ProblemList {
	list := ProblemList{Problems: []ProblemInfo{}, Broken: []string{}}
	for _, p := range problems {
		list.Problems = append(list.Problems, NewProblemInfo(p))
	}
	for _, err := range broken {
		list.Broken = append(list.Broken, err.Error())
	}
	return list
}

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

// Heading writes the line that says which problem is meant, where it came from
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
	if d := p.Derived; d != nil && d.Slowest != "" {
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

// Problem writes a problem's limits, statement and samples.
func (t Terminal) Problem(p *problem.Problem, page ProblemDetails) error {
	t.Heading(p)
	display.Table(t.W, t.facts(p))
	t.println()
	if page.Statement == "" {
		t.println("This problem has no statement.")
	} else if err := statement.Render(t.W, page.Statement, min(t.Columns, proseColumns), t.Palette); err != nil {
		return err
	}
	input, output := "Input of %s", "Output of %s"
	if page.Language == "ko" {
		input, output = "%s 입력", "%s 출력"
	}
	if p.Interactor != nil {
		input = "What the interactor reads in %s"
		if page.Language == "ko" {
			input = "%s 인터랙터 입력"
		}
	}
	for _, s := range page.Samples {
		t.sample(strings.Replace(input, "%s", s.Name, 1), s.Input)
		if p.Interactor == nil {
			t.sample(strings.Replace(output, "%s", s.Name, 1), s.Answer)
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

func (t Terminal) facts(p *problem.Problem) [][]string {
	var allowances, memories, points []string
	for _, lang := range slices.Sorted(maps.Keys(p.Allowances)) {
		limits := p.LimitsFor(lang)
		if limits.Time != p.Limits.Time {
			allowances = append(allowances, lang+" "+units.Duration(limits.Time))
		}
		if limits.Memory != p.Limits.Memory {
			memories = append(memories, lang+" "+units.Size(limits.Memory))
		}
	}
	limit, memory := timeLimit(p), units.Size(p.Limits.Memory)
	if d := p.Derived; d != nil {
		limit += fmt.Sprintf(": %v times the slowest solution that must be in time, rounded up", d.Factor)
	}
	if len(memories) > 0 {
		memory += " (" + strings.Join(memories, ", ") + ")"
	}
	if len(allowances) > 0 {
		limit += " (" + strings.Join(allowances, ", ") + ")"
	}
	for _, g := range p.Groups {
		if g.Points > 0 {
			points = append(points, g.Name+" "+number(g.Points)+terms(g))
		}
	}
	var rows [][]string
	for _, fact := range [][2]string{
		{"time limit", limit},
		{"memory limit", memory},
		{"judged by", judgedBy(p)},
		{"points", strings.Join(points, ", ")},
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

// terms returns the conditions on a group's points, if there are any.
func terms(g problem.Group) string {
	var terms []string
	if g.Each {
		terms = append(terms, "test by test")
	}
	if len(g.Requires) > 0 {
		terms = append(terms, "needs "+strings.Join(g.Requires, " and "))
	}
	if terms == nil {
		return ""
	}
	return " (" + strings.Join(terms, "; ") + ")"
}

// judgedBy says how an output is judged, unless that is by comparing text.
func judgedBy(p *problem.Problem) string {
	switch c := p.Checker.Compare; {
	case p.Interactor != nil:
		return "an interactor: flush your output before you read a reply"
	case len(p.Checker.Tools) > 0:
		return "a checker program, which may accept other outputs than the samples'"
	case c.Kind == checker.Floats:
		return "comparing numbers, within " + strconv.FormatFloat(max(c.AbsTolerance, c.RelTolerance), 'g', -1, 64)
	}
	return ""
}
