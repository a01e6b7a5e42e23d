package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/problems"
	"github.com/judge/judge/runner"
)

func (a *app) catalog() catalog.Catalog {
	return catalog.Catalog{Dir: a.flags.problems, Builtins: problems.All()}
}

// checkProblemsFlag refuses a mistyped --problems, which would let a built-in
// stand in for the problem that was meant. The default folder need not exist.
func (a *app) checkProblemsFlag(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("problems") {
		return nil
	}
	return needFolder("--problems", a.flags.problems)
}

func needFolder(flag, dir string) error {
	info, err := os.Stat(dir)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return wrongCallf("%s %q: %w", flag, dir, failure.Err)
	}
	if err == nil && !info.IsDir() {
		return wrongCallf("%s %q: not a folder", flag, dir)
	}
	return wrongCall(err)
}

// findProblem loads the problem that a PROBLEM argument names.
func (a *app) findProblem(cmd *cobra.Command, name string) (*problem.Problem, error) {
	if err := a.checkProblemsFlag(cmd); err != nil {
		return nil, err
	}
	p, err := a.catalog().Find(name)
	if err != nil {
		return nil, wrongCall(err)
	}
	for _, warning := range p.Warnings {
		a.warn("%s", warning)
	}
	return p, nil
}

// openSuite returns the tests of p, with a builder that hides them.
func (a *app) openSuite(p *problem.Problem) (*suite.Suite, error) {
	b, err := a.openBuilder(p.Dir)
	if err != nil {
		return nil, err
	}
	if p.Dir != "" { // a built-in runs only the judge's own code
		a.warnIfUncontained(b.Runner)
	}
	return suite.New(p, b), nil
}

// openSubmission opens the PROGRAM of a command whose arguments start with
// PROBLEM PROGRAM, and the suite that is to judge it.
func (a *app) openSubmission(cmd *cobra.Command, args []string) (*suite.Suite, *program.Program, error) {
	a.startRunner()
	p, err := a.findProblem(cmd, args[0])
	if err != nil {
		if a.swapped(args[0], args[1]) {
			err = wrongCallf("the problem comes first: %s", commandLine(cmd.Name(), args[1], args[0]))
		}
		return nil, nil, err
	}
	spec, err := program.FromPath(args[1])
	if err != nil {
		return nil, nil, wrongCall(err)
	}
	spec.Lang = a.flags.lang
	s, err := a.openSuite(p)
	if err != nil {
		return nil, nil, err
	}
	a.watching.opened(s)
	spec.Overlays = p.Overlays
	prog, err := s.Builder.Open(spec)
	if err != nil {
		return nil, nil, wrongCall(err)
	}
	if s, err = a.timed(cmd.Context(), s); err != nil {
		return nil, nil, err
	}
	a.warnIfUncontained(s.Builder.Runner)
	return s, prog, nil
}

// swapped reports whether first is a program and second a problem.
func (a *app) swapped(first, second string) bool {
	if _, err := os.Stat(filepath.Join(first, problem.ConfigFile)); err == nil {
		return false // a broken problem, whose own error says more
	}
	if _, err := program.FromPath(first); err != nil {
		return false
	}
	_, err := a.catalog().Find(second)
	return err == nil
}

// openBuilder opens the cache and the runner, which stay open until the judge
// exits. Programs see neither the cache, nor --problems, nor the hidden paths.
func (a *app) openBuilder(hidden ...string) (*program.Builder, error) {
	b, err := a.openReader()
	if err != nil {
		return nil, err
	}
	if b.Runner, err = a.openRunner(append(hidden, b.Cache.Root(), a.flags.problems)); err != nil {
		return nil, err
	}
	if a.temporaryCache == "" {
		a.precompile(b)
	}
	return b, nil
}

