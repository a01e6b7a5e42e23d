package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/judge/judge/internal/base/archive"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/timelimit"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/pick"
	"github.com/judge/judge/problems"
)

// ErrSwapped is the usage error of a program given as the problem, and a problem as the program.
var ErrSwapped = Usagef("the problem comes first")

// ErrNoProgram is the usage error of a problem given as the program.
var ErrNoProgram = Usagef("missing PROGRAM")

// ErrTwoFiles is the usage error of a program given as the problem, and another file after it.
var ErrTwoFiles = Usagef("only a problem can come before the program")

// Catalog returns the problems that an id can name.
func (a *App) Catalog() catalog.Catalog {
	return catalog.Catalog{Dir: a.Problems, Builtins: problems.All()}
}

// checkProblemsFolder refuses a mistyped --problems, which would let a built-in be
// used in place of the problem that was meant.
func (a *App) checkProblemsFolder() error {
	if !a.ProblemsGiven {
		return nil
	}
	return needFolder("--problems", a.Problems)
}

func needFolder(what, dir string) error {
	info, err := os.Stat(dir)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return Usagef("%s %q: %w", what, dir, failure.Err)
	}
	if err == nil && !info.IsDir() {
		return Usagef("%s %q: not a folder", what, dir)
	}
	return usage(err)
}

// openProblem loads the problem that a PROBLEM argument names. The caller closes it.
func (a *App) openProblem(name string) (*problem.Problem, error) {
	return a.open(name, a.Overrides.Gen != "" || a.Overrides.Spec != "" || a.Overrides.Brute != "")
}

// openOrStart is openProblem for a command that can do without tests, and so without a
// problem in the working folder.
func (a *App) openOrStart(name string) (*problem.Problem, error) {
	if name == WorkingFolder {
		return a.open(name, true)
	}
	return a.openProblem(name)
}

func (a *App) open(name string, mayBeEmpty bool) (*problem.Problem, error) {
	if err := a.checkProblemsFolder(); err != nil {
		return nil, err
	}
	c := a.Catalog()
	c.Override = a.prepare
	find := c.Find
	if mayBeEmpty {
		find = c.FindOrEmpty
	}
	p, err := find(name)
	if err != nil {
		return nil, usage(err)
	}
	p.GivenTimeLimit = a.TimeLimit
	a.warnAll(p.Warnings)
	if n := len(p.Tests); n > 0 && len(p.Unanswered) > 0 {
		a.warn("there is no reference to answer a test, so only %s with a stored answer can be checked, of %d; --brute PROGRAM answers the rest",
			display.Count(n, "test"), n+len(p.Unanswered))
	}
	return p, nil
}

// prepare applies the overrides to a problem that was loaded, and deals with a fault in the
// spec of its folder. Judging a program on tests goes on without that spec.
func (a *App) prepare(p *problem.Problem) error {
	if err := p.Override(a.Overrides); err != nil {
		return err
	}
	if a.inputsOnly {
		p.ForInputs()
	}
	switch {
	case p.SkippedSpec == nil:
	case a.inputsOnly, a.needsSpec && !p.Validates():
		return p.SkippedSpec
	default:
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s is not used: %v", problem.DefaultSpec, p.SkippedSpec))
	}
	return nil
}

// openSuite returns the tests of p, with a builder whose programs cannot see them.
func (a *App) openSuite(p *problem.Problem) (*suite.Suite, error) {
	b, err := a.openBuilder(ownPaths(p)...)
	if err != nil {
		return nil, err
	}
	if p.Dir != "" || len(a.Overrides.Programs()) > 0 { // a built-in runs only the judge's own code
		a.warnIfUncontained(b.Runner)
	}
	return suite.New(p, b), nil
}

