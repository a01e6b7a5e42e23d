package export

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/spec/generate"
)

// A judgeExporter lays a problem out in judge's own format.
type judgeExporter struct {
	*exporter
	config problem.Config
	added  map[string]string // from a program's path in the problem to that in the export
}

func (e *exporter) layOutJudge() (err error) {
	if err := e.checkGrading(); err != nil {
		return err
	}
	p := e.problem
	j := &judgeExporter{exporter: e, added: map[string]string{}, config: problem.Config{
		Title: p.Title, Aliases: p.Aliases, Source: p.Source, Languages: map[string]problem.AllowanceConfig{},
		TimeLimit: exactTime(p.Limits.Time), MemoryLimit: exactSize(p.Limits.Memory), OutputLimit: exactSize(p.Limits.Output),
		InputFile: p.IO.Input, OutputFile: p.IO.Output,
	}}
	if p.MultiPass() {
		j.config.Passes = &p.Passes
	}
	for lang, a := range p.Allowances {
		j.config.Languages[lang] = problem.AllowanceConfig{TimeFactor: optional(a.Factor), TimeExtra: exactTime(a.Extra)}
		if a.MemoryFactor > 1 || a.MemoryExtra > 0 {
			e.warn("left out the languages' memory allowances, so all have the same memory limit")
		}
	}
	if p.BuildLimits != (program.BuildLimits{}) || p.ToolLimits != (problem.Limits{}) {
		e.warn("left out the limits on code, compilation and validation; --format icpc keeps them")
	}
	if len(p.Overlays) > 0 {
		return conflictf("judge's format cannot add the files of include/ to submissions; use --format icpc")
	}
	for _, t := range p.Tests {
		if len(t.Rules.ProgramArgs) > 0 || t.Rules.Files != nil {
			return conflictf("test %q gives the submission arguments or files, which judge's format cannot; use --format icpc", t.Name)
		}
	}
	if p.Checker.AnswersMayFail {
		e.warn("an ICPC checker need not accept the answer files as outputs, but `judge verify` will now expect that")
	}
	for _, step := range []func() error{j.addDrivers, j.addSolutions, j.addPrograms, j.addJudgeChecker, j.addGroups, j.addStatements} {
		if err := step(); err != nil {
			return err
		}
	}
	e.files[problem.ConfigFile], err = j.config.Marshal()
	return err
}

func exactTime(d time.Duration) *problem.Amount { return new(problem.Amount(d.String())) }

func exactSize(n int64) *problem.Amount {
	if n%units.MiB == 0 {
		return new(problem.Amount(fmt.Sprint(n/units.MiB, "MiB")))
	}
	return new(problem.Amount(fmt.Sprint(n, "B")))
}

// optional leaves out a key whose value is 0.
func optional(v float64) *float64 {
	if v == 0 {
		return nil
	}
	return &v
}

// addOnce adds a program once, and returns its name for problem.toml, or nil for no program.
func (j *judgeExporter) addOnce(spec *program.Spec, stem string) (*string, error) {
	switch {
	case spec == nil:
		return nil, nil
	case spec.Builtin != "":
		return new("builtin:" + spec.Builtin), nil
	case j.added[spec.Path] == "":
		b, err := j.readProgram(*spec)
		if err != nil {
			return nil, err
		}
		j.added[spec.Path] = j.addProgram(b, stem)
	}
	return new(j.added[spec.Path]), nil
}

