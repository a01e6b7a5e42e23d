package program

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

// A checked build is the ordinary one with more flags, and with checked_runtime.h. It stops
// at the first undefined behaviour that it notices, and prints the cause and the call stack.

// checkedHooks are the optional hooks of a language that has a checked build.
type checkedHooks interface {
	// checks returns the ways to build s, best first.
	checks(s *snapshot) []checks
	// checkedSource returns the text to compile in place of a file's. It has the same lines.
	checkedSource(text []byte) []byte
}

// checks are one way to make a checked build.
type checks struct {
	flags      []string
	sanitizers bool // it needs their libraries
}

// Checked returns the program with run-time checks built in. It builds nothing. It returns
// p itself if the language has no checked build, and for an executable.
func (p *Program) Checked() *Program {
	s, ok := p.backend.(*sourceProgram)
	if !ok || s.ordinary != nil || len(s.lang.Compile) == 0 {
		return p
	}
	if _, ok := s.lang.hooks.(checkedHooks); !ok {
		return p
	}
	sources := *s.snapshot
	sources.ordinary = p
	checked := s.b.newProgram(p.name, p.language, &sourceProgram{s.b, &sources})
	checked.overlay = p.overlay
	return checked
}

// Ordinary undoes Checked. It returns p itself unless that is a checked build.
func (p *Program) Ordinary() *Program {
	if s, ok := p.backend.(*sourceProgram); ok && s.ordinary != nil {
		return s.ordinary
	}
	return p
}

// LacksSanitizers reports whether a checked build in p's language has had to do without them.
func (p *Program) LacksSanitizers() (lacks bool) {
	if s, ok := p.backend.(*sourceProgram); ok {
		_, lacks = s.b.noSanitizers.Load(s.lang)
	}
	return lacks
}

// sanitizerFailure matches what a linker or a starting program says of a sanitizer that does not work.
var sanitizerFailure = lazy.Regexp(`(?:-l|lib|clang_rt\.|__)(?:asan|ubsan)|Sanitizer|ASan|fsanitize`)

// buildChecked starts from the ordinary build, which gives the standard and any compile error.
// A way that fails is not cached, so installing what it lacks takes effect.
func (s *sourceProgram) buildChecked(ctx context.Context, t *toolchain) (*runConfig, error) {
	ordinary, err := s.ordinary.config.Get(ctx, s.ordinary.build)
	if err != nil {
		return nil, err
	}
	config := *ordinary
	s, t = s.under(s.builtUnder(ordinary.dir), t)
	var failure *CompileError
	for _, way := range s.lang.hooks.(checkedHooks).checks(s.snapshot) {
		if _, broken := s.b.noSanitizers.Load(s.lang); broken && way.sanitizers {
			continue
		}
		key := cache.Key(ordinary.dir, fmt.Sprintf("%q", way.flags), string(s.b.Runner.Isolation()))
		dir, err := s.b.Cache.Dir(ctx, buildNamespace, key, fillEntry(ctx, func(ctx context.Context, dir string) error {
			return s.compileChecked(ctx, t, dir, way)
		}))
		if err == nil {
			s.runFrom(dir, t, &config)
			config.names, config.traces = s.userPaths("."), newSymbolizer(filepath.Join(dir, outputName), s.snapshot)
			return &config, nil
		}
		if !errors.As(err, &failure) {
			return nil, err
		}
		if way.sanitizers && sanitizerFailure().MatchString(failure.Output) {
			s.b.noSanitizers.Store(s.lang, true)
			s.b.Warn(s.b.sanitizerAdvice())
		}
	}
	// A source that compiles is never CE.
	s.b.Warn(s.spec.Name + " runs without checks, since it does not compile with them: " + Cause(s.explain(failure.Output)))
	return &config, nil
}

