package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/runner"
)

const (
	buildNamespace    = "build"
	outputName        = "program"
	errorName         = "compile-error.txt" // the only file of a failed build
	maxCompilerOutput = 64 * units.KiB
)

// A sourceProgram is a program that is built from a snapshot.
type sourceProgram struct {
	b *Builder
	*snapshot
}

// A compilePlan is what the compiler gets to see and run.
type compilePlan struct {
	files    fstest.MapFS
	readable []string
	steps    [][]string // commands; each sees the files that the previous one left
}

// A preparer is an optional hook, for a compiler that needs more than the sources.
type preparer interface {
	prepare(ctx context.Context, c *cache.Cache, t *toolchain, s *snapshot, plan *compilePlan) error
}

// A startChecker is an optional hook, for a compiler that accepts what cannot be started.
type startChecker interface {
	// startError says why the build in dir cannot be started, or returns "".
	startError(l *language, dir string) string
}

func (s *sourceProgram) tools(ctx context.Context) (string, error) {
	t, err := s.b.toolchain(ctx, s.lang)
	if err != nil {
		return "", err
	}
	l := s.lang
	return fmt.Sprintf("%q", []any{s.requestedVersions(), t.Path, t.Version, t.Identity, t.Values, t.Commands, l.Compile, l.Link, l.Run, l.Env, l.Readable,
		l.OutOfMemory, fmt.Sprint(s.compileLimits(), s.tooLong != nil)}), nil
}

// buildKey identifies the ordinary build in the cache.
func (s *sourceProgram) buildKey(ctx context.Context) (string, error) {
	tools, err := s.tools(ctx)
	// An uncontained compiler can read files that a contained one cannot, so the two must
	// not share builds. And a compile error is a verdict, which another judge may correct.
	return cache.Key(s.digest(), tools, fmt.Sprint(s.b.Runner.Isolation() == runner.None), s.b.LowLimits(), memo.Build()), err
}

func (s *sourceProgram) build(ctx context.Context) (*runConfig, error) {
	if s.tooLong != nil {
		return nil, s.tooLong
	}
	t, err := s.b.toolchain(ctx, s.lang)
	if err != nil {
		return nil, err
	}
	if s.ordinary != nil {
		return s.buildChecked(ctx, t)
	}
	key, err := s.buildKey(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := s.b.Cache.Dir(ctx, buildNamespace, key, fillEntry(ctx, func(ctx context.Context, dir string) error { return s.fill(ctx, t, dir) }))
	if failure, ok := errors.AsType[*CompileError](err); ok {
		return nil, s.compileError(ctx, failure.Output, failure.Limit)
	}
	if err != nil {
		return nil, err
	}
	if output, err := os.ReadFile(filepath.Join(dir, errorName)); err == nil {
		return nil, s.compileError(ctx, string(output), false)
	}
	startError := s.startError
	if h, ok := s.lang.hooks.(startChecker); ok {
		startError = h.startError(s.lang, dir)
	}
	if startError != "" {
		return nil, s.cannotStart(startError)
	}

	config := &runConfig{outOfMemory: s.lang.outOfMemoryPhrases(t), warnings: s.savedWarnings(dir)}
	if std := s.builtUnder(dir); std != nil {
		s, t = s.under(std, t)
		config.standard = std.name
	}
	s.runFrom(dir, t, config)
	return config, nil
}

// cannotStart returns the error of a build that has no single entry point.
func (s *snapshot) cannotStart(why string) error {
	if s.driver != nil { // which has one
		return &CompileError{Output: "error: " + s.ownMain() + "\n"}
	}
	return &CompileError{Output: s.spec.Name + ": " + why + "\n"}
}

// runFrom makes config run the build in dir.
func (s *sourceProgram) runFrom(dir string, t *toolchain, config *runConfig) {
	config.dir = dir
	argv, files := t.resolve(s.lang.Run), s.vars(dir)
	config.args = func(sizes vars) []string { return expand(argv, files, s.extra, t.Values, sizes) }
	config.env = func(sizes vars) []string { return s.lang.environ(t, sizes) }
	if s.lang.interpreted() {
		config.names = s.userPaths(dir)
	} else if s.driver != nil {
		config.names = s.solutionPaths()
	}
	if s.hidesDriver() && s.lang.interpreted() {
		config.hiddenLines = s.driverLines()
	}
	config.readable = slices.Concat(t.Runtime, s.lang.Readable)
	if !slices.Equal(s.lang.Run, []string{"{output}"}) { // the runner always exposes the executable itself
		config.readable = slices.Concat(config.readable, t.Readable, []string{dir})
	}
}

// fill writes the cache entry: the built program, or the compiler's errors. A broken
// compile limit is returned instead, so it is not cached.
func (s *sourceProgram) fill(ctx context.Context, t *toolchain, dir string) error {
	err := s.compileUnderAny(ctx, t, dir)
	failure, ok := errors.AsType[*CompileError](err)
	if !ok || failure.Limit {
		return err
	}
	if err := s.b.selfTest(ctx, s.lang, s.requested(s.spec.Lang), t, dir); err != nil {
		return err
	}
	if err := emptyDir(dir); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, errorName), []byte(failure.Output), 0o644)
}

