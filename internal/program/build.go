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
	"sync/atomic"
	"testing/fstest"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

const (
	buildKind   = "build"
	outputName  = "program"
	errorName   = "compile-error.txt" // all that a failed build holds
	keptMessage = 64 * units.KiB
)

// sourced is the origin of a program that has sources.
type sourced struct {
	b *Builder
	*snapshot
}

// A job is what a compiler is shown.
type job struct {
	files    fstest.MapFS
	readable []string
	steps    [][]string // commands, each of which finds what the last one left
}

// A preparer is a family whose compiler needs more than the sources.
type preparer interface {
	prepare(ctx context.Context, c *cache.Cache, t *toolchain, s *snapshot, j *job) error
}

func (s *sourced) tools(ctx context.Context) (string, error) {
	t, err := s.b.toolchain(ctx, s.lang)
	if err != nil {
		return "", err
	}
	l := s.lang
	return fmt.Sprintf("%q", []any{t.Path, t.Version, t.Identity, t.Values, t.Commands, l.Compile, l.Link, l.Run, l.Env, l.Readable,
		l.OutOfMemory, fmt.Sprint(l.compileLimits())}), nil
}

func (s *sourced) build(ctx context.Context) (*launch, error) {
	t, err := s.b.toolchain(ctx, s.lang)
	if err != nil {
		return nil, err
	}
	tools, err := s.tools(ctx)
	if err != nil {
		return nil, err
	}
	// An uncontained compiler can read what a contained one cannot, so its work
	// must not stand in for the other's.
	key := cache.Key(s.digest(), tools, fmt.Sprint(s.b.Runner.Isolation() == "none"))
	dir, err := s.b.Cache.Dir(ctx, buildKind, key, func(dir string) error { return s.fill(ctx, t, dir) })
	if failure, ok := errors.AsType[*CompileError](err); ok {
		return nil, &CompileError{Output: s.explain(failure.Output), Limit: failure.Limit}
	}
	if err != nil {
		return nil, err
	}
	if output, err := os.ReadFile(filepath.Join(dir, errorName)); err == nil {
		return nil, &CompileError{Output: s.explain(string(output))}
	}
	if s.fault != "" {
		return nil, &CompileError{Output: s.spec.Name + ": " + s.fault + "\n"}
	}

	l := &launch{args: s.runArgs(t, dir), env: slices.Concat(t.Env, s.lang.Env), dir: dir, outOfMemory: s.lang.OutOfMemory}
	if s.lang.interpreted() {
		l.names = s.ownNames(dir)
	}
	l.readable = slices.Concat(t.Runtime, s.lang.Readable)
	if !slices.Equal(s.lang.Run, []string{"{output}"}) { // the runner shows that one by itself
		l.readable = slices.Concat(l.readable, t.Readable, []string{dir})
	}
	return l, nil
}

// runArgs returns the run command for a memory limit, and remembers the last.
func (s *sourced) runArgs(t *toolchain, dir string) func(int64) []string {
	type command struct {
		memory int64
		args   []string
	}
	var last atomic.Pointer[command]
	argv, files, extra := t.resolve(s.lang.Run), s.values(dir), s.extra
	return func(memory int64) []string {
		c := last.Load()
		if c == nil || c.memory != memory {
			c = &command{memory, expand(argv, files, extra, t.Values, memoryValues(memory))}
			last.Store(c)
		}
		return c.args
	}
}

// fill leaves in dir either the built program or the compiler's lasting complaint.
func (s *sourced) fill(ctx context.Context, t *toolchain, dir string) error {
	err := s.compileFast(ctx, t, dir)
	failure, ok := errors.AsType[*CompileError](err)
	if !ok || failure.Limit {
		return err
	}
	if err := s.b.try(ctx, s.lang, t, dir); err != nil {
		return err
	}
	if err := empty(dir); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, errorName), []byte(failure.Output), 0o644)
}

