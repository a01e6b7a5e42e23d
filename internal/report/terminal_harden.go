package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/author/harden"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// How many of each list are shown. The rest are counted.
const (
	maxCatchLines = 24 // of all tests together, though each has at least one
	maxCatches    = 3  // of one test
	maxSurvivors  = 4
	maxUnreached  = 5
	maxChanges    = 30
)

// HardenNext is what the report of `harden` needs to name the next step.
type HardenNext struct {
	Saving         bool   // --save was given
	Verify, Export string // commands for this problem
}

// Hardened writes what a problem's tests miss, with the most important part last: what is
// left open, the new tests, the next step, and a line that sums up.
func (t Terminal) Hardened(r *harden.Result, next HardenNext) {
	t.println()
	var notes []string
	if r.Conflict != nil {
		t.conflict(r.Conflict)
	} else {
		t.survivors(r.Survivors)
		t.bounds("Unreached bounds", "no input was found that reaches them", r.Unreached)
		t.bounds("Bounds not searched", "there was no time for them", r.Unsearched)
		t.checkerFlaws(splitLines(r.Checker))
		t.proposed(r.Tests)
		t.verdictChanges(r)
		notes = append(hardenCounts(r), r.Notes...)
	}
	if step := nextStep(r, next); step != "" {
		notes = append(notes, step)
	}
	for _, note := range notes {
		t.paragraph(note)
	}
	if len(notes) > 0 {
		t.println()
	}
	t.hardenSummary(r)
}

// item writes an indented line of a list, wrapped.
func (t Terminal) item(indent, text string) {
	t.println(indent + strings.Join(wrap(display.Escape(text), max(t.Columns-len(indent)-2, 30)), "\n  "+indent))
}

func (t Terminal) section(title, note string) {
	t.println(strings.TrimSpace(t.Palette.Bold(title) + " " + t.Palette.Dim("("+note+")")))
}

// endList counts the items that were not shown, and ends a section.
func (t Terminal) endList(total, limit int) {
	if total > limit {
		t.println(" ", t.Palette.Dim(fmt.Sprintf("and %d more, which --json lists", total-limit)))
	}
	t.println()
}

func (t Terminal) conflict(c *harden.Conflict) {
	who, failed := c.Program, c.Case
	if c.Brute {
		who = "the brute force " + who
	}
	switch {
	case failed.Name != "":
		t.paragraph("The problem's own test " + failed.Name + " rejects " + who + ". One of them is wrong.")
	case c.Solver != "" && c.Solver != c.Program && failed.Verdict == result.WA:
		t.paragraph("On a valid input, " + who + " disagrees with " + c.Solver + ", which gave the expected output. One of them is wrong.")
	default:
		t.paragraph("On a valid input, " + who + " fails.")
	}
	t.println()
	failed.Name = cmp.Or(failed.Name, "a new input")
	if failed.Failure != nil { // its path follows, even if the input is shown whole
		failed.Failure = new(*failed.Failure)
		failed.Failure.InputPath = ""
	}
	t.failure(&failed)
	if c.InputPath != "" {
		if c.Case.Name == "" {
			t.println(" ", t.Palette.Bold("made by"), display.Escape(c.Origin))
		}
		t.println(" ", t.Palette.Bold("kept in"), display.ShellQuote(c.InputPath))
		t.println()
	}
}

// survivors shows the likeliest mutants, and counts the rest. A submission that still passes
// is no news, so those are only in the counts.
func (t Terminal) survivors(all []harden.Survivor) {
	all = slices.DeleteFunc(slices.Clone(all), func(s harden.Survivor) bool { return s.Kind == harden.KindSubmission })
	if len(all) == 0 {
		return
	}
	note := "no input was found that breaks them; they may be right"
	if slices.ContainsFunc(all, func(s harden.Survivor) bool { return s.Unfinished }) {
		note = "not broken so far; the search was cut short"
	}
	t.section("Survivors", note)
	for _, s := range all[:min(len(all), maxSurvivors)] {
		t.item("  ", s.What+" passed "+display.Count(s.Inputs, "new input"))
		if e := s.Edit; e != nil {
			before, after := aroundChange(escapeLine(strings.TrimSpace(e.Before)), escapeLine(strings.TrimSpace(e.After)), max(t.Columns-6, 30))
			t.println("   ", t.Palette.Dim("- "+before))
			t.println("   ", strings.TrimSpace("+ "+after))
		}
	}
	t.endList(len(all), maxSurvivors)
}

// aroundChange cuts two versions of a line so that their first difference is shown.
func aroundChange(before, after string, columns int) (string, string) {
	if max(display.Width(before), display.Width(after)) <= columns {
		return before, after
	}
	b, a, same := []rune(before), []rune(after), 0
	for same < min(len(b), len(a)) && b[same] == a[same] {
		same++
	}
	if skip := same - columns/3; skip > 1 {
		before, after = "…"+string(b[skip:]), "…"+string(a[skip:])
	}
	return display.Cut(before, columns), display.Cut(after, columns)
}

func (t Terminal) bounds(title, note string, bounds []string) {
	if len(bounds) == 0 {
		return
	}
	t.section(title, note)
	for _, what := range bounds[:min(len(bounds), maxUnreached)] {
		t.item("  ", what)
	}
	t.endList(len(bounds), maxUnreached)
}

func (t Terminal) checkerFlaws(flaws []string) {
	if len(flaws) == 0 {
		return
	}
	t.section("Checker", "no test can close this gap")
	for _, flaw := range flaws {
		t.item("  ", flaw)
	}
	t.println()
}

