package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/spec/generate"
)

// NoChecker ends a warning that no longer holds once that flag is given.
const NoChecker = "; --checker PROGRAM can judge outputs"

// Overrides fill in or replace parts of a problem for one command. Each is a flag of
// that name, and the zero value changes nothing.
type Overrides struct {
	Brute, Gen, Validator, Checker string // the paths of programs
	Spec                           string `json:",omitempty"` // the path of a spec

	Tolerance  *float64
	IgnoreCase *bool
}

// A programFlag is one of the Overrides that name a program.
type programFlag struct {
	name, path string
	set        func(*Problem, program.Spec) error
}

// programFlags returns those that were given.
func (o Overrides) programFlags() []programFlag {
	return slices.DeleteFunc([]programFlag{
		{"--brute", o.Brute, (*Problem).setBrute},
		{"--gen", o.Gen, (*Problem).setGenerator},
		{"--validator", o.Validator, (*Problem).setValidator},
		{"--checker", o.Checker, (*Problem).setChecker},
	}, func(f programFlag) bool { return f.path == "" })
}

// Programs returns the paths of the programs that o names.
func (o Overrides) Programs() (paths []string) {
	for _, f := range o.programFlags() {
		paths = append(paths, f.path)
	}
	return paths
}

// Files returns the paths of the programs and the spec that o names.
func (o Overrides) Files() []string {
	if o.Spec == "" {
		return o.Programs()
	}
	return append(o.Programs(), o.Spec)
}

// Flag returns one of the flags that o stands for, or "".
func (o Overrides) Flag() string {
	if o.Spec != "" {
		return "--spec"
	}
	if flags := o.programFlags(); len(flags) > 0 {
		return flags[0].name
	}
	return o.comparisonFlag()
}

func (o Overrides) comparisonFlag() string {
	switch {
	case o.Tolerance != nil:
		return "--tolerance"
	case o.IgnoreCase != nil:
		return "--ignore-case"
	}
	return ""
}

// Override applies o. After an error the problem must not be used.
func (p *Problem) Override(o Overrides) error {
	headers := p.headers()
	return p.OverrideWith(o, o.Spec, func(path string) (program.Spec, error) {
		spec, err := program.FromPath(path)
		if err == nil {
			spec.Include = findTestlib(spec, headers, p.Dir)
		}
		return spec, err
	})
}