// ownPaths returns the files and folders that are a problem's, and no others of the user's.
// The working folder may be the home folder, with an interpreter or a library in it.
func ownPaths(p *problem.Problem) []string {
	const maxFiles = 200 // a folder with more tests' files is no home folder
	if !p.Loose || p.Dir != WorkingFolder {
		return []string{p.Dir}
	}
	var paths []string
	for _, t := range p.Tests {
		for _, f := range []*problem.File{t.Input, t.Answer} {
			if f != nil {
				top, _, _ := strings.Cut(f.Path, "/")
				paths = append(paths, top)
			}
		}
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > maxFiles {
		return []string{p.Dir}
	}
	return paths
}

// replaceLimits makes the options' limits the problem's own, in every language.
func (a *App) replaceLimits(p *problem.Problem) {
	if a.TimeLimit > 0 {
		p.Limits.Time, p.DerivedTimeLimit = a.TimeLimit, nil
	}
	p.Limits.Memory = cmp.Or(a.MemoryLimit, p.Limits.Memory)
	for lang, allowance := range p.Allowances {
		if a.TimeLimit > 0 {
			allowance.Factor, allowance.Extra = 1, 0
		}
		if a.MemoryLimit > 0 {
			allowance.MemoryFactor, allowance.MemoryExtra = 0, 0
		}
		p.Allowances[lang] = allowance
	}
}

// withTimeLimit returns the suite with a time limit, which it derives if neither the
// problem nor the options state one.
func (a *App) withTimeLimit(ctx context.Context, s *suite.Suite) (*suite.Suite, error) {
	p := s.Problem
	switch {
	case p.Limits.Time > 0:
		return s, nil
	case a.TimeLimit > 0:
		p.Limits.Time, p.DerivedTimeLimit = a.TimeLimit, nil
	default:
		progress := a.ui.StartProgress()
		defer progress.Stop()
		if err := timelimit.Derive(ctx, p, s.Builder, a.jobs(), progress.Doing); err != nil {
			return nil, err
		}
	}
	return suite.New(p, s.Builder), nil
}

// openSubmission opens a user's program, and the suite that is to judge it. opened, if
// set, is told of the suite before any source is read. The caller closes its problem.
func (a *App) openSubmission(ctx context.Context, name, path string, opened func(*suite.Suite)) (s *suite.Suite, prog *program.Program, err error) {
	a.startRunner()
	if name == WorkingFolder && a.isOnlyProblem(path) {
		return nil, nil, ErrNoProgram
	}
	p, err := a.openOrStart(name)
	if err != nil {
		if a.swapped(name, path) {
			err = ErrSwapped
		} else if isProgramFile(name) && isProgramFile(path) {
			err = ErrTwoFiles
		}
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if name == WorkingFolder && p.Loose {
		p.Advice.AddTests = "save a sample in this folder as 1.in and 1.ans, name a problem before the program, " +
			"or give --gen PROGRAM or --spec FILE; `run` also takes --input FILE"
	}
	spec, err := program.FromPath(path)
	if err != nil {
		return nil, nil, usage(err)
	}
	if s, err = a.openSuite(p); err != nil {
		return nil, nil, err
	}
	if opened != nil {
		opened(s)
	}
	spec.Lang, spec.Defines, spec.Private = a.Lang, a.Defines, privateFolders(s)
	picker := pick.Picker{Builder: s.Builder, Lang: a.Lang, Problem: p.ID, Identify: a.identifier(p)}
	prog, note, err := picker.Open(p.Submission(spec))
	if err != nil {
		return nil, nil, usage(err)
	}
	if note != "" {
		a.warn("in %s, %s", path, note)
	}
	if len(a.Defines) > 0 && !prog.TakesDefines() {
		a.warn("-D has no effect on %s: it is for sources in C, C++, C# and Rust", prog.Name())
	}
	if s, err = a.withTimeLimit(ctx, s); err != nil {
		return nil, nil, err
	}
	a.warnIfUncontained(s.Builder.Runner)
	a.warnIfRefused(ctx, s)
	return s, prog, nil
}

// identifier returns a function that tells which problem a word names. It reads the
// other problems' names only if it is called.
func (a *App) identifier(p *problem.Problem) func(word string) (string, error) {
	index := sync.OnceValue(func() *catalog.Index {
		index, err := a.Catalog().Index()
		if err != nil {
			index, _ = catalog.Catalog{}.Index() // it has no folder to read
		}
		index.Prefer(p, p.ID)
		return index
	})
	return func(word string) (string, error) { return index().ID(word) }
}

// privateFolders returns the folders that a program's includes may not enter. Those of the
// tests are listed too, for a program that lies in the problem's folder.
func privateFolders(s *suite.Suite) []string {
	dirs := append(ownPaths(s.Problem), s.Builder.Cache.Root())
	if s.Problem.Loose {
		return dirs
	}
	for _, t := range s.Problem.Tests {
		for _, f := range []*problem.File{t.Input, t.Answer} {
			if f != nil && f.Disk != "" {
				dirs = append(dirs, filepath.Dir(f.Disk))
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// swapped reports whether first is a program and second a problem.
func (a *App) swapped(first, second string) bool {
	if _, err := os.Stat(filepath.Join(first, problem.ConfigFile)); err == nil {
		return false // a broken problem, whose own error says more
	}
	_, err := program.FromPath(first)
	return err == nil && a.IsProblem(second)
}

// isOnlyProblem reports whether name is a problem, and cannot be meant as a program.
// A folder with samples may be a program too, if the working folder has its own.
func (a *App) isOnlyProblem(name string) bool {
	if name == WorkingFolder || isProgramFile(name) {
		return false
	}
	p, err := a.Catalog().Find(name)
	if err != nil {
		return false
	}
	defer p.Close()
	return !p.Loose || !catalog.Holds(WorkingFolder)
}

// isProgramFile reports whether path is a file, and not one that can name a problem.
func isProgramFile(path string) bool {
	info, err := os.Stat(path)
	_, zip := archive.Stem(path)
	return err == nil && !info.IsDir() && !zip && filepath.Base(path) != problem.ConfigFile
}

// IsProblem reports whether name is a problem that loads.
func (a *App) IsProblem(name string) bool {
	p, err := a.Catalog().Find(name)
	if err == nil {
		p.Close()
	}
	return err == nil
}

// announce says which problem is about to be used.
func (a *App) announce(s *suite.Suite) {
	a.warnOfAllowances(s)
	a.ui.Using(s.Problem)
}

// warnOfAllowances points out a mistyped [language.ID], which could cost a correct
// program its extra time.
func (a *App) warnOfAllowances(s *suite.Suite) {
	if s.Problem.Dir != "" { // a built-in's language ids need no check
		a.warnAll(s.Problem.UnknownLanguageWarnings(s.Builder.Languages.IDs()))
	}
}
