package program

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

//go:embed checked_runtime.h
var checkedRuntime []byte

const (
	runtimeName = "judge-checks.c" // of checkedRuntime, in the compiler's folder

	// ownTraces is whether checkedRuntime prints call stacks on this system.
	ownTraces = runtime.GOOS == "linux"

	// The checks leave out what is undefined only in theory, such as 1 << 31 in C.
	undefinedChecks = "-fsanitize=signed-integer-overflow,shift-exponent,bounds,return,unreachable,builtin"
)

// sanitizerFlags are the ways to use the sanitizers, best first. gold links in a third of
// the time, which for a short program is most of the build.
var sanitizerFlags = [][]string{
	{"-fsanitize=address,integer-divide-by-zero", undefinedChecks, "-fno-sanitize-recover=all", "-fuse-ld=gold"},
	{"-fsanitize=address,integer-divide-by-zero", undefinedChecks, "-fno-sanitize-recover=all"},
}

func (c cHooks) checks(ctx context.Context, s *sourceProgram, t *toolchain) (ways [][]string, lacks string, err error) {
	flags, err := s.workingSanitizers(ctx, t)
	if err != nil {
		return nil, "", err
	}
	if flags == nil {
		flags = []string{undefinedChecks, "-fsanitize-undefined-trap-on-error"} // these need no library
		lacks = "the sanitizers of " + filepath.Base(t.Path) + " do not work here, so fewer faults are found; " +
			"install its libraries (on Debian and Ubuntu: apt install libasan8 libubsan1, or libclang-rt-dev for clang)"
		if low := s.b.LowLimits(); strings.Contains(low, "ulimit -Hv") || strings.Contains(low, "ulimit -Hd") {
			lacks = "the sanitizers cannot start, so fewer faults are found: " + fault.Warning(low)
		}
	}
	flags = slices.Concat(flags, []string{"-g1", "-Wno-error", "-include", runtimeName, "-D_GLIBCXX_ASSERTIONS", "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE"})
	best := []string{"-O0", "-D_GLIBCXX_DEBUG"}
	if slices.ContainsFunc(s.files, func(f *source) bool {
		return bytes.Contains(f.data, []byte("ext/pb_ds")) || bytes.Contains(f.data, []byte("extc++.h"))
	}) {
		best = append(best, "-D__JUDGE_PB_DS")
	}
	// Some programs link only if optimised, or do not compile with the debug mode's containers.
	return [][]string{slices.Concat(flags, fixedAddresses(), best), slices.Concat(flags, fixedAddresses(), []string{"-O1"})}, lacks, nil
}

// fixedAddresses makes an address in a trace the same as in the executable. It also keeps
// the program out of AddressSanitizer's heap, where a large vm.mmap_rnd_bits could put it.
func fixedAddresses() []string {
	if !ownTraces {
		return nil
	}
	return []string{"-fno-pie", "-no-pie"}
}

func (rustHooks) checks(context.Context, *sourceProgram, *toolchain) (ways [][]string, lacks string, err error) {
	flags := []string{"-Coverflow-checks=on", "-Cdebug-assertions=on"}
	if !ownTraces {
		return [][]string{flags}, "", nil
	}
	traced := []string{
		"-Cdebuginfo=1", "-Cstrip=none", "-Crelocation-model=static",
		"-Clink-args=-D__JUDGE_RUST " + runtimeName + " -Wl,--wrap=_Unwind_RaiseException -lgcc_s -lc",
	}
	return [][]string{slices.Concat(flags, traced), flags}, "", nil
}

// workingSanitizers returns the first of sanitizerFlags with which a program builds and
// runs, or nil. Only a success is cached, so that installing the libraries takes effect.
func (s *sourceProgram) workingSanitizers(ctx context.Context, t *toolchain) ([]string, error) {
	const namespace = "toolchain"
	return s.b.sanitizers.Get(ctx, s.lang, func(ctx context.Context) ([]string, error) {
		key := func(flags []string) string {
			return cache.Key(fmt.Sprintf("%q", []any{flags, t.Path, t.Stamps, s.lang.Compile, s.lang.Link, s.b.Runner.Isolation(), s.b.LowLimits(), lookPath("ld.gold")}))
		}
		for _, flags := range sanitizerFlags {
			if _, ok := s.b.Cache.Get(namespace, key(flags)); ok {
				return flags, nil
			}
		}
		for _, flags := range sanitizerFlags {
			var works bool
			if _, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
				works, err = s.sampleRuns(ctx, t, slices.Concat(flags, fixedAddresses()))
				return !works, err
			}); err != nil {
				return nil, err
			}
			if works {
				_ = s.b.Cache.Put(namespace, key(flags), []byte("works")) // failing only costs another try
				return flags, nil
			}
		}
		return nil, nil
	})
}

// sampleRuns reports whether an empty C or C++ program builds with flags, and then runs.
func (s *sourceProgram) sampleRuns(ctx context.Context, t *toolchain, flags []string) (bool, error) {
	dir, remove, err := s.b.Cache.TempDir()
	if err != nil {
		return false, err
	}
	defer remove()
	main := &source{staged: "src/sample" + s.lang.Extensions[0], data: []byte("int main(void) { return 0; }\n"), unit: true}
	sample := &sourceProgram{s.b, &snapshot{lang: s.lang, main: main, files: []*source{main}}}
	if err := sample.withChecks(flags).compile(ctx, t, dir, ""); errors.As(err, new(*CompileError)) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	limits := s.lang.compileLimits()
	result, err := s.b.Runner.Run(ctx, runner.Command{
		Args: []string{filepath.Join(dir, outputName)}, Env: s.lang.environ(t, memoryVars(limits.Memory)),
		Readable: slices.Concat(t.Runtime, s.lang.Readable), Limits: limits,
	})
	fault.Observe(ctx, result, err)
	return result.Status == runner.OK, err
}

// lineDirective matches what a tool that bundles a library leaves in a source.
var lineDirective = lazyRegexp(`(?m)^#line \d+( "[^"\n]*")?`)

// withChecks returns s with the runtime among its files, and flags after its own.
func (s *sourceProgram) withChecks(flags []string) *sourceProgram {
	sources, lang := *s.snapshot, *s.lang
	// The sanitizers cannot be linked statically, and traces need the line table.
	unsuited := func(word string) bool { return word == "{static}" || word == "-static" || word == "-s" }
	lang.Compile, lang.Link = slices.DeleteFunc(slices.Clone(lang.Compile), unsuited), slices.DeleteFunc(slices.Clone(lang.Link), unsuited)
	if _, isC := lang.hooks.(cHooks); isC && len(lang.Link) > 0 {
		lang.Link = append(lang.Link, flags...)
	}
	sources.lang, sources.spec.Flags = &lang, slices.Concat(s.spec.Flags, flags)
	sources.spec.Limits = BuildLimits{} // a problem sets them for the ordinary build
	sources.files = nil
	for _, f := range s.files {
		numbered := *f
		numbered.data = lineDirective().ReplaceAll(f.data, nil)
		sources.files = append(sources.files, &numbered)
	}
	sources.files = append(sources.files, &source{location: location{root: ownFiles}, staged: runtimeName, data: checkedRuntime})
	return &sourceProgram{s.b, &sources}
}