// selfTest builds a correct program in dir, so that a broken toolchain or a mistyped
// flag is never reported as a compile error. The compiler's messages cannot tell the
// two apart, since a source can make it print anything.
func (b *Builder) selfTest(ctx context.Context, l *language, std *standard, t *toolchain, dir string) error {
	if l.hooks.sample() == "" {
		return nil
	}
	key, fix := l.id, "repair the installation, or correct ["+l.id+"] in languages.toml"
	if std != nil {
		key, fix = l.id+" "+std.version, "install a compiler that has "+std.name+", or give --lang "+l.id
	}
	_, err := b.selfTests.Get(ctx, key, func(ctx context.Context) (none struct{}, err error) {
		name := "sample" + l.Extensions[0]
		s := &snapshot{lang: l, spec: Spec{Name: name, Path: name, FS: fstest.MapFS{name: {Data: []byte(l.hooks.sample())}}}}
		if err := errors.Join(s.readFile(), emptyDir(dir)); err != nil {
			return none, err
		}
		sample, t := (&sourceProgram{b, s}).under(std, t)
		err = sample.compile(ctx, t, dir, "")
		if failure, ok := errors.AsType[*CompileError](err); ok {
			err = &MissingToolError{
				Language: l.title(), Cause: t.Path + " fails even on a correct program (" + oneLine(failure.Output) + ")",
				Fix: fix,
			}
		}
		return none, err
	})
	return err
}

func emptyDir(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

// compile builds the sources into dir. precompiled is the folder of a precompiled
// header, or "".
func (s *sourceProgram) compile(ctx context.Context, t *toolchain, dir, precompiled string) error {
	plan := &compilePlan{files: s.stagedFS(), readable: slices.Concat(t.Readable, s.lang.Readable)}
	if len(s.lang.Compile) == 0 {
		return os.CopyFS(dir, plan.files)
	}
	if p, ok := s.lang.hooks.(preparer); ok {
		if err := p.prepare(ctx, s.b.Cache, t, s.snapshot, plan); err != nil {
			return err
		}
	}
	argv := slices.Concat(s.lang.Compile, s.spec.Flags)
	if precompiled != "" {
		argv = slices.Concat(argv, []string{"-include", filepath.Join(precompiled, headerName)})
		plan.readable = append(plan.readable, precompiled)
	}
	if at := slices.Index(argv, "{main}"); at >= 0 && s.driver != nil && s.lang.interpreted() { // it checks one file
		plan.steps = append(plan.steps, slices.Replace(slices.Clone(argv), at, at+1, s.solution.staged))
	}
	plan.steps = append(plan.steps, argv)
	if len(s.lang.Link) > 0 {
		plan.steps = append(plan.steps, s.lang.Link)
	}
	var files fs.FS = plan.files
	for i, argv := range plan.steps {
		keep := dir
		if i < len(plan.steps)-1 {
			var err error
			if keep, err = os.MkdirTemp(dir, ".step"); err != nil {
				return err
			}
			defer os.RemoveAll(keep)
		}
		messages, err := s.runStep(ctx, t, argv, files, plan.readable, keep)
		if err == nil {
			err = s.saveWarnings(keep, messages)
		}
		if err != nil {
			return err
		}
		files = os.DirFS(keep)
	}
	if s.lang == scriptLanguage { // its run script may execute any file
		return filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Chmod(file, 0o755))
		})
	}
	if first := s.lang.Run[0]; strings.HasPrefix(first, "{output}") || strings.HasPrefix(first, "{dir}") {
		// A contained compiler may have been unable to set the mode.
		if err := os.Chmod(expand([]string{first}, s.vars(dir))[0], 0o755); errors.Is(err, fs.ErrNotExist) {
			return &CompileError{Output: "the compiler succeeded but made no executable\n"}
		} else if err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, "include"))
}
