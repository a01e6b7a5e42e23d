package program

import (
	_ "embed"
	"regexp"
	"runtime"
	"slices"
)

//go:embed checked_runtime.h
var checkedRuntime []byte

const (
	runtimeName = "judge-checks.c" // of checkedRuntime, in the compiler's folder

	// ownTraces is whether checkedRuntime prints call stacks on this system.
	ownTraces = runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")

	// The checks leave out what is undefined only in theory, such as 1 << 31 in C.
	undefinedChecks = "-fsanitize=signed-integer-overflow,shift-exponent,bounds,return,unreachable,builtin"
)

func (cHooks) checks(s *snapshot) []checks {
	always := []string{
		undefinedChecks, "-g1", "-w", "-include", runtimeName,
		"-D_GLIBCXX_ASSERTIONS", "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
	}
	if ownTraces {
		// An address in a trace is then the same as in the executable. It also keeps the program
		// out of AddressSanitizer's heap, where a large vm.mmap_rnd_bits could put it.
		always = append(always, "-fno-pie", "-no-pie")
	}
	if s.mentions(`operator\s+delete\s*(\[\s*\]\s*)?\([^,()]*\)`) {
		// AddressSanitizer's sized delete does not call the program's own, as the library's does.
		always = append(always, "-fno-sized-deallocation")
	}
	sanitizers := []string{"-fsanitize=address,integer-divide-by-zero", "-fno-sanitize-recover=all"}
	traps := []string{"-fsanitize-undefined-trap-on-error"} // these need no library

	// Some programs link only if optimised, or do not compile with the debug mode's containers.
	best, safest := s.debugModeFlags(), []string{"-O1"}
	if ownTraces && lookPath("ld.gold") != "" { // it links in a third of the time, which for a short program is most of the build
		best = append(best, "-fuse-ld=gold")
	}
	// With this, an index or a pointer that was never set is surely invalid. It needs GCC 12.
	unset := []string{"-ftrivial-auto-var-init=pattern"}
	return []checks{
		{slices.Concat(always, sanitizers, best, unset), true},
		{slices.Concat(always, sanitizers, best), true}, {slices.Concat(always, sanitizers, safest), true},
		{slices.Concat(always, traps, best), false}, {slices.Concat(always, traps, safest), false},
	}
}

// slowHeaders are parts of <bits/stdc++.h> that no other part needs: the include guard of
// each, and the words by which a source may use it. Together they are a fifth of the build.
var slowHeaders = [][2]string{
	{"_GLIBCXX_REGEX", `regex|[sc]match`},
	{"_GLIBCXX_FILESYSTEM", `filesystem`},
	{"_GLIBCXX_FUTURE", `future|async|promise|packaged_task`},
	{"_GLIBCXX_VALARRAY", `valarray|slice`},
	{"_GLIBCXX_RANDOM", `random|mt19937|_distribution|_engine|minstd|ranlux|knuth_b|seed_seq`},
}

// debugModeFlags turn on libstdc++'s debug mode, which checks every use of a container.
func (s *snapshot) debugModeFlags() []string {
	flags := []string{"-O0", "-D_GLIBCXX_DEBUG"}
	if s.mentions(`ext/pb_ds|extc\+\+\.h`) {
		flags = append(flags, "-D__JUDGE_PB_DS")
	}
	for _, h := range slowHeaders {
		if !s.mentions(`extc\+\+\.h|` + h[1]) {
			flags = append(flags, "-D"+h[0])
		}
	}
	return flags
}

// mentions reports whether a source matches the pattern.
func (s *snapshot) mentions(pattern string) bool {
	re := regexp.MustCompile(pattern)
	return slices.ContainsFunc(s.files, func(f *source) bool { return !f.isData && re.Match(f.data) })
}

func (rustHooks) checks(*snapshot) []checks {
	flags := []string{"-Coverflow-checks=on", "-Cdebug-assertions=on"}
	if !ownTraces {
		return []checks{{flags: flags}}
	}
	traced := []string{
		"-Cdebuginfo=1", "-Cstrip=none", "-Crelocation-model=static",
		"-Clink-args=-D__JUDGE_RUST " + runtimeName + " -Wl,--wrap=_Unwind_RaiseException -lgcc_s -lc",
	}
	return []checks{{flags: slices.Concat(flags, traced)}, {flags: flags}}
}
