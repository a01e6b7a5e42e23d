package program

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/fault"
)

// cHooks serve C and C++.
type cHooks struct {
	defaultHooks
	plusPlus bool
}

var cMain = lazy.Regexp(`\bmain\s*\([^;{}]*\)[^;{}]*\{`)

func (cHooks) isMain(_ *snapshot, f *source) bool {
	return !f.imported && cMain().Match(stripCode(f.data))
}

// mentions gives kadane for kadane.h, whose functions kadane.c defines.
func (cHooks) mentions(f *source) []string { return []string{stemOf(f.path)} }

func (cHooks) arrange(s *snapshot) {
	for _, f := range s.files {
		if f.imported && f != s.main {
			f.unit = false // it is compiled where it is included
		}
	}
}

func (c cHooks) sample() string {
	if c.plusPlus {
		return "#include <cstdio>\nint main() { delete new int; return std::puts(\"\") < 0; }\n"
	}
	return "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n"
}

func (c cHooks) standards() []standard {
	if c.plusPlus {
		return numberedStandards("C++", "-std=gnu++", "98", "03", "11", "14", "17", "20", "23", "26")
	}
	c23 := standard{version: "23", name: "C23", flags: []string{"-std=gnu2x"}} // GCC before 14 knows no other spelling
	return append(numberedStandards("C", "-std=gnu", "89", "90", "99", "11", "17"), c23)
}

var (
	// cError matches an error without its suggestion, which differs between standards.
	cError = lazy.Regexp(`(?m)^.*:\d+:\d+: (?:fatal )?error: [^;\n]*`)
	cGets  = lazy.Regexp(`\bgets\b`)
	cTypo  = lazy.Regexp(`error: (?:expected |stray |missing |request for member|redeclaration|.*(?:was not declared|does not name a type|No such file))`)
)

// fallbacks for C++ avoids a slow compile under each standard. If an old standard, whose
// headers are small, gives the same first error as the newest, so do all between them.
func (c cHooks) fallbacks(messages string, check func(string, ...string) string) []string {
	if !c.plusPlus {
		return []string{"23", "99", "89"}
	}
	first := cError().FindString(messages)
	repeats := func(version string) bool { return strings.Contains(check(version, "-fsyntax-only"), first) }
	switch {
	case first == "": // the linker failed
		return nil
	case !cTypo().MatchString(first) && !repeats("17"): // some rules, as for aggregates, were loosest then
	case !cGets().MatchString(first) && repeats("98"): // <iostream> declares gets in C++11 alone
		return nil
	case repeats("11"):
		return []string{"98"}
	}
	return []string{"17", "20", "14", "11", "98"}
}

var gccDriver = lazy.Regexp(`(?m)^COLLECT_GCC=(/.*)$`)

func (c cHooks) probe(ctx context.Context, t *toolchain) error {
	about, err := runTrusted(ctx, nil, t.Path, "-v")
	if err != nil {
		return err
	}
	if m := gccDriver().FindStringSubmatch(about); m != nil {
		t.Path = m[1]
	}
	// Resolve links, but not clang++ to clang: the name selects the language.
	for range 16 {
		target, err := os.Readlink(t.Path)
		if err != nil || c.plusPlus && !strings.Contains(filepath.Base(target), "++") {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(realPath(filepath.Dir(t.Path)), target)
		}
		t.Path = target
	}
	version, err := runTrusted(ctx, nil, t.Path, "--version")
	if err != nil {
		return err
	}
	t.Version = firstLine(version)
	if t.Readable = installPaths(t.Path); len(t.Readable) > 0 {
		prefix := filepath.Dir(filepath.Dir(realPath(t.Path)))
		if target, err := runTrusted(ctx, nil, t.Path, "-dumpmachine"); err == nil && firstLine(target) != "" {
			t.Readable = append(t.Readable, prefixPaths(prefix, firstLine(target))...) // conda's system root
		}
		t.Runtime = prefixPaths(prefix, "lib", "lib64")
		t.Env = []string{"PATH=" + filepath.Dir(t.Path) + ":/usr/local/bin:/usr/bin:/bin"}
	}
	return c.chooseFlags(ctx, t)
}

// chooseFlags finds the newest standard that the compiler accepts, and whether it can
// link statically, which makes every run start faster.
func (c cHooks) chooseFlags(ctx context.Context, t *toolchain) error {
	cannotWrite := func(err error) error {
		fault.Spoil(ctx, "cannot try "+t.Path+": "+err.Error()+"; free some space there, or set TMPDIR to another folder")
		return err
	}
	dir, err := os.MkdirTemp("", "judge-probe")
	if err != nil {
		return cannotWrite(err)
	}
	defer os.RemoveAll(dir)
	// C23 is left out: it rejects much code that was written for the others.
	file, standards := filepath.Join(dir, "a.c"), []string{"-std=gnu17", "-std=gnu11"}
	if c.plusPlus {
		file, standards = file+"pp", []string{"-std=gnu++23", "-std=gnu++20", "-std=gnu++17", "-std=gnu++14"}
	}
	// Before glibc 2.34, std::thread crashes in a static program.
	const guard = "#if defined STATIC && defined __cplusplus && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34\n#error\n#endif\n"
	if err := os.WriteFile(file, []byte(c.sample()+guard), 0o600); err != nil {
		return cannotWrite(err)
	}
	linkings := [][]string{{"-static"}, {}}
	if runtime.GOOS == "darwin" {
		linkings = linkings[1:]
	}
	for _, static := range linkings {
		for _, std := range standards {
			argv := slices.Concat([]string{t.Path, std, "-o", filepath.Join(dir, "a"), file, "-lm", "-pthread"}, static)
			if len(static) > 0 {
				argv = append(argv, "-DSTATIC")
			}
			if _, err = runTrusted(ctx, nil, argv...); err == nil {
				t.Values["{std}"], t.Values["{static}"] = []string{std}, static
				return nil
			}
		}
	}
	return err
}

// stripCode returns C-like code with its comments and literals replaced by spaces.
func stripCode(text []byte) []byte {
	out := bytes.Clone(text)
	for i := 0; i < len(text); {
		var open, end string
		var multiline bool
		switch rest := text[i:]; {
		case bytes.HasPrefix(rest, []byte("//")):
			open, end = "//", "\n"
		case bytes.HasPrefix(rest, []byte("/*")):
			open, end = "/*", "*/"
		case bytes.HasPrefix(rest, []byte(`"""`)):
			open, end = `"""`, `"""`
		case rest[0] == '`':
			open, end, multiline = "`", "`", true
		case rest[0] == '"' || rest[0] == '\'':
			open, end = string(rest[:1]), string(rest[:1])
		default:
			i++
			continue
		}
		j := i + len(open)
		for j < len(text) && !bytes.HasPrefix(text[j:], []byte(end)) && (multiline || len(open) > 1 || text[j] != '\n') {
			if text[j] == '\\' && open[0] != '/' {
				j++
			}
			j++
		}
		for j = min(j+len(end), len(text)); i < j; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
	}
	return out
}
