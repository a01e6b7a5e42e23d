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
)

// A judgePlan is a plan in judge's own format.
type judgePlan struct {
	*plan
	config problem.Config
	placed map[string]string // a program's path in the problem, and in the export
}

func (x *plan) judge() (err error) {
	p := x.p
	j := &judgePlan{plan: x, placed: map[string]string{}, config: problem.Config{
		Title: p.Title, Aliases: p.Aliases, Source: p.Source, Languages: map[string]problem.AllowanceConfig{},
		TimeLimit: exactTime(p.Limits.Time), MemoryLimit: exactSize(p.Limits.Memory), OutputLimit: exactSize(p.Limits.Output),
	}}
	for lang, a := range p.Allowances {
		j.config.Languages[lang] = problem.AllowanceConfig{TimeFactor: optional(a.Factor), TimeExtra: exactTime(a.Extra)}
		if a.MemoryFactor > 1 || a.MemoryExtra > 0 {
			x.warn("left out the languages' memory allowances, so all have the same memory limit")
		}
	}
	if len(p.Overlays) > 0 {
		return refuse("judge's format cannot add the files of include/ to submissions; use --format icpc")
	}
	for _, t := range p.Tests {
		if len(t.Rules.ProgramArgs) > 0 || t.Rules.Files != nil {
			return refuse("test %q gives the submission arguments or files, which judge's format cannot; use --format icpc", t.Name)
		}
	}
	if p.Checker.AnswersMayFail {
		x.warn("an ICPC checker need not accept the answer files as outputs, but `judge verify` will now expect that")
	}
	for _, step := range []func() error{j.solutions, j.programs, j.checker, j.groups, j.statements} {
		if err := step(); err != nil {
			return err
		}
	}
	x.files[problem.ConfigFile], err = j.config.Marshal()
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

// program adds a program once, and returns its name for problem.toml, or nil for no program.
func (j *judgePlan) program(spec *program.Spec, stem string) (*string, error) {
	switch {
	case spec == nil:
		return nil, nil
	case spec.Builtin != "":
		return new("builtin:" + spec.Builtin), nil
	case j.placed[spec.Path] == "":
		b, err := j.open(*spec)
		if err != nil {
			return nil, err
		}
		j.placed[spec.Path] = j.put(b, stem)
	}
	return new(j.placed[spec.Path]), nil
}

func (j *judgePlan) solutions() error {
	for _, s := range j.p.Solutions {
		b, err := j.open(s.Program)
		if err != nil {
			j.warn("left out a solution: %v", err)
			continue
		}
		name := plain(b.name, false)
		if len(s.Expect) == 0 || len(s.Expect) > 1 && slices.Contains(s.Expect, "AC") {
			j.warn("%s has no one verdict, so it is now %s, which verify does not run", s.Program.Name, j.put(b, "unsorted/"+name))
			continue
		}
		verdict := slices.Concat(s.Required, s.Expect)[0]
		if len(s.Expect) == 1 {
			verdict = s.Expect[0]
		}
		prefix := strings.ToLower(verdict) + "_"
		j.placed[s.Program.Path] = j.put(b, "solutions/"+prefix+strings.TrimPrefix(name, prefix))
		if len(s.Expect) > 1 {
			j.warn("%s may get %s, but its new name %s allows only one", s.Program.Name, strings.Join(s.Expect, " or "), j.placed[s.Program.Path])
		}
		if s.Score != nil {
			j.warn("left out the score that %s must get; --format icpc keeps it", s.Program.Name)
		}
		if verdict != "AC" && len(s.Permitted) > 0 && len(icpcVerdicts(s.Permitted)) < len(everyICPCVerdict) {
			j.warn("left out the verdicts that solutions are permitted on single tests, so verify holds each only to its name; --format icpc keeps them")
		}
	}
	return nil
}

func (j *judgePlan) programs() (err error) {
	if j.config.Reference, err = j.program(j.p.Reference, "reference"); err != nil {
		return err
	}
	if j.config.Brute, err = j.program(j.p.Brute, "brute"); err != nil {
		return err
	}
	if j.p.ValidatorProtocol == problem.ICPC && len(j.p.Validators) > 0 {
		j.warn("a validator's exit code 0 now makes an input valid, as 42 does")
	}
	for _, t := range j.p.Tests {
		if slices.ContainsFunc(t.Rules.ValidatorArgs, func(args []string) bool { return !slices.Equal(args, j.p.Group(t.Group).ValidatorArgs) }) {
			j.warn("left out the validators, because test %q has its own arguments for them; --format icpc keeps those", t.Name)
			return nil
		}
	}
	switch validators := j.p.Validators; len(validators) {
	case 0:
		return nil
	case 1:
		j.config.Validator, err = j.program(&validators[0], "validate")
		return err
	}
	// The format has room for one, which runs them all.
	a := &adapter{dir: j.names.claim("validate")}
	for _, spec := range j.p.Validators {
		b, err := j.open(spec)
		if err == nil {
			err = j.wrap(a, b, step{Role: "validator"})
		}
		if err != nil {
			return err
		}
	}
	j.config.Validator = &a.dir
	return j.finish(a)
}

func (j *judgePlan) checker() error {
	first, tools := j.p.Tests[0], j.tools()
	scores := slices.ContainsFunc(tools, j.mayScore)
	for _, t := range j.p.Tests {
		sameCall := len(tools) == 0 || slices.Equal(t.Rules.Args, first.Rules.Args) && (!scores || t.Rules.MaxScore == first.Rules.MaxScore)
		if !sameCall || !reflect.DeepEqual(j.comparison(t), j.comparison(first)) {
			return refuse("tests %q and %q are checked with different arguments or full scores, which judge's format cannot say; "+
				"use --format icpc, or use the problem where it is", first.Name, t.Name)
		}
	}
	c := j.comparison(first)
	tolerant := c != nil && c.Kind == checker.Floats
	muted := scores && tools[0].MaxScore == problem.Unscored && first.Rules.MaxScore == 0
	if len(j.p.Checker.Tools) > 1 || muted || c != nil && (c.SameSpace || j.p.Checker.Extra != nil) ||
		tolerant && (c.AbsTolerance != c.RelTolerance || c.AbsTolerance >= 1) {
		tool := problem.ToolConfig{Kind: string(problem.ICPC), Program: j.names.claim("check"), Args: j.adapterArgs(first, true)}
		if j.p.Interactor != nil {
			j.config.Interactor = &tool
		} else {
			j.config.Checker.ToolConfig = tool
		}
		return j.outputValidator(tool.Program)
	}
	if c != nil {
		j.config.Checker.Kind, j.config.Checker.IgnoreCase = string(cmp.Or(c.Kind, checker.Tokens)), c.IgnoreCase
		if tolerant {
			j.config.Checker.Tolerance = &c.AbsTolerance
		}
	}
	for i, tool := range tools {
		table, name := &j.config.Checker.ToolConfig, "check"
		if i == 0 && j.p.Interactor != nil {
			j.config.Interactor = new(problem.ToolConfig)
			table, name = j.config.Interactor, "interact"
		}
		file, err := j.program(&tool.Program, name)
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

// groups declares every group, which fixes their order, and places the tests. These
// are all stored, so the generators stay only for the search for counterexamples.
func (j *judgePlan) groups() error {
	to, taken := map[string]string{problem.SampleGroup: problem.SampleGroup}, names{problem.SampleGroup: true}
	batches := j.batches(problem.SampleGroup, "")
	for _, b := range batches {
		if b.Name != "" && b.Name != problem.SampleGroup {
			to[b.Name] = taken.claim(plain(strings.TrimPrefix(b.Name, "secret/"), false))
		}
	}
	for _, b := range batches {
		j.place(b, path.Join("tests", to[b.Name]), false, problem.CompareNames)
		g := problem.GroupConfig{Name: to[b.Name], Points: b.Points, Requires: renamed(b.Requires, to), Hidden: b.Hidden, ValidatorArgs: b.ValidatorArgs}
		if b.Each {
			g.Scoring = "each"
		}
		switch bare := reflect.DeepEqual(g, problem.GroupConfig{Name: g.Name}); {
		case b.Name == "" && !bare:
			return refuse("the tests outside a group have points or arguments, which judge's format cannot say; use --format icpc")
		case !bare || b.Name != "" && b.Name != problem.SampleGroup:
			j.config.Groups = append(j.config.Groups, g)
		}
	}
	taken = names{}
	for _, g := range j.p.Generators {
		if g.FixedSeedsOnly || g.MaxSeed > 0 {
			j.warn("left out the generators that may not take every seed; their tests are in")
			continue
		}
		name, err := j.program(&g.Program, "generators/"+plain(stem(g.Program.Path), false))
		if err != nil {
			return err
		}
		j.config.Generators = append(j.config.Generators, problem.GeneratorConfig{
			Name: path.Base(taken.claim(to[g.Group] + "/" + plain(g.Name, false))), Program: *name, Args: new(append([]string{}, g.Args...)), Group: to[g.Group],
		})
	}
	return nil
}

func (j *judgePlan) statements() error {
	for _, lang := range slices.Sorted(maps.Keys(j.p.Statements)) {
		f, name := j.p.Statements[lang], "statement"
		if lang != "en" {
			name += "." + plain(lang, true)
		}
		if err := j.statement(f, name+path.Ext(f.Path)); err != nil {
			return err
		}
	}
	return nil
}
