package polygon

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// headers puts the resources' folders on the include path, as Polygon copies every
// resource beside the program that it builds.
func (r *reader) headers() error {
	names := []string{"files/testlib.h", "testlib.h"}
	for _, resource := range r.Resources {
		names = append(names, resource.Path)
	}
	var dirs []string
	for _, name := range names {
		file, err := r.lookup(name)
		if err != nil {
			return err
		}
		if file == nil {
			continue
		}
		r.hasTestlib = r.hasTestlib || path.Base(file.Path) == "testlib.h"
		if dir := path.Dir(file.Path); !slices.Contains(dirs, dir) {
			sub, _ := fs.Sub(r.FS, dir) // lookup has checked the path
			dirs, r.include = append(dirs, dir), append(r.include, sub)
		}
	}
	return nil
}

// program returns nil if the source is missing.
func (r *reader) program(s source) (*program.Spec, error) {
	file, err := r.lookup(s.Path)
	if file == nil {
		return nil, err
	}
	return &program.Spec{Name: file.Path, FS: r.FS, Path: file.Path, Include: r.include, Prefer: s.preferred()}, nil
}

func (r *reader) checker() error {
	c := r.Checker
	spec, err := r.program(c.Source)
	if err != nil {
		return err
	}
	name, isStandard := strings.CutPrefix(strings.TrimSuffix(c.Name, ".cpp"), "std::")
	compare, difference, known := standardChecker(name)
	switch {
	case isStandard && known && (spec == nil || !r.hasTestlib):
		r.Problem.Checker = problem.Checker{Compare: compare, CompareLog: r.Interactor != nil}
		if difference != "" {
			r.WarnAt(descriptorFile, "the package lacks testlib.h or the source of %s, and the comparison that stands in %s", c.Name, difference)
		}
	case c.Type != "" && c.Type != "testlib":
		return fmt.Errorf("a checker of type %.100q is not supported, only testlib", c.Type)
	case spec != nil:
		r.Problem.Checker.Tools = []problem.Tool{r.tool(spec)}
	case c.Name != "" || c.Source.Path != "":
		return fmt.Errorf("the checker %.100q is not in the package; download the package again", cmp.Or(c.Source.Path, c.Name))
	case r.Interactor == nil:
		r.WarnAt(descriptorFile, "no checker is named, so outputs are compared token by token")
	}
	return nil
}

// standardChecker returns judge's built-in equivalent of one of testlib's checkers,
// and how it differs if that could change a verdict.
func standardChecker(name string) (c checker.Checker, difference string, ok bool) {
	floats := func(abs, rel float64) checker.Checker {
		return checker.Checker{Kind: checker.Floats, AbsTolerance: abs, RelTolerance: rel}
	}
	switch name {
	case "wcmp", "ncmp", "icmp", "hcmp", "caseicmp", "casencmp", "casewcmp":
		c.Kind = checker.Tokens // testlib accepts only one spelling of an integer
	case "yesno", "nyesno":
		c.Kind, c.IgnoreCase = checker.Tokens, true
	case "lcmp":
		c.Kind, difference = checker.Lines, "also minds the spaces before and between a line's words"
	case "fcmp":
		c.Kind, difference = checker.Lines, "forgives spaces at the end of a line"
	case "rcmp4":
		c = floats(1e-4, 1e-4)
	case "rcmp6", "dcmp":
		c = floats(1e-6, 1e-6)
	case "rcmp9":
		c = floats(1e-9, 1e-9)
	case "acmp", "rcmp":
		c = floats(1.5e-6, 0)
	case "rncmp":
		c = floats(1.5e-5, 0)
	}
	return c, difference, c.Kind != ""
}

func (r *reader) tool(spec *program.Spec) problem.Tool {
	tool := problem.Tool{Protocol: problem.Testlib, Program: *spec}
	if r.Judging.Percent {
		tool.MaxScore = 100
	}
	return tool
}

func (r *reader) interactor() error {
	if r.Interactor == nil {
		return nil
	}
	spec, err := r.program(r.Interactor.Source)
	if spec == nil {
		return cmp.Or(err, fmt.Errorf("the interactor %.100q is not in the package; download the package again", r.Interactor.Source.Path))
	}
	r.Problem.Interactor = new(r.tool(spec))
	return nil
}

// optional returns a program that judging can do without, or warns and returns nil.
func (r *reader) optional(role string, s source) (*program.Spec, error) {
	spec, err := r.program(s)
	switch {
	case err != nil:
	case spec == nil:
		r.WarnAt(descriptorFile, "skipped the %s %.100q: it is not in the package", role, s.Path)
	case s.Type == "python.2" || s.Type == "python.pypy2":
		r.WarnAt(descriptorFile, "skipped the %s %.100q: Python 2 is not supported", role, s.Path)
		return nil, nil
	}
	return spec, err
}

func (r *reader) validators() error {
	for _, s := range r.Validators {
		spec, err := r.optional("validator", s)
		if err != nil {
			return err
		}
		if spec != nil {
			r.Problem.Validators = append(r.Problem.Validators, *spec)
		}
	}
	return nil
}

// verdictsByTag gives the verdicts that a solution's tag allows.
var verdictsByTag = map[string][]string{
	"main":                            {"AC"},
	"accepted":                        {"AC"},
	"wrong-answer":                    {"WA"},
	"presentation-error":              {"WA"},
	"time-limit-exceeded":             {"TLE"},
	"memory-limit-exceeded":           {"MLE"},
	"time-limit-exceeded-or-accepted": {"TLE", "AC"},
	"time-limit-exceeded-or-memory-limit-exceeded": {"TLE", "MLE"},
	"rejected": {"WA", "TLE", "MLE", "OLE", "RE"},
	"failed":   {"WA", "TLE", "MLE", "OLE", "RE"},
}

func (r *reader) solutions() error {
	for _, s := range r.Solutions {
		expect := slices.Clone(verdictsByTag[s.Tag])
		if expect == nil {
			if s.Tag != "do-not-run" {
				r.WarnAt(descriptorFile, "skipped the solution %.100q: its tag %.100q is unknown", s.Source.Path, s.Tag)
			}
			continue
		}
		spec, err := r.optional("solution", s.Source)
		if err != nil {
			return err
		}
		if spec == nil {
			continue
		}
		r.Problem.Solutions = append(r.Problem.Solutions, problem.Solution{Program: *spec, Expect: expect})
		if s.Tag == "main" && r.Problem.Reference == nil {
			r.Problem.Reference = spec
		}
	}
	return nil
}