func (j *judgeExporter) addSolutions() error {
	for _, s := range j.problem.Solutions {
		if j.isWholeProgram(s) {
			j.warn("left out %s: its language has no driver", s.Program.Name)
			continue
		}
		b, err := j.readProgram(s.Program)
		if err != nil {
			j.warn("left out a solution: %v", err)
			continue
		}
		name := safeName(b.name, false)
		if len(s.Expect) == 0 || len(s.Expect) > 1 && slices.Contains(s.Expect, "AC") {
			j.warn("%s has no single verdict, so it is now %s, which verify does not run", s.Program.Name, j.addProgram(b, "unsorted/"+name))
			continue
		}
		verdict := slices.Concat(s.Required, s.Expect)[0]
		anyFailure := len(icpcVerdicts(s.Expect)) == len(allICPCVerdicts)-1 && len(icpcVerdicts(s.Required)) != 1
		if len(s.Expect) == 1 {
			verdict = s.Expect[0]
		} else if anyFailure {
			verdict = "bad"
		}
		prefix := strings.ToLower(verdict) + "_"
		j.added[s.Program.Path] = j.addProgram(b, "solutions/"+prefix+strings.TrimPrefix(name, prefix))
		if len(s.Expect) > 1 && !anyFailure {
			j.warn("%s may get %s, but its new name %s allows only one", s.Program.Name, strings.Join(s.Expect, " or "), j.added[s.Program.Path])
		}
		if s.Score != nil {
			j.warn("left out the score that %s must get; --format icpc keeps it", s.Program.Name)
		}
		if verdict != "AC" && len(s.Permitted) > 0 && len(icpcVerdicts(s.Permitted)) < len(allICPCVerdicts) {
			j.warn("left out the verdicts that solutions are permitted on single tests, so verify holds each only to its name; --format icpc keeps them")
		}
	}
	return nil
}

func (j *judgeExporter) addPrograms() (err error) {
	if j.problem.InputSpec != nil {
		j.config.Spec, j.files[problem.DefaultSpec] = new(problem.DefaultSpec), j.problem.SpecFile.Text
	}
	if j.config.Reference, err = j.addOnce(j.problem.Reference, "reference"); err != nil {
		return err
	}
	if j.config.Brute, err = j.addOnce(j.problem.Brute, "brute"); err != nil {
		return err
	}
	for _, t := range j.problem.Tests {
		if j.hasOwnValidatorArgs(t) {
			j.warn("left out the validators, because test %q has its own arguments for them; --format icpc keeps those", t.Name)
			return nil
		}
	}
	for _, spec := range j.problem.Validators {
		if prog, err := j.suite.Builder.Open(spec); err == nil && hasData(prog) {
			j.warn("the validator %s no longer finds the other files of its folder in its working folder; --format icpc keeps that", spec.Name)
		}
	}
	switch validators := j.problem.Validators; len(validators) {
	case 0:
		return nil
	case 1:
		if j.problem.ValidatorProtocol == problem.ICPC {
			j.warn("a validator's exit code 0 now makes an input valid, as 42 does")
		}
		j.config.Validator, err = j.addOnce(&validators[0], "validate")
		return err
	}
	// The format allows one validator, so an adapter runs them all.
	var programs []adapterProgram
	for _, spec := range j.problem.Validators {
		programs = append(programs, adapterProgram{spec: spec, Role: "validator", Protocol: j.problem.ValidatorProtocol})
	}
	j.config.Validator = new(j.names.unique("validate"))
	return j.addAdapter(*j.config.Validator, programs)
}

// hasData reports whether a package's program comes with files other than its sources and scripts.
func hasData(prog *program.Program) bool {
	data := prog.Data()
	delete(data, "build")
	delete(data, "run")
	return len(data) > 0
}

// losesData reports whether a tool would be built without its data, which judge's format
// keeps only for a folder with a run script.
func (j *judgeExporter) losesData(tool problem.Tool) bool {
	prog, err := j.suite.Builder.Open(tool.Program)
	return err == nil && hasData(prog) && !prog.Sources().Script
}