func (t Terminal) proposed(tests []harden.Test) {
	if len(tests) == 0 {
		return
	}
	t.section("New tests", "and what each catches")
	limit := min(max(maxCatchLines/len(tests), 1), maxCatches)
	for _, test := range tests {
		name, notes := path.Join(test.Group, test.Name), []string{units.Size(test.Bytes)}
		if len(test.Catches) > limit {
			notes = append(notes, display.Count(len(test.Catches), "gap"))
		}
		switch {
		case test.SavedAs == "":
		case test.Saved == "":
			notes = append(notes, "already a test")
		case filepath.Base(test.Saved) == problem.ConfigFile:
			notes = append(notes, "a generator entry")
		}
		t.println(" ", t.Palette.Good(display.Escape(cmp.Or(test.SavedAs, name))), "", t.Palette.Dim(strings.Join(notes, ", ")))
		for _, what := range test.Catches[:min(len(test.Catches), limit)] {
			t.item("    ", what)
		}
		if test.Also != "" {
			t.item("    ", "again: "+test.Also)
		}
	}
	t.println()
}

func (t Terminal) verdictChanges(r *harden.Result) {
	if len(r.Changes) == 0 {
		return
	}
	t.section("Verdicts", "before and after the new tests")
	var rows [][]string
	for _, c := range r.Changes[:min(len(r.Changes), maxChanges)] {
		row := []string{"  " + display.Escape(c.Name), t.verdict(c.Before) + " → " + t.verdict(c.After), ""}
		if c.ScoreBefore != c.ScoreAfter {
			row[2] = formatPoints(c.ScoreBefore, shownDecimals) + " → " + formatPoints(c.ScoreAfter, shownDecimals)
		}
		rows = append(rows, row)
	}
	display.Table(t.W, rows)
	t.endList(len(r.Changes), maxChanges)
}

// hardenCounts says what became of the mutants, and of the submissions.
func hardenCounts(r *harden.Result) (lines []string) {
	broken, left := map[harden.Kind]int{}, map[harden.Kind]int{}
	for _, g := range r.Gaps {
		broken[g.Kind]++
	}
	for _, s := range r.Survivors {
		left[s.Kind]++
	}
	if r.Mutants > 0 {
		lines = append(lines, fmt.Sprintf("%s: %d caught by the tests, %d only by new ones, %d by none.",
			display.Count(r.Mutants, "mutant"), r.Caught, broken[harden.KindMutant], left[harden.KindMutant]))
	}
	if r.Submissions > 0 {
		lines = append(lines, fmt.Sprintf("%s: %d caught by new tests, %d still accepted.",
			display.Count(r.Submissions, "submission"), broken[harden.KindSubmission], left[harden.KindSubmission]))
	}
	if r.Untried > 0 {
		lines = append(lines, display.Count(r.Untried, "mutant")+" not tried, for lack of time.")
	}
	return lines
}

func nextStep(r *harden.Result, next HardenNext) string {
	switch {
	case r.Conflict != nil && r.Conflict.Case.Name != "":
		return "Nothing was saved. Fix the program or the test; `" + next.Verify + "` checks them all."
	case r.Conflict != nil:
		return "Nothing was saved. Fix the wrong program, or the spec or validator if the statement forbids this input."
	case r.Interrupted:
		return "Nothing was saved. The same command resumes from the cache."
	case r.Added > 0:
		return "Saved in " + savedIn(r.Tests) + ". Next: `" + next.Verify + "`"
	case len(r.Tests) == 0 || next.Saving:
		return ""
	case r.OwnFormat:
		return "Nothing is written into this package. --json shows the new inputs; put each, with its answer, in its group's folder in data/secret."
	case r.ReadOnly:
		return "Nothing is written into this problem; `" + next.Export + "` makes a copy that takes new tests."
	}
	return "Nothing was saved; run again with --save to add the new tests."
}

// savedIn lists the folders of tests, and the problem.toml, that were written to.
func savedIn(tests []harden.Test) string {
	var places []string
	for _, test := range tests {
		place := test.Saved
		if filepath.Base(place) != problem.ConfigFile {
			place = strings.TrimSuffix(filepath.Dir(place), "/"+test.Group) + "/"
		}
		if test.Saved != "" && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, " and ")
}

func (t Terminal) hardenSummary(r *harden.Result) {
	var status string
	var parts []string
	switch open := r.Open(); {
	case r.Conflict != nil:
		status = t.Palette.Bad("CONFLICT")
	case open > 0:
		status = t.Palette.Bad(display.Count(open, "gap"))
	case len(r.Gaps) > 0:
		status = t.Palette.Good(display.Count(len(r.Gaps), "gap") + " closed")
	case r.Unfinished && r.Inputs+r.Mutants+len(r.Survivors) == 0:
		status = t.Palette.Warn("Nothing was searched")
	case r.Unfinished:
		status = t.Palette.Warn("No gap found yet")
	default:
		status = "No gap found"
	}
	if r.Added > 0 {
		parts = append(parts, display.Count(r.Added, "test")+" saved")
	} else if len(r.Tests) > 0 {
		parts = append(parts, display.Count(len(r.Tests), "test")+" proposed")
	}
	parts = append(parts, display.Count(r.Inputs, "input")+" tried", fmt.Sprint("seed ", r.Seed))
	if r.Interrupted {
		parts = append(parts, t.Palette.Warn("interrupted"))
	} else if r.Unfinished {
		parts = append(parts, t.Palette.Warn("out of time"))
	}
	t.println(t.joinDots(append([]string{t.Palette.Bold(status)}, parts...)...))
}
