package roster

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// Scores are what a roster is filled in with.
type Scores struct {
	Max     map[string]float64                              // of each problem
	Counted map[result.Person]map[string]*result.Submission // for each author and problem
}

// An assignment is a column for grades.
type assignment struct {
	column   int // -1 for a new one
	title    string
	points   float64 // the most that it gives; 0 if that is not known
	problems []string
}

// CanFill says why the roster cannot be filled in for a system, "canvas" or "moodle".
func (r *Roster) CanFill(system string) error {
	switch {
	case system == "canvas" && (r.kind != canvasGradebook || r.points.cells == nil):
		return errors.New(`it needs --roster with Canvas's gradebook export, which has the columns Student, ID and Section, and the row "Points Possible"`)
	case system == "moodle" && r.kind != moodleGradebook && r.kind != moodleWorksheet:
		return errors.New("it needs --roster with Moodle's grading worksheet or gradebook export")
	case r.kind == moodleWorksheet && r.worksheetPoints() <= 0:
		return errors.New(`the worksheet has no "Maximum grade"; set the assignment's grade type to Point, and download it again`)
	}
	return nil
}

func (r *Roster) worksheetPoints() float64 {
	return number(r.people[0].row.cell(r.column("maximumgrade")))
}

// Fill returns the table that the roster's system imports, once Match has seen the batch.
// It leaves out every other assignment, so that an old export cannot undo newer grades.
// Where there is no grade to give, a cell stays as it was: an empty one would erase a grade.
func (r *Roster) Fill(scores Scores) (rows [][]string, warnings []string) {
	assignments, warnings := r.assignments(scores)
	for _, a := range assignments {
		warnings = append(warnings, a.rareProblems(scores)...)
	}
	before, after := r.keptColumns()
	add := func(from row, cell func(assignment) string) {
		var cells []string
		for _, column := range before {
			cells = append(cells, from.cell(column))
		}
		for _, a := range assignments {
			cells = append(cells, cell(a))
		}
		for _, column := range after {
			cells = append(cells, from.cell(column))
		}
		rows = append(rows, cells)
	}
	add(row{cells: r.header}, func(a assignment) string { return a.title })
	if r.kind == canvasGradebook {
		add(r.points, func(a assignment) string {
			if a.column < 0 {
				return formatGrade(a.points)
			}
			return r.points.cell(a.column) // Canvas would take another value for a change
		})
	}
	var lowered []string
	for _, p := range r.people {
		add(p.row, func(a assignment) string {
			old := p.row.cell(a.column)
			if p.author == nil {
				return old
			}
			grade, why := a.grade(scores.Counted[*p.author], scores.Max)
			if grade != "" && strings.EqualFold(old, "EX") {
				grade, why = "", "they are excused"
			}
			if why != "" {
				warnings = append(warnings, fmt.Sprintf("%s gets no grade in %q: %s", p.Person, a.title, why))
			}
			if grade == "" {
				return old
			}
			if number(grade) < number(old) {
				lowered = append(lowered, fmt.Sprintf("%s from %s to %s in %q", p.Person, old, grade, a.title))
			}
			return grade
		})
	}
	if listed := min(len(lowered), 5); listed > 0 {
		warnings = slices.Insert(warnings, 0, "importing this lowers grades: "+fsutil.AndMore(strings.Join(lowered[:listed], ", "), len(lowered)-listed))
	}
	return rows, warnings
}

// rareProblems warns of each problem in a total that few people submitted. One stray file
// that is named after another problem would otherwise lower everyone's grade unnoticed.
func (a assignment) rareProblems(scores Scores) (warnings []string) {
	if len(a.problems) < 2 {
		return nil
	}
	for _, problem := range a.problems {
		authors := 0
		for _, counted := range scores.Counted {
			if counted[problem] != nil {
				authors++
			}
		}
		if 2*authors < len(scores.Counted) {
			warnings = append(warnings, fmt.Sprintf("the total in %q includes %s, which only %d of %d people submitted; if it was not assigned, remove their files for it",
				a.title, problem, authors, len(scores.Counted)))
		}
	}
	return warnings
}

// grade returns "" if none of the problems was submitted, or with the reason why there is no grade.
func (a assignment) grade(counted map[string]*result.Submission, maxScores map[string]float64) (grade, why string) {
	score, most, submitted := 0.0, 0.0, false
	for _, problem := range a.problems {
		if s := counted[problem]; s != nil {
			if s.JudgeFailed() {
				return "", "the judge failed on " + s.Path
			}
			score, submitted = score+s.Score, true
		}
		most += maxScores[problem]
	}
	if !submitted {
		return "", ""
	}
	if a.points > 0 && most > 0 {
		score = score / most * a.points
	}
	return formatGrade(score), ""
}

// canvasTitles are in the order that Canvas's importer needs.
var canvasTitles = []string{"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"}

