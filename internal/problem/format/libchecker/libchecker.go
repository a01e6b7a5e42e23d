// Package libchecker reads a problem of Library Checker
// (github.com/yosupo06/library-checker-problems).
//
// Such a problem stores almost no tests. Its info.toml lists generators and the
// constants of a params.h that is not stored either, and its hash.json gives the
// checksum of each input and answer.
package libchecker

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/program"
)

const (
	infoFile      = "info.toml"
	referenceFile = "sol/correct.cpp"
	graderFile    = "grader/grader.cpp"

	// info.toml has no key for these.
	memoryLimit = units.GiB
	outputLimit = 256 * units.MiB

	maxSeconds = 24 * 60 * 60
)

type info struct {
	Title     string
	TimeLimit float64
	Checker   string
	Verifier  string
	Tests     []testSeries
	Solutions []solution
	Params    map[string]any
}

type solution struct {
	Name     string
	Expect   string
	AllowWA  bool `toml:"allow_wa"`
	AllowTLE bool `toml:"allow_tle"`
	AllowRE  bool `toml:"allow_re"`
	Function bool
}

type reader struct {
	*common.Reader
	info
	sources fs.FS // FS with params.h
	headers []fs.FS
}

// Is reports whether a folder with these entries is a Library Checker problem.
func Is(names []string) bool { return slices.Contains(names, infoFile) }

// Read reads a Library Checker problem.
func Read(base *common.Reader) error {
	r := &reader{Reader: base, headers: base.Problem.SharedHeaders(base.Dir, "common", 2)}
	return r.Wrap(infoFile, common.Steps(r.readInfo, r.programs, r.tests, r.solutions, r.grader))
}

func (r *reader) readInfo() error {
	text, err := r.ReadText(infoFile)
	if err != nil {
		return err
	}
	meta, err := toml.Decode(string(text), &r.info)
	if failure, ok := errors.AsType[toml.ParseError](err); ok || len(bytes.TrimSpace(text)) == 0 {
		return common.SyntaxError(text, failure.Position.Line, err)
	} else if err != nil {
		return err
	}
	for _, key := range meta.Undecoded() {
		if key[0] != "params" && !slices.Contains([]string{"forum", "solutions.wrong"}, key.String()) {
			r.Warn("%s: the key %s is not known, and has no effect", infoFile, key)
		}
	}
	if ok := r.TimeLimit >= 0.001 && r.TimeLimit <= maxSeconds; !ok {
		return fmt.Errorf("timelimit must be a number of seconds from 0.001 to %d, such as 2.0", maxSeconds)
	}
	r.Problem.Title, r.Problem.Source = r.Title, "Library Checker"
	r.Problem.Limits = problem.Limits{Time: time.Duration(r.TimeLimit*float64(time.Second) + 0.5), Memory: memoryLimit, Output: outputLimit}
	r.statements()
	if r.headers == nil {
		r.Warn("there is no common/testlib.h two folders above the problem; open it in a clone of its repository, or give --include DIR")
	}
	header, err := paramsHeader(r.Params)
	r.sources = paramsFS{r.FS, header}
	return err
}

func (r *reader) program(role, name string) (program.Spec, error) {
	name = path.Clean(name)
	if err := r.CheckFile(name); err != nil {
		return program.Spec{}, fmt.Errorf("cannot use the %s: %w", role, err)
	}
	spec := program.Spec{Name: name, FS: r.sources, Path: name}
	if path.Ext(name) == ".cpp" {
		spec.Include, spec.Flags = r.headers, []string{"-std=c++17", "-UONLINE_JUDGE"}
	}
	return spec, nil
}

func (r *reader) programs() error {
	reference, err := r.program("reference", referenceFile)
	if err != nil {
		return err
	}
	checker, err := r.program("checker", cmp.Or(r.Checker, "checker.cpp"))
	if err != nil {
		return err
	}
	verifier, err := r.program("verifier", cmp.Or(r.Verifier, "verifier.cpp"))
	r.Problem.Reference, r.Problem.Validators = &reference, []program.Spec{verifier}
	r.Problem.Checker.Tools = []problem.Tool{{Protocol: problem.Testlib, Program: checker}}
	return err
}

// verdicts translates the values of expect. Library Checker has no MLE: a program
// that runs out of memory has crashed.
var verdicts = map[string][]string{"AC": {"AC"}, "WA": {"WA"}, "TLE": {"TLE"}, "RE": {"RE", "MLE"}}

func (r *reader) solutions() error {
	for _, s := range r.Solutions {
		spec, err := r.program("solution", "sol/"+s.Name)
		if err == nil && s.Function {
			err = r.checkGrader()
		}
		required, known := verdicts[s.Expect]
		if err == nil && !known && s.Expect != "" {
			err = fmt.Errorf("expect = %q is none of WA, TLE and RE", s.Expect)
		}
		if err != nil {
			r.Warn("skipped sol/%s: %v", s.Name, err) // judging needs no example solution
			continue
		}
		var permitted []string
		allowed := map[string]bool{"AC": true, "WA": s.AllowWA, "TLE": s.AllowTLE, "RE": s.AllowRE}
		for _, v := range []string{"AC", "WA", "TLE", "RE"} {
			if allowed[v] || v == s.Expect {
				permitted = append(permitted, verdicts[v]...)
			}
		}
		expect := permitted
		if known && s.Expect != "AC" {
			expect = permitted[1:]
		}
		r.Problem.Solutions = append(r.Problem.Solutions, problem.Solution{Program: spec, Expect: expect, Permitted: permitted, Required: required})
	}
	return nil
}

func (r *reader) checkGrader() error {
	if err := r.CheckFile(graderFile); err != nil {
		return fmt.Errorf("it is a function, and needs a grader: %w", err)
	}
	return nil
}

// grader makes the grader, if there is one, the driver of programs that have no main function.
func (r *reader) grader() error {
	if dir := path.Dir(graderFile); r.checkGrader() == nil {
		r.Problem.SetDrivers(program.Drivers{
			Optional: true, ByLanguage: map[string]program.Spec{"cpp": {Name: dir, FS: r.sources, Path: dir, Include: r.headers}},
		})
	}
	return nil
}
