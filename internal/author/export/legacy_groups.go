package export

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/problem"
)

// A legacyFolder is a folder of tests in a legacy package.
type legacyFolder struct {
	testGroup
	dir string
}

// addLegacyData names the tests, and adds testdata.yaml and problem.yaml, which share the
// settings for the output validator.
func (e *exporter) addLegacyData() error {
	args, custom, err := e.addChecker()
	if err != nil {
		return err
	}
	settings := map[string]yamlMap{}
	folders := e.legacyFolders(settings)
	scores := e.problem.Scored() && e.givesScores()
	outputFlags := make([]string, len(folders))
	for i, f := range folders {
		e.nameTests(f.testGroup, f.dir, true, strings.Compare)
		score := noScore
		if settings[f.dir] = (yamlMap{}); e.problem.Scored() {
			settings[f.dir] = legacyScoring(f.Group)
		}
		if scores {
			score = formatFloat(roundPoints(f.Points))
		}
		if outputFlags[i], err = e.legacyFlags(f, "checker", func(t problem.Test) []string { return args(t, score) }); err != nil {
			return err
		}
		inputFlags, err := e.legacyFlags(f, "validator", e.legacyValidatorArgs)
		if err != nil {
			return err
		}
		if inputFlags != "" {
			settings[f.dir]["input_validator_flags"] = inputFlags
		}
	}
	k := yamlMap{"validation": "default"}
	if custom {
		validation := "custom"
		if e.problem.Interactor != nil {
			validation += " interactive"
		}
		if scores {
			validation += " score"
		}
		k["validation"] = validation
	}
	// DOMjudge looks for flags in problem.yaml, so they go there if they are all alike.
	alike := len(slices.Compact(slices.Clone(outputFlags))) == 1
	for i, flags := range outputFlags {
		switch {
		case flags == "":
		case alike:
			k["validator_flags"] = flags
		default:
			settings[folders[i].dir]["output_validator_flags"] = flags
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(settings)) {
		if len(settings[dir]) > 0 {
			err = cmp.Or(err, e.addYAML(dir+"/testdata.yaml", settings[dir]))
		}
	}
	return cmp.Or(err, e.addLegacyMetadata(k))
}

// legacyFolders gives each group a folder, and adds the settings of the folders above them.
//
// The default grader cannot make one group depend on another. So a group with requirements
// gets a folder that stops at the first failure, and that holds a copy of each required
// group, without points, before the group's own tests.
func (e *exporter) legacyFolders(settings map[string]yamlMap) (folders []legacyFolder) {
	groups := e.testGroups(problem.SampleGroup)
	dirs := e.groupFolders(groups)
	p := *e.problem
	p.Tests = slices.Clone(p.Tests)
	var total, secret float64
	for _, g := range groups {
		dir := "data/" + dirs[g.Name]
		if total += roundPoints(g.Points); g.Name != problem.SampleGroup {
			secret += roundPoints(g.Points)
		}
		required := e.requirements(g.Group)
		if g.Points == 0 || len(required) == 0 {
			folders = append(folders, legacyFolder{g, dir})
			continue
		}
		e.warn("a legacy package has no requirements, so a group holds a copy of each test that it requires")
		var parts []legacyFolder
		for _, other := range groups {
			if !required[other.Name] {
				continue
			}
			copied := testGroup{Group: other.Group}
			copied.Points = 0
			for _, at := range other.tests {
				copied.tests, p.Tests = append(copied.tests, len(p.Tests)), append(p.Tests, p.Tests[at])
			}
			parts = append(parts, legacyFolder{testGroup: copied})
		}
		parts = append(parts, legacyFolder{testGroup: g})
		names := make([]string, len(parts))
		for i, part := range parts {
			names[i] = folderName(part.Name)
		}
		for i, name := range keepOrder(names, strings.Compare) {
			parts[i].dir = path.Join(dir, name)
		}
		folders, settings[dir] = append(folders, parts...), grading("break", "first_error sum", g.Points)
	}
	e.problem, e.testPaths = &p, make([]string, len(p.Tests))
	if p.Scored() {
		settings["data"] = grading("continue", "ignore_sample", total)
		if secret < total {
			settings["data"] = grading("continue", acceptAny+" sum", total)
		}
		switch {
		case e.acceptsAll():
			settings["data/secret"] = grading("continue", "always_accept sum", secret)
		case secret > 0:
			settings["data/secret"] = grading("continue", acceptAny+" sum", secret)
		}
	}
	return folders
}

// acceptAny are the grader flags for a folder that keeps its score although a part of it fails.
const acceptAny = "first_error accept_if_any_accepted"

// acceptsAll reports whether a legacy package with points accepts every submission, even
// with no points. Otherwise it accepts just those that earn some, which the default grader
// cannot do if a secret group has none to give.
func (e *exporter) acceptsAll() bool {
	return slices.ContainsFunc(e.problem.Tests, func(t problem.Test) bool {
		return t.Group != problem.SampleGroup && e.problem.Group(t.Group).Points == 0
	})
}

// requirements returns the groups that g requires, even through another group.
func (e *exporter) requirements(g problem.Group) map[string]bool {
	required := map[string]bool{}
	for names := slices.Clone(g.Requires); len(names) > 0; names = names[1:] {
		if !required[names[0]] {
			required[names[0]], names = true, append(names, e.problem.Group(names[0]).Requires...)
		}
	}
	return required
}

func grading(onReject, flags string, points float64) yamlMap {
	return yamlMap{"on_reject": onReject, "grader_flags": flags, "range": "0 " + formatFloat(roundPoints(points))}
}

// roundPoints keeps the six decimals that the default grader prints. A score would otherwise
// be rounded out of its range.
func roundPoints(points float64) float64 { return math.Round(points*1e6) / 1e6 }

// legacyScoring returns the keys with which the default grader scores a group's tests.
// Each test is worth all the points, so that no share is rounded.
func legacyScoring(g problem.Group) yamlMap {
	k := grading("break", "first_error min", g.Points)
	if g.ScorePerTest && g.Points > 0 {
		k = grading("continue", acceptAny+" avg", g.Points)
	}
	k["accept_score"] = roundPoints(g.Points)
	return k
}

// legacyFlags returns the arguments that a folder's tests have for a program, as one string.
func (e *exporter) legacyFlags(f legacyFolder, program string, of func(problem.Test) []string) (string, error) {
	args := of(e.problem.Tests[f.tests[0]])
	for _, at := range f.tests {
		if t := e.problem.Tests[at]; !slices.Equal(of(t), args) {
			return "", notInLegacy("%s arguments for a single test, which %q has", program, t.Name)
		}
	}
	for _, arg := range args {
		if arg == "" || strings.ContainsFunc(arg, unicode.IsSpace) {
			return "", notInLegacy("the %s argument %q, as it splits arguments at spaces", program, arg)
		}
	}
	return strings.Join(args, " "), nil
}
