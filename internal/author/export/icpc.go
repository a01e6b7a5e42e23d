package export

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

type yamlMap map[string]any

func (e *exporter) addYAML(name string, k yamlMap) error {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(k), encoder.Close())
	e.files[name] = text.Bytes()
	return err
}

func (e *exporter) layOutICPC() error {
	if err := e.checkGrading(); err != nil {
		return err
	}
	e.copyIncludedTests()
	e.copyRequiredGroups()
	return e.layOutPackage(e.addMetadata, e.addTestData)
}

// layOutPackage takes the steps of an ICPC package, given the two in which its versions differ.
func (e *exporter) layOutPackage(addStatements, addData func() error) error {
	for _, step := range []func() error{e.refuseFiles, addStatements, e.addInputValidators, addData, e.addSubmissions, e.addIncludes} {
		if err := step(); err != nil {
			return err
		}
	}
	var lost []string
	for what, has := range map[string]bool{
		"aliases":                         len(e.problem.Aliases) > 0,
		"the languages' allowances":       len(e.problem.Allowances) > 0,
		"the brute force":                 e.problem.Brute != nil,
		"generators (their tests are in)": len(e.problem.Generators) > 0,
		"which groups are hidden":         slices.ContainsFunc(e.problem.Groups, func(g problem.Group) bool { return g.Hidden }),
	} {
		if has {
			lost = append(lost, what)
		}
	}
	if slices.Sort(lost); lost != nil {
		e.warn("left out what an ICPC package cannot say: %s", strings.Join(lost, ", "))
	}
	return nil
}

// addMetadata adds problem.yaml and the statements.
func (e *exporter) addMetadata() error {
	p, titles := e.problem, map[string]string{}
	for _, lang := range slices.Sorted(maps.Keys(p.Statements)) {
		titles[lang] = p.Title
		if err := e.addStatement(p.Statements[lang], "statement/problem."+safeName(lang, true)+path.Ext(p.Statements[lang].Path)); err != nil {
			return err
		}
	}
	if len(titles) == 0 {
		e.warn("the problem has no statement, so statement/problem.en.md holds only its title")
		e.files["statement/problem.en.md"], titles["en"] = []byte(p.Title+"\n"), p.Title
	}
	types := []string{"pass-fail"}
	if p.Scored() {
		types[0] = "scoring"
	}
	if p.Interactor != nil {
		types = append(types, "interactive")
	}
	limits, margins := e.sizeAndToolLimits(), yamlMap{}
	seconds := p.Limits.Time.Seconds()
	if limits["time_limit"] = seconds; seconds != math.Trunc(seconds) {
		limits["time_resolution"] = seconds // the limit must be a multiple of it
	}
	for key, margin := range map[string]float64{"ac_to_time_limit": p.Margins.Right, "time_limit_to_tle": p.Margins.TooSlow} {
		if margin > 0 {
			margins[key], limits["time_multipliers"] = margin, margins
		}
	}
	if p.MultiPass() {
		types, limits["validation_passes"] = append(types, "multi-pass"), p.Passes
	}
	k := yamlMap{"problem_format_version": "2025-09", "type": types, "name": titles}
	return e.addProblemYAML(k, limits)
}

// addProblemYAML adds problem.yaml, with k and the keys that both versions have.
func (e *exporter) addProblemYAML(k, limits yamlMap) error {
	if k["uuid"], k["limits"] = uuid(e.problem), limits; e.problem.Source != "" {
		k["source"] = e.problem.Source
	}
	return e.addYAML("problem.yaml", k)
}

// sizeAndToolLimits returns the limits that both versions have.
func (e *exporter) sizeAndToolLimits() yamlMap {
	p := e.problem
	mebibytes := func(what string, n int64) int64 {
		if n%units.MiB != 0 {
			e.warn("the %s limit of %s is rounded up to whole MiB", what, units.Size(n))
		}
		return (n + units.MiB - 1) / units.MiB
	}
	limits := yamlMap{"memory": mebibytes("memory", p.Limits.Memory), "output": mebibytes("output", p.Limits.Output)}
	for key, stated := range map[string]float64{
		"compilation_time": p.BuildLimits.Time.Seconds(), "compilation_memory": float64(p.BuildLimits.Memory) / float64(units.MiB),
		"validation_time": p.ToolLimits.Time.Seconds(), "validation_memory": float64(p.ToolLimits.Memory) / float64(units.MiB),
		"validation_output": float64(p.ToolLimits.Output) / float64(units.MiB), "code": float64(p.BuildLimits.Code) / float64(units.KiB),
	} {
		if stated > 0 {
			limits[key] = int64(math.Ceil(stated))
		}
	}
	return limits
}