func (j *judgeExporter) addJudgeChecker() error {
	first, tools := j.problem.Tests[0], j.tools()
	scores := j.givesScores()
	for _, t := range j.problem.Tests {
		sameCall := len(tools) == 0 || slices.Equal(t.Rules.Args, first.Rules.Args) && (!scores || t.Rules.MaxScore == first.Rules.MaxScore)
		if !sameCall || !reflect.DeepEqual(j.comparison(t), j.comparison(first)) {
			return conflictf("tests %q and %q are checked with different arguments or full scores, which judge's format cannot say; "+
				"use --format icpc, or use the problem where it is", first.Name, t.Name)
		}
	}
	c := j.comparison(first)
	tolerant := c != nil && c.Kind == checker.Floats
	ignoresScore := scores && tools[0].MaxScore == problem.Unscored && first.Rules.MaxScore == 0
	// An adapter does what problem.toml has no keys for.
	if len(j.problem.Checker.Tools) > 1 || ignoresScore || j.passesByLog() || slices.ContainsFunc(tools, j.losesData) ||
		c != nil && (c.SameSpace || j.problem.Checker.Extra != nil) || tolerant && (c.AbsTolerance != c.RelTolerance || c.AbsTolerance >= 1) {
		tool := problem.ToolConfig{Kind: string(problem.ICPC), Program: j.names.unique("check"), Args: j.adapterArgs(first, scoreMultiplier)}
		if j.problem.Interactor != nil {
			j.config.Interactor = &tool
		} else {
			j.config.Checker.ToolConfig = tool
		}
		return j.addOutputValidator(tool.Program)
	}
	if c != nil {
		j.config.Checker.Kind, j.config.Checker.IgnoreCase = string(cmp.Or(c.Kind, checker.Tokens)), c.IgnoreCase
		if tolerant {
			j.config.Checker.Tolerance = &c.AbsTolerance
		}
	}
	for i, tool := range tools {
		table, name := &j.config.Checker.ToolConfig, "check"
		if i == 0 && j.problem.Interactor != nil {
			j.config.Interactor = new(problem.ToolConfig)
			table, name = j.config.Interactor, "interact"
		}
		file, err := j.addOnce(&tool.Program, name)
		if err != nil {
			return err
		}
		*table = problem.ToolConfig{
			Kind: string(tool.Protocol), Program: *file,
			Args: slices.Concat(tool.Args, first.Rules.Args), MaxScore: optional(cmp.Or(first.Rules.MaxScore, max(tool.MaxScore, 0))),
		}
	}
	return nil
}

// addGroups declares every group, which sets their order, and names the tests. These
// are all stored, so the generators get a count of 0 and serve only `judge stress`.
func (j *judgeExporter) addGroups() error {
	newNames, taken := map[string]string{problem.SampleGroup: problem.SampleGroup}, nameSet{problem.SampleGroup: true}
	groups := j.testGroups(problem.SampleGroup, "")
	for _, g := range groups {
		if g.Name != "" && g.Name != problem.SampleGroup {
			newNames[g.Name] = taken.unique(safeName(strings.TrimPrefix(g.Name, "secret/"), false))
		}
	}
	for _, g := range groups {
		j.nameTests(g, path.Join("tests", newNames[g.Name]), false, problem.CompareNames)
		c := problem.GroupConfig{
			Name: newNames[g.Name], Points: g.Points, Requires: renameGroups(g.Requires, newNames), Hidden: g.Hidden,
			Includes: renameGroups(g.Includes, newNames), ValidatorArgs: g.ValidatorArgs, Constraints: g.Constraints,
		}
		if g.ScorePerTest {
			c.Scoring = "each"
		}
		switch bare := reflect.DeepEqual(c, problem.GroupConfig{Name: c.Name}); {
		case g.Name == "" && !bare:
			return conflictf("the tests outside a group have points or arguments, which judge's format cannot say; use --format icpc")
		case !bare || g.Name != "" && g.Name != problem.SampleGroup:
			j.config.Groups = append(j.config.Groups, c)
		}
	}
	j.planJudgeCases(newNames)
	taken = nameSet{}
	for _, g := range j.problem.Generators {
		if g.FixedSeedsOnly || g.MaxSeed > 0 {
			j.warn("left out the generators that may not take every seed; their tests are in")
			continue
		}
		c := problem.GeneratorConfig{Name: path.Base(taken.unique(newNames[g.Group] + "/" + safeName(g.Name, false))), Group: newNames[g.Group]}
		if g.Spec == nil {
			name, err := j.addOnce(&g.Program, "generators/"+safeName(stem(g.Program.Path), false))
			if err != nil {
				return err
			}
			c.Program, c.Args = *name, new(append([]string{}, g.Args...))
		} else if g.Size != generate.Mixed {
			c.Size = g.Size.String()
		}
		j.config.Generators = append(j.config.Generators, c)
	}
	return nil
}

func (j *judgeExporter) addStatements() error {
	for _, lang := range slices.Sorted(maps.Keys(j.problem.Statements)) {
		f, name := j.problem.Statements[lang], "statement"
		if lang != "en" {
			name += "." + safeName(lang, true)
		}
		if err := j.addStatement(f, name+path.Ext(f.Path)); err != nil {
			return err
		}
	}
	return nil
}
