package export

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/icpc"
)

// legacyParts are the folders of a legacy package, but for data/.
var legacyParts = []string{"problem_statement", "attachments", "include", "submissions", "graders", "input_validators", "input_format_validators", "output_validators", "output_validator"}

// legacyExtensions are those of a legacy package's settings, and of the files that describe a test.
var legacyExtensions = []string{".yaml", ".ini", ".interaction", ".desc", ".hint", ".png", ".jpg", ".jpeg", ".svg"}

// copyLegacyPackage exports a legacy package as it is, which alone keeps its grader and its folders.
func (e *exporter) copyLegacyPackage() error {
	fsys := e.problem.Grading.Package
	e.warnings = slices.DeleteFunc(e.warnings, func(w string) bool { return strings.HasPrefix(w, "not in the export") })
	folders := map[string]bool{".": true, "data/sample": true} // a sample may be only an .interaction
	for i, t := range e.problem.Tests {
		e.testPaths[i] = strings.TrimSuffix(t.Input.Path, ".in")
		for f := t.Folder; f != nil; f = f.Parent {
			folders[f.Path] = true
		}
	}
	for dir := range folders {
		if err := e.copyLegacyFiles(fsys, dir); err != nil {
			return &ConflictError{err}
		}
	}
	for _, dir := range legacyParts {
		if _, err := fs.Stat(fsys, dir); err != nil {
			continue
		}
		if err := e.addFolder(fsys, dir, dir); err != nil {
			return &ConflictError{err}
		}
	}
	e.addLegacyTimeLimit()
	return e.replaceCopiedLimits()
}

// copyLegacyFiles copies the files in dir that have one of legacyExtensions.
func (e *exporter) copyLegacyFiles(fsys fs.FS, dir string) (err error) {
	entries, _ := fs.ReadDir(fsys, dir) // only data/sample may be missing, and the others were read before
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); slices.Contains(legacyExtensions, path.Ext(name)) {
			if e.files[name], err = fs.ReadFile(fsys, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// replaceCopiedLimits writes the limits that flags have changed into a copied problem.yaml.
// Otherwise that file stays as it is, with its comments.
func (e *exporter) replaceCopiedLimits() error {
	k := map[string]any{}
	if err := yaml.Unmarshal(e.files["problem.yaml"], &k); err != nil {
		return &ConflictError{err}
	}
	limits, _ := k["limits"].(map[string]any)
	if limits == nil {
		limits = map[string]any{}
	}
	stated, want := maps.Clone(limits), e.problem.Limits
	if limits["memory"] != nil || want.Memory != icpc.DefaultMemoryMiB*units.MiB {
		limits["memory"] = e.sizeAndToolLimits()["memory"]
	}
	if limits["time_limit"] != nil { // it would win over .timelimit
		limits["time_limit"] = want.Time.Seconds()
	}
	if fmt.Sprint(limits) == fmt.Sprint(stated) { // as text, 2 and 2.0 are the same
		return nil
	}
	k["limits"] = limits
	return e.addYAML("problem.yaml", k)
}

// checkGrading refuses a package whose scores only its own tree of folders can give.
func (e *exporter) checkGrading() error {
	switch g := e.problem.Grading; {
	case e.problem.NeedsOwnFormat():
		fix := "use the package where it is"
		if g.Package != nil {
			fix = "use --format icpc-legacy"
		}
		return conflictf("this format cannot hold the package's own grading (%s), so results would change; %s", gradingName(g), fix)
	case e.problem.GradedByPackage():
		e.warn("not in the export: the grader_flags by which the package accepts a program that fails a test")
	}
	return nil
}

// gradingName says what it is that groups cannot express.
func gradingName(g *problem.Grading) string {
	switch {
	case g.Grader != nil:
		return "the custom grader " + g.Grader.Name
	case g.Minimize:
		return "a minimised score"
	case g.Legacy:
		return "its grader_flags, on_reject and scores"
	}
	return "its max_score and score_aggregation"
}
