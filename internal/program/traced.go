package program

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"github.com/judge/judge/internal/base/units"
)

// Tracing says how a runtime is to report a failure that it would otherwise not notice.
type Tracing struct {
	// Stack, if set, replaces the size of the runtime's stack. Ordinarily a stack may use all
	// the memory, so the limit ends an endless recursion before the runtime can report it.
	Stack int64

	// After, if set, is when a runtime that can do so starts to print where the program is.
	After time.Duration
}

// tracingHooks are the optional hooks of a language whose runtime must be asked for a trace.
type tracingHooks interface {
	// trace returns the environment of a traced run, given the ordinary one.
	trace(t Tracing, env []string) []string
	// traceFiles returns what such a run needs in its working folder.
	traceFiles() Files
}

// Traced returns the same build, to be run so that its traces name as many lines as they can.
// No verdict may depend on such a run.
func (p *Program) Traced(t Tracing) *Program {
	traced := &Program{
		name: p.name, language: p.language, runner: p.runner, cache: p.cache, backend: p.backend, digest: p.digest,
		overlay: Files{}, tracing: &t,
	}
	maps.Copy(traced.overlay, p.overlay)
	if h := traced.tracingHooks(); h != nil {
		maps.Copy(traced.overlay, h.traceFiles())
	}
	return traced
}

// tracingHooks returns nil unless the program is traced, and its language has such hooks.
func (p *Program) tracingHooks() (h tracingHooks) {
	if s, ok := p.backend.(*sourceProgram); ok && p.tracing != nil {
		h, _ = s.lang.hooks.(tracingHooks)
	}
	return h
}

// sizes returns the sizes of the runtime's heap and stack under a memory limit.
func (p *Program) sizes(memory int64) vars {
	sizes := memoryVars(memory)
	if p.tracing != nil && p.tracing.Stack > 0 {
		sizes["{stack_kib}"] = []string{strconv.FormatInt(p.tracing.Stack/units.KiB, 10)}
	}
	return sizes
}

//go:embed traced.py
var pythonTracer string

// pythonTracerFolder is within the working folder. Python imports a sitecustomize.py on its path as it starts.
const pythonTracerFolder = ".judge"

func (pythonHooks) traceFiles() Files {
	return Files{pythonTracerFolder + "/sitecustomize.py": &fstest.MapFile{Data: []byte(pythonTracer), Mode: 0o644}}
}

func (pythonHooks) trace(t Tracing, env []string) []string {
	search := "PYTHONPATH=" + pythonTracerFolder
	if i := slices.IndexFunc(env, func(v string) bool { return strings.HasPrefix(v, "PYTHONPATH=") }); i >= 0 {
		search += ":" + strings.TrimPrefix(env[i], "PYTHONPATH=")
		env = slices.Delete(env, i, i+1)
	}
	return append(env, search,
		"JUDGE_STACK_BYTES="+strconv.FormatInt(t.Stack, 10), "JUDGE_TRACE_MS="+strconv.FormatInt(t.After.Milliseconds(), 10))
}

func (csharpHooks) traceFiles() Files { return nil }

func (csharpHooks) trace(_ Tracing, env []string) []string {
	return append(env, "MONO_ENV_OPTIONS=--debug")
}