// try builds a correct program in dir, so that a broken toolchain or a mistyped
// flag is never blamed on a contestant. A compiler's own words are no guide, as
// a source can make it say anything.
func (b *Builder) try(ctx context.Context, l *language, t *toolchain, dir string) error {
	if l.family.sample() == "" {
		return nil
	}
	_, err := b.trials.Get(ctx, l, func(ctx context.Context) (none struct{}, err error) {
		name := "sample" + l.Extensions[0]
		s := &snapshot{lang: l, spec: Spec{Name: name, Path: name, FS: fstest.MapFS{name: {Data: []byte(l.family.sample())}}}}
		if err := errors.Join(s.readFile(), empty(dir)); err != nil {
			return none, err
		}
		err = (&sourced{b, s}).compile(ctx, t, dir, "")
		if failure, ok := errors.AsType[*CompileError](err); ok {
			err = &MissingToolError{
				Language: l.title(), Cause: t.Path + " fails even on a correct program (" + summary(failure.Output) + ")",
				Fix: "repair the installation, or correct [" + l.id + "] in languages.toml",
			}
		}
		return none, err
	})
	return err
}

func empty(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

// compile builds the sources into dir, with the header in the folder precompiled
// if there is one.
func (s *sourced) compile(ctx context.Context, t *toolchain, dir, precompiled string) error {
	j := &job{files: s.stage(), readable: slices.Concat(t.Readable, s.lang.Readable)}
	if len(s.lang.Compile) == 0 {
		return os.CopyFS(dir, j.files)
	}
	if p, ok := s.lang.family.(preparer); ok {
		if err := p.prepare(ctx, s.b.Cache, t, s.snapshot, j); err != nil {
			return err
		}
	}
	argv := slices.Concat(s.lang.Compile, s.spec.Flags)
	if precompiled != "" {
		argv = slices.Concat(argv, []string{"-include", filepath.Join(precompiled, headerName)})
		j.readable = append(j.readable, precompiled)
	}
	j.steps = append(j.steps, argv)
	if len(s.lang.Link) > 0 {
		j.steps = append(j.steps, s.lang.Link)
	}
	var files fs.FS = j.files
	for i, argv := range j.steps {
		keep := dir
		if i < len(j.steps)-1 {
			var err error
			if keep, err = os.MkdirTemp(dir, ".step"); err != nil {
				return err
			}
			defer os.RemoveAll(keep)
		}
		if err := s.step(ctx, t, argv, files, j.readable, keep); err != nil {
			return err
		}
		files = os.DirFS(keep)
	}
	if s.lang == scripted { // any file may be what its script runs
		return filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Chmod(file, 0o755))
		})
	}
	if first := s.lang.Run[0]; strings.HasPrefix(first, "{output}") || strings.HasPrefix(first, "{dir}") {
		// A contained compiler may have been unable to set the mode.
		if err := os.Chmod(expand([]string{first}, s.values(dir))[0], 0o755); errors.Is(err, fs.ErrNotExist) {
			return &CompileError{Output: "the compiler succeeded but made no executable\n"}
		} else if err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, "include"))
}

// step runs one command on files, and keeps what is there afterwards in dir.
func (s *sourced) step(ctx context.Context, t *toolchain, argv []string, files fs.FS, readable []string, dir string) error {
	var output head
	limits := s.lang.compileLimits()
	result, err := s.b.Runner.Run(ctx, runner.Command{
		Args:   expand(t.resolve(argv), s.values("."), s.extra, t.Values, memoryValues(limits.Memory)),
		Env:    slices.Concat(t.Env, s.lang.Env),
		Stdout: &output, Stderr: &output,
		Readable: readable, Files: files, KeepIn: dir, Limits: limits,
	})
	if err != nil {
		return fmt.Errorf("cannot run the %s compiler: %w", s.lang.title(), err)
	}
	var limit string
	switch result.Status {
	case runner.OK:
		return nil
	case runner.Failed:
		if output.String() == "" {
			fmt.Fprintf(&output, "the compiler ended with exit code %d\n", result.ExitCode)
		}
		return &CompileError{Output: output.String()}
	case runner.Signaled:
		return fmt.Errorf("the %s compiler was ended by a signal (%v): %s", s.lang.title(), result.Signal, summary(output.String()))
	case runner.CPULimit:
		limit = "time limit of " + units.Duration(limits.CPU)
	case runner.WallLimit:
		limit = "time limit of " + units.Duration(limits.Wall) + " on the wall clock"
	case runner.MemoryLimit:
		limit = "memory limit of " + units.Size(limits.Memory)
	case runner.OutputLimit:
		limit = "output limit of " + units.Size(limits.Output) + " of messages"
	case runner.ScratchLimit:
		limit = "scratch limit of " + units.Size(limits.Scratch) + " of files"
	default:
		limit = string(result.Status)
	}
	return &CompileError{Output: "the compiler went over the compile " + limit + "\n" + output.String(), Limit: true}
}