func (b *Builder) sanitizerAdvice() string {
	if low := b.LowLimits(); strings.Contains(low, "ulimit -Hv") || strings.Contains(low, "ulimit -Hd") {
		return "the sanitizers cannot start, so checked builds find fewer faults\n" + fault.Warning(low)
	}
	return "the compiler's sanitizers are missing or do not start, so checked builds find fewer faults\n" +
		"install their libraries (on Debian and Ubuntu: apt install libasan8 libubsan1, or libclang-rt-dev for clang)"
}

// compileChecked compiles into dir. Sanitizers that cannot start are a CompileError too.
func (s *sourceProgram) compileChecked(ctx context.Context, t *toolchain, dir string, way checks) error {
	if err := s.withChecks(way.flags).compile(ctx, t, dir, ""); err != nil || !way.sanitizers || !ownTraces {
		return err
	}
	var stderr headBuffer
	limits := s.lang.compileLimits()
	result, err := s.b.Runner.Run(ctx, runner.Command{
		Args:   []string{filepath.Join(dir, outputName)},
		Env:    slices.Concat(s.lang.environ(t, memoryVars(limits.Memory)), checkedEnv(limits, nil), []string{"JUDGE_START_ONLY=1"}),
		Stderr: &stderr, Readable: slices.Concat(t.Runtime, s.lang.Readable), Limits: limits,
	})
	if fault.Observe(ctx, result, err); result.Disturbance != "" {
		fault.Spoil(ctx, result.Disturbance)
	}
	if err == nil && result.Status != runner.OK {
		return &CompileError{Output: "AddressSanitizer does not start: " + oneLine(stderr.String())}
	}
	return err
}

// withChecks returns s with the runtime among its files, and flags after its own.
func (s *sourceProgram) withChecks(flags []string) *sourceProgram {
	sources, lang := *s.snapshot, *s.lang
	// The sanitizers cannot be linked statically, and traces need the line table.
	suited := func(words []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "{static}" || word == "-static" || word == "-s" })
	}
	lang.Compile, lang.Link = suited(lang.Compile), suited(lang.Link)
	if _, isC := lang.hooks.(cHooks); isC && len(lang.Link) > 0 {
		lang.Link = append(lang.Link, flags...)
	}
	sources.lang, sources.spec.Flags = &lang, slices.Concat(suited(s.spec.Flags), flags)
	sources.spec.Limits = BuildLimits{} // a problem sets them for the ordinary build
	sources.files = []*source{{location: location{root: ownFiles}, staged: runtimeName, data: checkedRuntime}}
	for _, f := range s.files {
		checked := *f
		if !f.isData {
			checked.data = lang.hooks.(checkedHooks).checkedSource(f.data)
		}
		sources.files = append(sources.files, &checked)
	}
	return &sourceProgram{s.b, &sources}
}

// checkedEnv returns the settings of the sanitizers and of checked_runtime.h. t may be nil.
func checkedEnv(l runner.Limits, t *Tracing) []string {
	// What is turned off either is harmless in a contest, or costs much time or memory.
	const asan = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:" +
		"detect_stack_use_after_return=0:malloc_context_size=0:quarantine_size_mb=16:print_legend=0:"
	traces := `symbolize=0:stack_trace_format="    at %p"`
	if !ownTraces {
		traces = `stack_trace_format="    at %s:%l":handle_abort=1:handle_sigill=1`
	}
	var sampleAfter time.Duration
	if t != nil && t.After > 0 {
		sampleAfter = max(t.After, 750*time.Millisecond) // an endless recursion must fill the stack first
	}
	return []string{
		"ASAN_OPTIONS=" + asan + traces, "UBSAN_OPTIONS=print_stacktrace=1:" + traces,
		"GLIBCXX_DEBUG_MESSAGE_LENGTH=1000",
		"JUDGE_STACK_BYTES=" + strconv.FormatInt(min(l.Memory/2, units.GiB), 10),
		"JUDGE_TRACE_MS=" + strconv.FormatInt(sampleAfter.Milliseconds(), 10),
	}
}
