package program

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/runner"
)

// A checked build is the ordinary one with more flags, and with checked_runtime.h. It stops
// at the first undefined behaviour that it notices, and prints the cause and the call stack.

// checkedHooks are the optional hooks of a language that has a checked build.
type checkedHooks interface {
	// checks returns the ways to build s, best first, and what this machine cannot check, or "".
	checks(ctx context.Context, s *sourceProgram, t *toolchain) (ways [][]string, lacks string, err error)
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

// Unchecked says what a checked build that has been built cannot find on this machine, and
// how to change that. It is usually "".
func (p *Program) Unchecked(ctx context.Context) string {
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return ""
	}
	return config.unchecked
}

// buildChecked starts from the ordinary build, which gives the standard and any compile error.
func (s *sourceProgram) buildChecked(ctx context.Context, t *toolchain) (*runConfig, error) {
	ordinary, err := s.ordinary.config.Get(ctx, s.ordinary.build)
	if err != nil {
		return nil, err
	}
	s, t = s.under(s.builtUnder(ordinary.dir), t)
	ways, lacks, err := s.lang.hooks.(checkedHooks).checks(ctx, s, t)
	if err != nil {
		return nil, err
	}
	key := cache.Key(ordinary.dir, fmt.Sprintf("%q", ways), memo.Build())
	dir, err := s.b.Cache.Dir(ctx, buildNamespace, key, fillEntry(ctx, func(ctx context.Context, dir string) (err error) {
		for _, flags := range ways {
			if err := emptyDir(dir); err != nil {
				return err
			}
			if err = s.withChecks(flags).compile(ctx, t, dir, ""); rejection(err) == nil {
				break
			}
		}
		return err
	}))
	config := *ordinary
	if failure, ok := errors.AsType[*CompileError](err); ok { // a source that compiles is never CE
		config.unchecked = s.spec.Name + " ran without checks, since it does not compile with them: " + Cause(s.explain(failure.Output))
		return &config, nil
	} else if err != nil {
		return nil, err
	}
	s.runFrom(dir, t, &config)
	config.unchecked, config.names = lacks, s.userPaths(".")
	config.traces = newSymbolizer(filepath.Join(dir, outputName), s.snapshot)
	return &config, nil
}

// checkedEnv returns the settings of the sanitizers and of checked_runtime.h.
func checkedEnv(l runner.Limits) []string {
	// What is turned off either is harmless in a contest, or costs much time or memory.
	const asan = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:" +
		"detect_stack_use_after_return=0:malloc_context_size=0:quarantine_size_mb=16:print_legend=0:"
	traces := `symbolize=0:stack_trace_format="    at %p":print_summary=0`
	if !ownTraces {
		traces = `stack_trace_format="    at %s:%l":handle_abort=1:handle_sigill=1`
	}
	return []string{
		"ASAN_OPTIONS=" + asan + traces, "UBSAN_OPTIONS=print_stacktrace=1:" + traces,
		"GLIBCXX_DEBUG_MESSAGE_LENGTH=1000",
		"JUDGE_STACK_BYTES=" + strconv.FormatInt(min(l.Memory/2, units.GiB), 10),
		"JUDGE_TRACE_MS=" + strconv.FormatInt(l.CPU.Milliseconds()*9/10, 10),
	}
}