// openReader returns a builder with no runner, which can only open programs.
func (a *app) openReader() (*program.Builder, error) {
	languages, err := a.languages()
	if err != nil {
		return nil, wrongCall(err)
	}
	for _, dir := range a.flags.include {
		if err := needFolder("--include", dir); err != nil {
			return nil, err
		}
	}
	if a.cache == nil {
		if a.cache, err = a.openCache(); err != nil {
			return nil, err
		}
	}
	return &program.Builder{Cache: a.cache, Languages: languages, Builtins: problems.All(), Include: a.flags.include}, nil
}

// languages reads --languages, else the user's own table if there is one.
func (a *app) languages() (*program.Languages, error) {
	file := a.flags.languages
	if own := ownLanguages(); file == "" && own != "" && !submission.Holds(a.graded, own) {
		file = own
	}
	return program.LoadLanguages(file)
}

// ownLanguages returns the path of the user's own table, or "" if there is none.
func ownLanguages() string {
	if config, err := os.UserConfigDir(); err == nil && filepath.IsAbs(config) {
		own := filepath.Join(config, "judge", "languages.toml")
		if _, err := os.Lstat(own); err == nil {
			return own
		}
	}
	return ""
}

// openCache opens the user's cache, or failing that one for this call alone.
func (a *app) openCache() (*cache.Cache, error) {
	var c *cache.Cache
	dir, unusable := cache.DefaultDir()
	if unusable == nil {
		c, unusable = cache.Open(dir)
	}
	if unusable == nil {
		var trimming sync.WaitGroup
		trimming.Go(c.Trim)
		a.atExit(trimming.Wait)
		return c, nil
	}

	dir, err := os.MkdirTemp("", "judge-cache-")
	if err == nil {
		a.atExit(func() {
			_, err := cache.Clean(dir)
			if err = cmp.Or(err, os.Remove(dir)); err != nil {
				a.warn("%v", err)
			}
		})
		c, err = cache.Open(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (a temporary cache failed too: %w)", unusable, err)
	}
	a.warn("%v; a temporary cache stands in for now", unusable)
	a.temporaryCache = c.Root()
	return c, nil
}

// startRunner starts the runner's first sandbox, which takes a few milliseconds
// that loading a problem can share.
func (a *app) startRunner() {
	if a.runner != nil {
		return
	}
	a.runner = sync.OnceValues(func() (*runner.Runner, error) {
		return runner.New(runner.Options{Isolation: runner.Isolation(a.flags.isolation)})
	})
	go func(start func() (*runner.Runner, error)) { _, _ = start() }(a.runner) // openRunner reports a failure
	a.atExit(func() {
		if r, err := a.runner(); err == nil {
			if err := r.Close(); err != nil {
				a.warn("%v", err)
			}
		}
	})
}

// openRunner returns the call's one runner, which now hides these paths too.
func (a *app) openRunner(hidden []string) (*runner.Runner, error) {
	a.startRunner()
	r, err := a.runner()
	if err == nil {
		r.Hide(hidden...)
	}
	return r, err
}

// refuseUncontained is for the commands that run others' programs, where auto
// must not come to no isolation.
func (a *app) refuseUncontained(r *runner.Runner) error {
	if runner.Isolation(a.flags.isolation) == runner.Auto && r.Isolation() == runner.None {
		return wrongCallf("this machine cannot isolate programs, so a submission could read the answers or change others' results\n" +
			"--isolation full says what it lacks; --isolation none accepts the risk")
	}
	return nil
}

// warnIfUncontained warns, once, that auto found no isolation. Call it before
// running a program that is not the judge's own.
func (a *app) warnIfUncontained(r *runner.Runner) {
	if runner.Isolation(a.flags.isolation) == runner.Auto && r.Isolation() == runner.None && !a.warnedOfIsolation {
		a.warnedOfIsolation = true
		a.warn("programs run without isolation, so judge only code that you trust\n" +
			"--isolation full says what this machine lacks; --isolation none accepts it")
	}
}
