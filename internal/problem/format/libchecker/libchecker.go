// Package libchecker reads a problem of Library Checker
// (github.com/yosupo06/library-checker-problems).
//
// Such a problem stores almost no tests. Its info.toml lists generators and the
// constants of a params.h that is not stored either, and its hash.json says what
// each input and answer must come to.
package libchecker

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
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
	Tests     []series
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
	info
	fsys    fs.FS
	dir     string
	sources fs.FS // fsys with params.h
	headers []fs.FS
	p       *problem.Problem
}

// Is reports whether a folder with these entries is a Library Checker problem.
func Is(names []string) bool { return slices.Contains(names, infoFile) }

// Read reads the problem in fsys, which is dir on disk.
func Read(fsys fs.FS, id, dir string) (*problem.Problem, error) {
	r := reader{fsys: fsys, dir: dir, p: &problem.Problem{ID: id}}
	r.headers = r.p.SharedHeaders(dir, "common", 2)
	for _, step := range []func() error{r.readInfo, r.programs, r.tests, r.solutions} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(cmp.Or(dir, id), infoFile), err)
		}
	}
	return r.p, nil
}

func (r *reader) warn(format string, args ...any) {
	r.p.Warnings = append(r.p.Warnings, fmt.Sprintf(format, args...))
}

func (r *reader) readInfo() error {
	text, err := problem.ReadSettings(r.fsys, infoFile)
	if err != nil {
		return err
	}
	meta, err := toml.Decode(string(textfile.Decode(text)), &r.info)
	if err != nil {
		return err
	}
	for _, key := range meta.Undecoded() {
		if key[0] != "params" && !slices.Contains([]string{"forum", "solutions.wrong"}, key.String()) {
			r.warn("%s: the key %s is not known, and has no effect", infoFile, key)
		}
	}
	if ok := r.TimeLimit >= 0.001 && r.TimeLimit <= maxSeconds; !ok {
		return fmt.Errorf("timelimit must be a number of seconds from 0.001 to %d, such as 2.0", maxSeconds)
	}
	r.p.Title, r.p.Source = r.Title, "Library Checker"
	r.p.Limits = problem.Limits{Time: time.Duration(r.TimeLimit*float64(time.Second) + 0.5), Memory: memoryLimit, Output: outputLimit}
	r.statements()
	if r.headers == nil {
		r.warn("there is no common/testlib.h two folders above the problem; open it in a clone of its repository, or give --include DIR")
	}
	header, err := paramsHeader(r.Params)
	r.sources = withParams{r.fsys, header}
	return err
}

func (r *reader) isFile(name string) error {
	if !fs.ValidPath(name) {
		return fmt.Errorf("%q is outside the problem's folder", name)
	}
	info, err := fs.Stat(r.fsys, name)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%q is not a file", name)
	}
	return err
}

func (r *reader) file(name string) *problem.File {
	return problem.FileIn(r.fsys, r.dir, name)
}

func (r *reader) program(role, name string) (program.Spec, error) {
	name = path.Clean(name)
	if err := r.isFile(name); err != nil {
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
	r.p.Reference, r.p.Validators = &reference, []program.Spec{verifier}
	r.p.Checker.Tools = []problem.Tool{{Protocol: problem.Testlib, Program: checker}}
	return err
}

// verdicts gives what each expectation covers. Library Checker knows a program
// that runs out of memory only as one that crashed.
var verdicts = map[string][]string{"AC": {"AC"}, "WA": {"WA"}, "TLE": {"TLE"}, "RE": {"RE", "MLE"}}

func (r *reader) solutions() error {
	for _, s := range r.Solutions {
		spec, err := r.program("solution", "sol/"+s.Name)
		if err == nil && s.Function {
			err = r.linkGrader(&spec)
		}
		required, known := verdicts[s.Expect]
		if err == nil && !known && s.Expect != "" {
			err = fmt.Errorf("expect = %q is none of WA, TLE and RE", s.Expect)
		}
		if err != nil {
			r.warn("skipped sol/%s: %v", s.Name, err) // judging needs no example solution
			continue
		}
		var permitted []string
		for _, v := range []struct {
			name    string
			allowed bool
		}{{"AC", true}, {"WA", s.AllowWA}, {"TLE", s.AllowTLE}, {"RE", s.AllowRE}} {
			if v.allowed || v.name == s.Expect {
				permitted = append(permitted, verdicts[v.name]...)
			}
		}
		expect := permitted
		if known && s.Expect != "AC" {
			expect = permitted[1:]
		}
		r.p.Solutions = append(r.p.Solutions, problem.Solution{Program: spec, Expect: expect, Permitted: permitted, Required: required})
	}
	return nil
}

// linkGrader gives a solution that is only a function the main that calls it.
func (r *reader) linkGrader(spec *program.Spec) error {
	if err := r.isFile(graderFile); err != nil {
		return fmt.Errorf("it is a function, and needs a grader: %w", err)
	}
	grader, err := fs.Sub(r.fsys, path.Dir(graderFile))
	spec.With, spec.Include = []string{graderFile}, append(slices.Clone(spec.Include), grader)
	return err
}