// OverrideWith is Override on a machine where the paths mean nothing, so find gives the
// programs, and specPath is where the spec is.
func (p *Problem) OverrideWith(o Overrides, specPath string, find func(path string) (program.Spec, error)) error {
	p.Overrides, p.FlagPrograms = o, map[string]program.Spec{}
	if o.Spec != "" {
		if err := p.replaceSpec(o.Spec, specPath); err != nil {
			return err
		}
	}
	for _, f := range o.programFlags() {
		spec, err := find(f.path)
		if err == nil {
			p.FlagPrograms[f.path], err = spec, f.set(p, spec)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return p.setComparison(o)
}

// headers returns the header folders of the problem's own programs.
func (p *Problem) headers() []fs.FS {
	specs := slices.Clone(p.Validators)
	for _, g := range p.Generators {
		specs = append(specs, g.Program)
	}
	for _, t := range p.Checker.Tools {
		specs = append(specs, t.Program)
	}
	if p.Reference != nil {
		specs = append(specs, *p.Reference)
	}
	for _, spec := range specs {
		if len(spec.Include) > 0 {
			return spec.Include
		}
	}
	return nil
}

// findTestlib returns the header folders of a program that a flag names: that of a
// testlib.h near it, else the problem's own, else that of one in the working folder.
func findTestlib(spec program.Spec, own []fs.FS, problemDir string) []fs.FS {
	found := testlibFolder(os.DirFS(filepath.Dir(spec.Disk)))
	if found == nil {
		found = own
	}
	for _, dir := range []string{problemDir, "."} {
		if found == nil && dir != "" {
			found = testlibFolder(os.DirFS(dir))
		}
	}
	return found
}

func (p *Problem) setBrute(spec program.Spec) error {
	if p.ToolTakesPart() {
		return fmt.Errorf("problem %q is %s, so its %s judges, and no answers are needed; leave the flag out", p.ID, p.kindName(), p.toolRole())
	}
	spec.Drivers = p.Drivers
	p.Brute, p.TrustBrute = &spec, true
	p.Tests, p.Unanswered = append(p.Tests, p.Unanswered...), nil
	for i := range p.Tests {
		p.Tests[i].Checksums.Answer = "" // of the reference's answer, and another may be right too
	}
	return nil
}

// setGenerator leaves the generated tests as they are: each points to its own generator.
func (p *Problem) setGenerator(spec program.Spec) error {
	p.Generators = []Generator{{Name: filepath.Base(spec.Disk), Program: spec, Args: []string{SeedMark}}}
	return nil
}

// UseGivenGenerator gives a problem with no tests some from the generator of Overrides.Gen, else
// from a spec that a flag names or a plain folder holds. It reports whether it has.
func (p *Problem) UseGivenGenerator() bool {
	add := func(g *Generator, count int) {
		for seed := 1; seed <= count; seed++ {
			p.Tests = append(p.Tests, g.Test(seed))
		}
	}
	draw := func(size generate.Size, count int) {
		g := SpecGenerator(p.InputSpec, "", size)
		g.Name = size.String()
		add(g, count)
	}
	switch {
	case len(p.Tests) > 0:
		return false
	case p.Overrides.Gen != "":
		add(&p.Generators[0], 20)
	case p.InputSpec == nil || p.Overrides.Spec == "" && !p.Loose:
		return false
	case p.Brute != nil && p.Reference == nil: // it would only run out of time on the larger ones
		draw(generate.Small, 20)
	default:
		draw(generate.Small, 10)
		draw(generate.Medium, 5)
		draw(generate.Max, 5)
	}
	p.AnswersOptional = true
	return true
}

func (p *Problem) setValidator(spec program.Spec) error {
	if solver := p.Solver(); solver != nil && solver.Builtin != "" {
		// A built-in solver assumes what its own validator has checked.
		p.Validators = append(slices.Clip(p.Validators), spec)
		return nil
	}
	p.Validators, p.ValidatorProtocol = []program.Spec{spec}, Testlib
	for i := range p.Groups {
		p.Groups[i].ValidatorArgs = nil
	}
	for i := range p.Tests {
		p.Tests[i].Rules.ValidatorArgs = nil
	}
	return nil
}

func (p *Problem) setChecker(spec program.Spec) error {
	if p.Interactor != nil && p.Interactor.Protocol != Testlib {
		return fmt.Errorf("the interactor of problem %q gives the verdict itself and writes nothing for a checker; leave the flag out", p.ID)
	}
	if p.MultiPass() && p.Interactor == nil {
		return fmt.Errorf("problem %q is multi-pass, and only its own checker can write each pass's input; leave the flag out", p.ID)
	}
	p.dropCheckers()
	p.dropWarnings(NoChecker)
	p.Checker = Checker{Tools: []Tool{{Protocol: Testlib, Program: spec}}, AnswersMayFail: p.Checker.AnswersMayFail}
	return nil
}

// dropCheckers removes the checker programs, and what the tests' rules say to them.
func (p *Problem) dropCheckers() {
	p.Checker.Tools = nil
	if p.Interactor != nil { // the same rules are the interactor's
		return
	}
	if p.Grading != nil && p.Grading.ToolScores {
		p.Grading = nil
	}
	for i := range p.Tests {
		p.Tests[i].Rules.Args, p.Tests[i].Rules.MaxScore = nil, 0
	}
}

// setComparison changes the problem's comparison, and that of each test with its own.
func (p *Problem) setComparison(o Overrides) error {
	switch flag := o.comparisonFlag(); {
	case flag == "":
		return nil
	case o.Checker != "":
		return errors.New(flag + " cannot go with --checker, whose program decides alone; drop one of them")
	case p.ToolTakesPart() && !p.Checker.CompareLog:
		return fmt.Errorf("%s: problem %q is %s, and compares no output with an answer; leave the flag out", flag, p.ID, p.kindName())
	case p.Checker.AnswersMayFail && len(p.Checker.Tools) > 0:
		return fmt.Errorf("%s: the answers of problem %q are only data for its checker; leave the flag out, or give --checker", flag, p.ID)
	case len(p.Checker.Tools) > 0:
		p.warn("%s replaces the checker %s with a comparison; if a test has several right outputs, only one passes",
			flag, p.Checker.Tools[0].Program.Name)
		p.dropCheckers()
	}
	if o.Tolerance != nil && p.Checker.Special {
		p.dropWarnings(NoChecker)
	}
	p.Checker.Compare = o.Comparison(p.Checker.Compare)
	for i, t := range p.Tests {
		if t.Rules.Compare != nil {
			p.Tests[i].Rules.Compare = new(o.Comparison(*t.Rules.Compare))
		}
	}
	return nil
}

// Comparison returns c as Tolerance and IgnoreCase change it.
func (o Overrides) Comparison(c checker.Checker) checker.Checker {
	if o.Tolerance != nil {
		c.Kind, c.AbsTolerance, c.RelTolerance = checker.Floats, *o.Tolerance, *o.Tolerance
	}
	if o.IgnoreCase != nil {
		c.IgnoreCase = *o.IgnoreCase
	}
	return c
}