// keptColumns returns those that the importer needs and those that name a person, which
// stand before and after the grades.
func (r *Roster) keptColumns() (before, after []int) {
	if r.kind == canvasGradebook {
		for _, title := range canvasTitles {
			if column := r.column(title); column >= 0 {
				before = append(before, column)
			}
		}
		return before, nil
	}
	for i, title := range r.header {
		switch title := squeeze(title); {
		case slices.Contains(personTitles, title):
			before = append(before, i)
		case slices.Contains([]string{"maximumgrade", "lastmodifiedgrade", "lastdownloadedfromthiscourse"}, title):
			after = append(after, i)
		}
	}
	return before, after
}

// The titles of assignments, around their names.
var (
	canvasAssignment = regexp.MustCompile(`^(.*)\(\d+\)$`)
	moodleAssignment = regexp.MustCompile(`(?i)^(?:[^:]*: )?(.*)\(Real\)$`)
	moodleTotal      = regexp.MustCompile(`(?i)^[^:]* total \(Real\)$`)
)

// assignments chooses the columns to fill in: one for each problem, or else one for their
// total. A column that has grades already is chosen only by its exact name.
func (r *Roster) assignments(scores Scores) (chosen []assignment, warnings []string) {
	problems := slices.Sorted(maps.Keys(scores.Max))
	if r.kind == moodleWorksheet {
		column := r.column("grade")
		return []assignment{{column, r.header[column], r.worksheetPoints(), problems}}, nil
	}
	if len(problems) == 0 {
		return nil, nil
	}
	pattern := canvasAssignment
	if r.kind == moodleGradebook {
		pattern = moodleAssignment
		warnings = append(warnings, "Moodle's gradebook export gives no maximum grade, so the scores are not scaled; an assignment's grading worksheet gives it")
	}
	names := map[int]string{}
	for i, title := range r.header {
		title = norm.NFKC.String(title) // brackets may be full-width
		if m := pattern.FindStringSubmatch(title); m != nil && !moodleTotal.MatchString(title) && !strings.Contains(r.points.cell(i), "read only") {
			names[i] = m[1]
		}
	}
	existing := func(column int, problems ...string) assignment {
		return assignment{column, r.header[column], number(r.points.cell(column)), problems}
	}

	for _, problem := range problems {
		column := r.columnNamed(names, problem)
		if column >= 0 && !slices.ContainsFunc(chosen, func(a assignment) bool { return a.column == column }) {
			chosen = append(chosen, existing(column, problem))
		}
	}
	if len(chosen) == len(problems) {
		return chosen, warnings
	}
	total := assignment{column: -1, title: strings.Join(problems, " + "), problems: problems}
	column := r.columnNamed(names, total.title)
	if columns := slices.Collect(maps.Keys(names)); len(columns) == 1 && len(chosen) == 0 && r.ungraded(columns[0]) {
		column = columns[0]
	}
	if column >= 0 {
		return []assignment{existing(column, problems...)}, warnings
	}
	for _, problem := range problems {
		total.points += scores.Max[problem]
	}
	return []assignment{total}, append(warnings, fmt.Sprintf(
		"no assignment on the roster is named %q, so the grades are in a new column, out of %s; to fill in an assignment, give its column that name, and keep what is in brackets",
		total.title, formatGrade(total.points)))
}

// columnNamed returns the one column with this name, or else the one without grades that
// has it as a word, as in "Week 3: maxsum". It returns -1 if there is none.
func (r *Roster) columnNamed(names map[int]string, name string) int {
	const minWord = 3 // the problem "1" is not "Quiz 1"
	var exact, partial []int
	for column, other := range names {
		words := strings.FieldsFunc(strings.ToLower(other), func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(":,()", c) })
		switch {
		case squeeze(other) == squeeze(name):
			exact = append(exact, column)
		case len(name) >= minWord && slices.Contains(words, strings.ToLower(name)) && r.ungraded(column):
			partial = append(partial, column)
		}
	}
	switch {
	case len(exact) == 1:
		return exact[0]
	case len(exact) == 0 && len(partial) == 1:
		return partial[0]
	}
	return -1
}

func (r *Roster) ungraded(column int) bool {
	return !slices.ContainsFunc(r.people, func(p *person) bool {
		return !p.test && !slices.Contains([]string{"", "-", "EX", "N/A"}, strings.ToUpper(p.row.cell(column)))
	})
}

// number reads points in any locale, as Canvas does: the last comma or full stop is the
// decimal mark. It returns 0 for anything else.
func number(text string) float64 {
	parts := strings.FieldsFunc(strings.Join(strings.Fields(text), ""), func(c rune) bool { return c == '.' || c == ',' })
	if len(parts) > 1 {
		parts = slices.Insert(parts, len(parts)-1, ".")
	}
	n, err := strconv.ParseFloat(strings.Join(parts, ""), 64)
	if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
		return 0
	}
	return n
}

// formatGrade rounds to the two decimals that both systems show.
func formatGrade(points float64) string {
	return strconv.FormatFloat(math.Round(points*100)/100, 'f', -1, 64)
}
