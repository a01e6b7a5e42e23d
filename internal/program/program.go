package program

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"sync"

	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/runner"
)

// A Program is an opened Spec. It is safe for concurrent use.
type Program struct {
	name, language string
	runner         *runner.Runner
	cache          *cache.Cache
	backend        backend
	digest         func() string
	config         once.Value[*runConfig]
	overlay        Files               // copied into the working folder of each run
	tracing        *Tracing            // see Traced
	ran            func(runner.Result) // if set, it is told of each run
}

// A backend is what a program is made from: sources, an executable or a built-in.
type backend interface {
	digest() string
	// tools describes the toolchain and commands that this machine uses for it.
	tools(context.Context) (string, error)
	build(context.Context) (*runConfig, error)
}

// A runConfig is what every run of a built program needs.
type runConfig struct {
	args        func(sizes vars) []string
	env         func(sizes vars) []string // nil for none
	readable    []string
	dir         string          // the build in the cache, if there is one
	warnings    string          // see Program.Warnings
	intact      func() bool     // whether dir is still as it was built
	outOfMemory []string        // what the runtime may print when its heap is full
	names       replacer        // from the sources' paths in dir to the user's names
	hiddenLines map[string]bool // of a driver, which a traceback may quote
	standard    string          // see Program.Standard
	traces      *symbolizer     // set for a checked build
}

// A replacer rewrites a text, as a strings.Replacer does.
type replacer interface{ Replace(text string) string }

func fixedArgs(args ...string) func(vars) []string { return func(vars) []string { return args } }

func (b *Builder) newProgram(name, language string, o backend) *Program {
	return &Program{name: name, language: language, runner: b.Runner, cache: b.Cache, backend: o, digest: sync.OnceValue(o.digest)}
}

// Name returns what messages call the program.
func (p *Program) Name() string { return p.name }

// Language returns the id of the program's language, "executable" or "builtin".
func (p *Program) Language() string { return p.language }

// Builtin reports whether the program is a function of the judge.
func (p *Program) Builtin() bool {
	_, ok := p.backend.(*builtin)
	return ok
}

// Digest identifies the program's content, the same on every machine.
func (p *Program) Digest() string { return p.digest() }

// Key identifies the content together with the toolchain and commands that this
// machine uses for it. It builds nothing.
func (p *Program) Key(ctx context.Context) (string, error) {
	tools, err := p.backend.tools(ctx)
	if err != nil {
		return "", err
	}
	if s, ok := p.backend.(*sourceProgram); ok && s.hidesDriver() && s.spec.Problem != "" {
		tools += "hidden driver" // cached results may quote one that was not
	}
	return cache.Key(p.Digest(), tools), nil
}

// Build compiles the program, unless the build is cached. Bad sources give a
// *CompileError, and a missing or broken toolchain a *MissingToolError.
func (p *Program) Build(ctx context.Context) error {
	_, err := p.config.Get(ctx, p.build)
	return err
}

func (p *Program) build(ctx context.Context) (*runConfig, error) {
	config, err := p.backend.build(ctx)
	if err == nil && config.dir != "" {
		config.intact = p.cache.Watch(config.dir)
	}
	return config, err
}

// Run builds the program if necessary and runs it. cmd.Args holds only the arguments.
// A built-in with no limits runs in this process.
//
// Call it inside [fault.Repeat], to which it reports what disturbed the run.
func (p *Program) Run(ctx context.Context, cmd runner.Command) (runner.Result, error) {
	if fn, ok := p.backend.(*builtin); ok && cmd.Limits == (runner.Limits{}) {
		return fn.runInProcess(ctx, cmd)
	}
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return runner.Result{}, err
	}
	if len(p.overlay) > 0 {
		if cmd.Files, err = p.overlay.overlaidWith(cmd.Files); err != nil {
			return runner.Result{}, err
		}
	}
	sizes := p.sizes(cmd.Limits.Memory)
	words := config.args(sizes)
	cmd.Args = slices.Concat(words, cmd.Args)
	if config.env != nil {
		cmd.Env = slices.Concat(config.env(sizes), cmd.Env)
	}
	if h := p.tracingHooks(); h != nil {
		cmd.Env = h.trace(*p.tracing, cmd.Env)
	}
	if config.traces != nil {
		cmd.Env = slices.Concat(checkedEnv(cmd.Limits, p.tracing), cmd.Env)
	}
	cmd.Readable = slices.Concat(config.readable, cmd.Readable)
	var stderr *stderrFilter
	var hiding *lineFilter
	if len(config.outOfMemory) > 0 || config.names != nil {
		stderr = &stderrFilter{next: cmp.Or(cmd.Stderr, io.Discard), phrases: config.outOfMemory, names: config.names, traces: config.traces}
		if config.hiddenLines != nil {
			hiding = &lineFilter{next: stderr.next, drop: config.hiddenLines}
			stderr.next = hiding
		}
		if cmd.Stderr != nil && reflect.ValueOf(cmd.Stderr).Comparable() && cmd.Stdout == cmd.Stderr {
			cmd.Stdout = stderr // the runner serialises writes only to equal writers
		}
		cmd.Stderr = stderr
	}
	result, err := p.start(ctx, config, cmd, len(words))
	if hiding != nil {
		err = cmp.Or(err, hiding.flush())
	}
	if config.intact != nil && !config.intact() {
		p.config.Forget()
		fault.Spoil(ctx, "the cache was deleted or changed while "+p.name+" was running")
	}
	fault.Observe(ctx, result, err)
	if p.ran != nil {
		p.ran(result)
	}
	crashed := result.Status == runner.Failed || result.Status == runner.Signaled
	if err == nil && crashed && stderr != nil && stderr.seen && cmd.Limits.Memory > 0 {
		result.Status = runner.MemoryLimit
	}
	return result, err
}

// A stderrFilter forwards a stream and detects the runtime's out-of-memory message. It
// also restores the user's file names in tracebacks, unless a path is split between
// writes.
type stderrFilter struct {
	next    io.Writer
	phrases []string
	names   replacer
	traces  *symbolizer
	window  []byte
	seen    bool
}

func (w *stderrFilter) Write(p []byte) (int, error) {
	if !w.seen && len(w.phrases) > 0 {
		w.window = append(w.window, p...)
		longest := 0
		for _, phrase := range w.phrases {
			w.seen, longest = w.seen || bytes.Contains(w.window, []byte(phrase)), max(longest, len(phrase))
		}
		w.window = append(w.window[:0], w.window[max(len(w.window)-longest, 0):]...)
	}
	if w.names == nil {
		return w.next.Write(p)
	}
	text := p
	if w.traces != nil {
		text = w.traces.rewrite(p)
	}
	if _, err := io.WriteString(w.next, w.names.Replace(string(text))); err != nil {
		return 0, err
	}
	return len(p), nil
}
