package program

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/runner"
)

// A Program is an opened Spec. It is safe for concurrent use.
type Program struct {
	name, language string
	runner         *runner.Runner
	origin         origin
	digest         func() string
	launch         once.Value[*launch]
	added          Files // by an overlay
}

// An origin is what a program is made from: sources, an executable or a built-in.
type origin interface {
	digest() string
	// tools describes all else on this machine that shapes how the program runs.
	tools(context.Context) (string, error)
	build(context.Context) (*launch, error)
}

// A launch is all that a run needs, worked out once.
type launch struct {
	args        func(memory int64) []string
	env         []string
	readable    []string
	dir         string            // the build in the cache, if there is one
	outOfMemory string            // what the runtime prints when its heap is full
	names       *strings.Replacer // from the sources' paths in dir to the user's names
}

func fixed(args ...string) func(int64) []string { return func(int64) []string { return args } }

func (b *Builder) newProgram(name, language string, o origin) *Program {
	return &Program{name: name, language: language, runner: b.Runner, origin: o, digest: sync.OnceValue(o.digest)}
}

// Name returns what messages call the program.
func (p *Program) Name() string { return p.name }

// Language returns the id of the program's language, "executable" or "builtin".
func (p *Program) Language() string { return p.language }

// Builtin reports whether the program is a function of the judge.
func (p *Program) Builtin() bool {
	_, ok := p.origin.(*builtin)
	return ok
}

// Digest identifies the program's content, the same on every machine.
func (p *Program) Digest() string { return p.digest() }

// Key identifies the content together with the toolchain and commands that this
// machine uses for it. It builds nothing.
func (p *Program) Key(ctx context.Context) (string, error) {
	tools, err := p.origin.tools(ctx)
	if err != nil {
		return "", err
	}
	return cache.Key(p.Digest(), tools), nil
}

// Build compiles the program, unless that was done before. A fault of the sources
// is a *CompileError, and an absent or broken toolchain a *MissingToolError.
func (p *Program) Build(ctx context.Context) error {
	_, err := p.launch.Get(ctx, p.origin.build)
	return err
}

// Run builds the program if need be and runs it. cmd.Args are the arguments
// alone. A built-in with no limits runs within this process.
func (p *Program) Run(ctx context.Context, cmd runner.Command) (runner.Result, error) {
	if fn, ok := p.origin.(*builtin); ok && cmd.Limits == (runner.Limits{}) {
		return fn.runHere(ctx, cmd)
	}
	l, err := p.launch.Get(ctx, p.origin.build)
	if err != nil {
		return runner.Result{}, err
	}
	if len(p.added) > 0 {
		if cmd.Files, err = p.added.under(cmd.Files); err != nil {
			return runner.Result{}, err
		}
	}
	cmd.Args = slices.Concat(l.args(cmd.Limits.Memory), cmd.Args)
	cmd.Env = slices.Concat(l.env, cmd.Env)
	cmd.Readable = slices.Concat(l.readable, cmd.Readable)
	var stderr *watcher
	if l.outOfMemory != "" || l.names != nil {
		stderr = &watcher{next: cmd.Stderr, phrase: []byte(l.outOfMemory), names: l.names}
		if cmd.Stderr != nil && reflect.ValueOf(cmd.Stderr).Comparable() && cmd.Stdout == cmd.Stderr {
			cmd.Stdout = stderr // the runner serialises writes only to equal writers
		}
		cmd.Stderr = stderr
	}
	result, err := p.runner.Run(ctx, cmd)
	crashed := result.Status == runner.Failed || result.Status == runner.Signaled
	if (err != nil || crashed) && l.dir != "" && ctx.Err() == nil {
		if _, statErr := os.Stat(l.dir); statErr != nil {
			p.launch.Forget()
			return runner.Result{}, fmt.Errorf("the cache was deleted while %s was running; try again", p.name)
		}
	}
	if err == nil && crashed && stderr != nil && stderr.seen && cmd.Limits.Memory > 0 {
		result.Status = runner.MemoryLimit
	}
	return result, err
}

// A watcher passes a stream on and notes whether a phrase was in it. It also gives
// the files in a traceback their own names, unless a path is split between writes.
type watcher struct {
	next   io.Writer
	phrase []byte
	names  *strings.Replacer
	window []byte
	seen   bool
}

func (w *watcher) Write(p []byte) (int, error) {
	if !w.seen && len(w.phrase) > 0 {
		w.window = append(w.window, p...)
		w.seen = bytes.Contains(w.window, w.phrase)
		w.window = append(w.window[:0], w.window[max(len(w.window)-len(w.phrase), 0):]...)
	}
	if w.next == nil {
		return len(p), nil
	}
	if w.names == nil {
		return w.next.Write(p)
	}
	if _, err := io.WriteString(w.next, w.names.Replace(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
