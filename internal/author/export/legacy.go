package export

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/statement"
)

// layOutLegacy is layOutICPC for the legacy version, which differs in problem.yaml, the
// statements and the test data (legacy_groups.go).
func (e *exporter) layOutLegacy() error {
	e.legacy = true
	if e.problem.GradedByPackage() && e.problem.Grading.Package != nil {
		return e.copyLegacyPackage()
	}
	if err := cmp.Or(e.checkGrading(), e.checkLegacy()); err != nil {
		return err
	}
	e.copyIncludedTests()
	return e.layOutPackage(e.addLegacyStatements, e.addLegacyData)
}

// notInLegacy is the refusal of something that only the 2025-09 version can hold.
func notInLegacy(format string, args ...any) error {
	return conflictf("a legacy ICPC package cannot hold "+format+"; use --format icpc", args...)
}

func (e *exporter) checkLegacy() error {
	if e.problem.MultiPass() {
		return notInLegacy("a multi-pass problem")
	}
	for _, t := range e.problem.Tests {
		switch {
		case len(t.Rules.ProgramArgs) > 0:
			return notInLegacy("arguments for the submission, which test %q has", t.Name)
		case t.Rules.Files != nil:
			return notInLegacy("files for the submission, which test %q has", t.Name)
		}
	}
	if e.problem.Overlays[""] != nil {
		return notInLegacy("files that are included in every language (include/default)")
	}
	return nil
}

// addLegacyMetadata adds problem.yaml, with the keys k, and the time limit.
func (e *exporter) addLegacyMetadata(k yamlMap) error {
	p, limits := e.problem, e.sizeAndToolLimits()
	for key, margin := range map[string]float64{"time_multiplier": p.Margins.Right, "time_safety_margin": p.Margins.TooSlow} {
		if margin > 0 {
			limits[key] = margin
		}
	}
	if k["name"], k["type"] = p.Title, "pass-fail"; p.Scored() {
		k["type"], k["grading"] = "scoring", yamlMap{"show_test_data_groups": true}
	}
	e.addLegacyTimeLimit()
	return e.addProblemYAML(k, limits)
}

func (e *exporter) addLegacyTimeLimit() {
	// The format itself has no time limit. DOMjudge reads either file.
	seconds := formatFloat(e.problem.Limits.Time.Seconds())
	const ini = "domjudge-problem.ini"
	otherKeys := regexp.MustCompile(`(?m)^[ \t]*timelimit\b.*\n?`).ReplaceAll(e.files[ini], nil) // of a copied package
	e.files[".timelimit"], e.files[ini] = []byte(seconds+"\n"), append([]byte("timelimit = "+seconds+"\n"), otherKeys...)
}

// addLegacyStatements adds each statement as LaTeX, with the pictures that LaTeX can show.
func (e *exporter) addLegacyStatements() error {
	const dir = "problem_statement/"
	p := e.problem
	if len(p.Statements) == 0 {
		e.warn("the problem has no statement, so %sproblem.en.tex holds only its title", dir)
		e.files[dir+"problem.en.tex"] = statement.LaTeX(p.Title, "", nil)
	}
	for _, lang := range slices.Sorted(maps.Keys(p.Statements)) {
		f := p.Statements[lang]
		text, err := problem.ReadStatement(f)
		if err != nil {
			return &ConflictError{err}
		}
		e.files[dir+"problem."+safeName(lang, true)+".tex"] = statement.LaTeX(p.Title, string(text), func(picture string) string {
			data, readErr := e.readPicture(f, picture, ".png", ".jpg", ".jpeg")
			if err = cmp.Or(err, readErr); data == nil {
				return ""
			}
			// LaTeX would take the extension to start at the first dot.
			name := strings.ReplaceAll(safeName(stem(picture), true), ".", "-") + strings.ToLower(path.Ext(picture))
			return e.addFlat(dir, name, data)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
