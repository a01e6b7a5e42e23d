package export

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// config is problem.toml.
type config struct {
	Title      string                     `toml:"title"`
	Aliases    []string                   `toml:"aliases,omitempty"`
	Source     string                     `toml:"source,omitempty"`
	Time       string                     `toml:"time_limit"`
	Memory     string                     `toml:"memory_limit"`
	Output     string                     `toml:"output_limit"`
	Reference  string                     `toml:"reference,omitempty"`
	Brute      string                     `toml:"brute,omitempty"`
	Validator  string                     `toml:"validator,omitempty"`
	Checker    *toolConfig                `toml:"checker"`
	Interactor *toolConfig                `toml:"interactor"`
	Languages  map[string]allowanceConfig `toml:"language,omitempty"`
	Groups     []groupConfig              `toml:"group,omitempty"`
	Generators []generatorConfig          `toml:"generator,omitempty"`
}

type toolConfig struct {
	Kind       string   `toml:"kind"`
	IgnoreCase bool     `toml:"ignore_case,omitempty"`
	Tolerance  *float64 `toml:"tolerance"`
	Program    string   `toml:"program,omitempty"`
	Args       []string `toml:"args,omitempty"`
	MaxScore   float64  `toml:"max_score,omitzero"`
}

type allowanceConfig struct {
	Factor float64 `toml:"time_factor,omitzero"`
	Extra  string  `toml:"time_extra"`
}

type groupConfig struct {
	Name          string   `toml:"name"`
	Points        float64  `toml:"points,omitzero"`
	Scoring       string   `toml:"scoring,omitempty"`
	Requires      []string `toml:"requires,omitempty"`
	Hidden        bool     `toml:"hidden,omitempty"`
	ValidatorArgs []string `toml:"validator_args,omitempty"`
}

type generatorConfig struct {
	Name    string   `toml:"name"`
	Program string   `toml:"program"`
	Args    []string `toml:"args"`
	Count   int      `toml:"count"`
	Group   string   `toml:"group,omitempty"`
}

// A judgePlan is a plan in judge's own format.
type judgePlan struct {
	*plan
	config
	placed map[string]string // a program's path in the problem, and in the export
}

func (x *plan) judge() error {
	p := x.p
	j := &judgePlan{plan: x, placed: map[string]string{}, config: config{
		Title: p.Title, Aliases: p.Aliases, Source: p.Source, Languages: map[string]allowanceConfig{},
		Time: p.Limits.Time.String(), Memory: exactSize(p.Limits.Memory), Output: exactSize(p.Limits.Output),
	}}
	for lang, a := range p.Allowances {
		j.Languages[lang] = allowanceConfig{a.Factor, a.Extra.String()}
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
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err := encoder.Encode(j.config)
	x.files[problem.ConfigFile] = text.Bytes()
	return err
}

func exactSize(n int64) string {
	if n%units.MiB == 0 {
		return strconv.FormatInt(n/units.MiB, 10) + "MiB"
	}
	return strconv.FormatInt(n, 10) + "B"
}

// program adds a program once, and returns its name for problem.toml.
func (j *judgePlan) program(spec *program.Spec, stem string) (string, error) {
	switch {
	case spec == nil:
		return "", nil
	case spec.Builtin != "":
		return "builtin:" + spec.Builtin, nil
	case j.placed[spec.Path] == "":
		b, err := j.open(*spec)
		if err != nil {
			return "", err
		}
		j.placed[spec.Path] = j.put(b, stem)
	}
	return j.placed[spec.Path], nil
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
	if j.Reference, err = j.program(j.p.Reference, "reference"); err != nil {
		return err
	}
	if j.Brute, err = j.program(j.p.Brute, "brute"); err != nil {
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
		j.Validator, err = j.program(&validators[0], "validate")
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
	j.Validator = a.dir
	return j.finish(a)
}

func (j *judgePlan) checker() (err error) {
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
		tool := &toolConfig{Kind: string(problem.ICPC), Program: j.names.claim("check"), Args: j.adapterArgs(first, true)}
		if j.Checker = tool; j.p.Interactor != nil {
			j.Checker, j.Interactor = nil, tool
		}
		return j.outputValidator(tool.Program)
	}
	if c != nil {
		j.Checker = &toolConfig{Kind: string(cmp.Or(c.Kind, checker.Tokens)), IgnoreCase: c.IgnoreCase}
		if tolerant {
			j.Checker.Tolerance = &c.AbsTolerance
		}
	}
	for i, tool := range tools {
		slot, name := &j.Checker, "check"
		if i == 0 && j.p.Interactor != nil {
			slot, name = &j.Interactor, "interact"
		}
		if name, err = j.program(&tool.Program, name); err != nil {
			return err
		}
		*slot = &toolConfig{
			Kind: string(tool.Protocol), Program: name,
			Args: slices.Concat(tool.Args, first.Rules.Args), MaxScore: cmp.Or(first.Rules.MaxScore, max(tool.MaxScore, 0)),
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
		g := groupConfig{Name: to[b.Name], Points: b.Points, Requires: renamed(b.Requires, to), Hidden: b.Hidden, ValidatorArgs: b.ValidatorArgs}
		if b.Each {
			g.Scoring = "each"
		}
		switch bare := reflect.DeepEqual(g, groupConfig{Name: g.Name}); {
		case b.Name == "" && !bare:
			return refuse("the tests outside a group have points or arguments, which judge's format cannot say; use --format icpc")
		case !bare || b.Name != "" && b.Name != problem.SampleGroup:
			j.Groups = append(j.Groups, g)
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
		j.Generators = append(j.Generators, generatorConfig{
			Name: path.Base(taken.claim(to[g.Group] + "/" + plain(g.Name, false))), Program: name, Args: append([]string{}, g.Args...), Group: to[g.Group],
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
