package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

type rustHooks struct{ utf8Hooks }

var (
	rustModule = lazy.Regexp(`\bmod\s+(?:r#)?(\w+)\s*([;{])`)
	rustPath   = lazy.Regexp(`(?:#\[\s*path\s*=|\binclude!\s*\()\s*"([^"\n]+\.rs)"`)
	rustMain   = lazy.Regexp(`(?m)^\s*(?:pub\s+)?fn\s+main\s*\(`)
)

func (rustHooks) addImports(s *snapshot, f *source) {
	for _, m := range rustPath().FindAllSubmatch(f.data, -1) {
		s.addIncluded(f, f.dir(), string(m[1]), string(m[1]), nil)
	}
	// A module's file is next to a crate root or mod.rs, and in a subfolder for any other
	// file. Each inline module adds a folder in which it may be.
	dirs := []string{".", strings.TrimSuffix(path.Base(f.path), ".rs")}
	for _, m := range rustModule().FindAllSubmatch(f.data, 1000) {
		name := string(m[1])
		for _, dir := range dirs {
			if m[2][0] == ';' {
				s.addImport(f, f.dir(), path.Join(dir, name+".rs"), nil)
				s.addImport(f, f.dir(), path.Join(dir, name, "mod.rs"), nil)
			} else if len(dirs) < 64 {
				dirs = append(dirs, path.Join(dir, name))
			}
		}
	}
}

func (rustHooks) isMain(_ *snapshot, f *source) bool { return !f.imported && rustMain().Match(f.data) }

func (rustHooks) sample() string { return "fn main() {}\n" }

func (rustHooks) standards() []standard {
	return numberedStandards("Rust ", "--edition=", "2015", "2018", "2021", "2024")
}

// fallbacks are all the other editions, since rustc rejects a source quickly.
func (rustHooks) fallbacks(string, func(string, ...string) string) []string {
	return []string{"2024", "2018", "2015"}
}

func (rustHooks) probe(ctx context.Context, t *toolchain) error {
	out, err := runTrusted(ctx, nil, t.Path, "--print", "sysroot")
	if err != nil {
		return err
	}
	root := firstLine(out)
	if inRoot := filepath.Join(root, "bin", "rustc"); fileStamp(inRoot) != "" {
		t.Path = inRoot
	}
	t.Path = realPath(t.Path)
	if out, err = runTrusted(ctx, nil, t.Path, "--version"); err != nil {
		return err
	}
	t.Version, t.Values["{std}"] = firstLine(out), []string{"--edition=2021"}

	// rustc links through a C compiler.
	linker := &toolchain{Path: cmp.Or(lookPath("cc"), lookPath("gcc"), lookPath("clang")), Values: vars{}}
	if linker.Path == "" {
		return errors.New("it links with a C compiler, and there is none: install gcc")
	}
	if err := (cHooks{}).probe(ctx, linker); err != nil {
		return fmt.Errorf("it links with %s, which fails: %w", linker.Path, err)
	}
	t.dependOn(linker.Path)
	t.Values["{linker}"], t.Env, t.Runtime = []string{linker.Path}, linker.Env, linker.Runtime
	t.Readable = slices.Concat(nonSystem(t.Path), prefixPaths(root, "lib"), linker.Readable)
	return nil
}