// uuid returns a version 8 UUID that depends only on the problem's id, title and source.
func uuid(p *problem.Problem) string {
	h := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.ID, p.Title, p.Source))
	h[6], h[8] = h[6]&0x0f|0x80, h[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// addChecker adds the output validator, unless the default one is enough. It returns the
// function that gives a test's arguments for it (see adapterArgs), and whether it added one.
func (e *exporter) addChecker() (args func(t problem.Test, score string) []string, custom bool, err error) {
	tools, dir := e.tools(), "output_validator"
	if e.legacy {
		dir = "output_validators/validator"
	}
	some := func(f func(problem.Test) bool) bool { return slices.ContainsFunc(e.problem.Tests, f) }
	switch {
	case len(tools) == 0 && e.problem.Checker.Extra == nil && !some(func(t problem.Test) bool { return e.comparison(t).Kind == checker.Lines }):
		return func(t problem.Test, _ string) []string { return compareFlags(*e.comparison(t)) }, false, nil
	// In a legacy package, a score that is not asked for is an error.
	case len(tools) == 1 && tools[0].Protocol == problem.ICPC && (!e.legacy && !e.problem.Scored() && tools[0].MaxScore == problem.Unscored || !e.mayScore(tools[0])):
		b, err := e.readICPCProgram(tools[0].Program)
		if err != nil {
			return nil, false, err
		}
		if b.isFlat() {
			e.addValidatorFolder(b, dir)
			return func(t problem.Test, _ string) []string { return t.Rules.ArgsFor(tools[0]) }, true, nil
		}
	}
	return e.adapterArgs, true, e.addOutputValidator(dir)
}

// groupFolders returns the folder of each group, below data/.
func (e *exporter) groupFolders(groups []testGroup) map[string]string {
	dirs, secret := map[string]string{}, groups
	if groups[0].Name == problem.SampleGroup {
		dirs[problem.SampleGroup], secret = "sample", groups[1:]
	}
	var given []string
	for _, g := range secret {
		given = append(given, folderName(g.Name))
	}
	for i, name := range keepOrder(given, strings.Compare) {
		dirs[secret[i].Name] = "secret/" + name
	}
	switch {
	case len(secret) == 0:
		e.warn("the problem has only samples, and an ICPC package needs tests in data/secret too")
	case !e.problem.Scored() && len(secret) == 1 && (secret[0].Name == "" || secret[0].Name == "secret"):
		dirs[secret[0].Name] = "secret"
	}
	return dirs
}

func folderName(group string) string {
	return safeName(cmp.Or(strings.TrimPrefix(group, "secret/"), "ungrouped"), true)
}

// addTestData names the tests, and adds their groups' settings.
func (e *exporter) addTestData() error {
	args, _, err := e.addChecker()
	if err != nil {
		return err
	}
	e.planICPCCases(func(t problem.Test) []string { return args(t, noScore) })
	groups := e.testGroups(problem.SampleGroup)
	dirs := e.groupFolders(groups)
	var total float64
	for _, g := range groups {
		total += g.Points
	}
	if total > 0 {
		if err := e.addYAML("data/secret/test_group.yaml", yamlMap{"max_score": int64(total), "score_aggregation": "sum"}); err != nil {
			return err
		}
	}
	for _, g := range groups {
		dir := "data/" + dirs[g.Name]
		e.nameTests(g, dir, true, strings.Compare)
		k, err := e.scoringKeys(g, dirs)
		if err != nil {
			return err
		}
		score := noScore
		if k["score_aggregation"] == "sum" || k["score_aggregation"] == "min" {
			score = scoreMultiplier
		}
		groupArgs := args(e.problem.Tests[g.tests[0]], score)
		if len(groupArgs) > 0 {
			k["output_validator_args"] = groupArgs
		}
		if args := e.groupValidatorArgs(g.Group); args != nil {
			k["input_validator_args"] = args
		}
		if len(k) > 0 {
			err = e.addYAML(dir+"/test_group.yaml", k)
		}
		for _, at := range g.tests {
			own := yamlMap{}
			if given := args(e.problem.Tests[at], score); !slices.Equal(given, groupArgs) {
				own["output_validator_args"] = given
			}
			err = cmp.Or(err, e.addTestSettings(at, own))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addTestSettings adds k and the other settings in which a test differs from its group.
func (e *exporter) addTestSettings(at int, k yamlMap) error {
	t := e.problem.Tests[at]
	if len(t.Rules.ProgramArgs) > 0 {
		k["args"] = t.Rules.ProgramArgs
	}
	if e.hasOwnValidatorArgs(t) {
		k["input_validator_args"] = e.validatorArgsByName(e.problem.Group(t.Group), t.Rules.ValidatorArgs)
	}
	if f := t.Rules.Files; f != nil {
		if err := e.addFolder(f.FS, f.Path, e.testPaths[at]+".files"); err != nil {
			return err
		}
	}
	if len(k) == 0 {
		return nil
	}
	return e.addYAML(e.testPaths[at]+".yaml", k)
}

// addIncludes adds the files that every submission is built with.
func (e *exporter) addIncludes() error {
	for lang, fsys := range e.problem.Overlays {
		if err := e.addFolder(fsys, ".", "include/"+cmp.Or(map[string]string{"": "default", "python": "python3"}[lang], lang)); err != nil {
			return err
		}
	}
	return e.addDriverIncludes()
}

// scoringKeys returns the keys that say how a group is scored.
func (e *exporter) scoringKeys(g testGroup, dirs map[string]string) (yamlMap, error) {
	if g.Name == problem.SampleGroup && g.Points > 0 {
		return nil, conflictf("the samples are worth %v points, and in a 2025-09 package they score nothing; use the problem where it is", g.Points)
	}
	if !e.problem.Scored() || g.Name == problem.SampleGroup {
		return yamlMap{}, nil
	}
	if g.Points != math.Trunc(g.Points) {
		return nil, conflictf("group %q has %v points, and ICPC allows only whole numbers; scale the points, or use --format judge", g.Name, g.Points)
	}
	k := yamlMap{"max_score": int64(g.Points), "score_aggregation": "pass-fail"}
	if requires := renameGroups(g.Requires, dirs); requires != nil {
		k["require_pass"] = requires
	}
	switch scores := e.givesScores(); {
	case g.Points == 0:
	case e.isRequired(g.Name) && scores:
		e.warn("group %q is required by another, so ICPC scores it all or nothing, even if the checker gives partial scores", g.Name)
	case g.ScorePerTest:
		k["score_aggregation"] = "sum"
	case scores:
		k["score_aggregation"] = "min"
	}
	return k, nil
}
