package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/problems"
	"github.com/judge/judge/runner"
)

// Serve does what the judge has started itself for, if args ask for that: it precompiles a
// header, or runs a function of a built-in problem, which can then be held to limits.
func Serve(args []string) (exit int, served bool) {
	if program.ServeHeader(args) {
		return 0, true
	}
	return program.ServeBuiltin(problems.All(), args)
}

// openBuilder returns a builder that can run programs. They see neither the cache, nor
// the folder of problems, nor the paths in hide.
func (a *App) openBuilder(hide ...string) (*program.Builder, error) {
	b, err := a.openBuilderWithoutRunner()
	if err != nil {
		return nil, err
	}
	a.startRunner()
	if b.Runner, err = a.runner(); err != nil {
		return nil, err
	}
	hide = append(hide, b.Cache.Root(), a.Problems)
	b.Runner.Hide(hide...)
	if !a.temporaryCache {
		a.precompile(b, hide)
	}
	return b, nil
}

// openBuilderWithoutRunner returns a builder that can only read programs.
func (a *App) openBuilderWithoutRunner() (*program.Builder, error) {
	languages, err := a.Languages()
	if err != nil {
		return nil, usage(err)
	}
	for _, dir := range a.Include {
		if err := needFolder("--include", dir); err != nil {
			return nil, err
		}
	}
	if a.cache == nil {
		if a.cache, err = a.openCache(); err != nil {
			return nil, err
		}
	}
	return &program.Builder{
		Cache: a.cache, Languages: languages, Builtins: problems.All(), Include: a.Include, Encoding: a.Encoding, Warn: a.warnOnce,
	}, nil
}

// openCache opens the user's cache or, if that is unusable, a temporary one.
func (a *App) openCache() (*cache.Cache, error) {
	var c *cache.Cache
	dir, unusable := cache.DefaultDir()
	if unusable == nil {
		c, unusable = cache.Open(dir)
	}
	if unusable == nil {
		var trimming sync.WaitGroup
		trimming.Go(c.Trim)
		a.onClose(trimming.Wait)
		return c, nil
	}
	dir, remove, err := fsutil.TempDir()
	if err == nil {
		a.onClose(func() {
			_, err := cache.Clean(dir)
			if err = cmp.Or(err, remove()); err != nil {
				a.warn("%v", err)
			}
		})
		c, err = cache.Open(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (a temporary cache failed too: %w)", unusable, err)
	}
	a.warn("%v; using a temporary cache instead", unusable)
	a.temporaryCache = true
	return c, nil
}

// dropTemporaryPaths keeps a result from naming a file that Close removes.
func (a *App) dropTemporaryPaths(c *result.Case) {
	for _, path := range c.Paths() {
		a.dropTemporaryPath(path)
	}
}

func (a *App) dropTemporaryPath(path *string) {
	if a.temporaryCache && strings.HasPrefix(*path, a.cache.Root()) {
		*path = ""
	}
}

// Clean empties the user's cache, and returns its folder and the bytes freed.
func Clean() (dir string, freed int64, err error) {
	if dir, err = cache.DefaultDir(); err == nil {
		freed, err = cache.Clean(dir)
	}
	return dir, freed, err
}

// precompile lets b precompile headers in the background. Close waits for that only if
// $JUDGE_WAIT is set, for a machine that keeps its cache but ends every process.
func (a *App) precompile(b *program.Builder, hidden []string) {
	if a.Detach && os.Getenv("JUDGE_WAIT") == "" {
		var absolute []string
		for _, path := range hidden {
			if abs, err := filepath.Abs(path); err == nil && path != "" {
				absolute = append(absolute, abs)
			}
		}
		a.onClose(b.PrecompileDetached(a.lifetime, absolute))
		return
	}
	finish := b.Precompile(a.lifetime)
	a.onClose(func() {
		notice := time.AfterFunc(300*time.Millisecond, func() {
			a.ui.Delaying("precompiling a C++ header, once, to speed up later builds")
		})
		defer notice.Stop()
		finish()
	})
}

// startRunner starts the runner in the background. Its first sandbox takes a few
// milliseconds, in which a problem can be loaded.
func (a *App) startRunner() {
	if a.runner != nil {
		return
	}
	options := runner.Options{Isolation: a.Isolation}
	start := sync.OnceValues(func() (*runner.Runner, error) { return runner.New(options) })
	a.runner = start
	go func() { _, _ = start() }() // openBuilder reports a failure
	a.onClose(func() {
		if r, err := start(); err == nil {
			if err := r.Close(); err != nil {
				a.warn("%v", err)
			}
		}
	})
}
