package program

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// standardName is the file in which a build names its standard, unless that is the default.
const standardName = "standard.txt"

// A standard is one version of a language, such as C++17 or an edition of Rust.
type standard struct {
	version   string   // what follows the language's id in --lang, as "17"
	name      string   // for display, as "C++17"
	flags     []string // the value of {std}
	extension string   // of the main file, if that selects it and not a flag
}

// standardHooks are the optional hooks of a language that has several standards.
type standardHooks interface {
	standards() []standard

	// fallbacks returns the versions, best first, under which a source may compile that
	// failed under the default with these messages. check compiles the source under a
	// version with extra flags, keeps nothing, and returns the messages.
	fallbacks(messages string, check func(version string, flags ...string) string) []string
}

// numberedStandards returns standards whose name and flag are a prefix and the version.
func numberedStandards(name, flag string, versions ...string) (list []standard) {
	for _, v := range versions {
		list = append(list, standard{version: v, name: name + v, flags: []string{flag + v}})
	}
	return list
}

// standards returns those that the language's compile command can be given. There are
// none if a user's command leaves out {std}, and so fixes the standard itself.
func (l *language) standards() []standard {
	h, ok := l.hooks.(standardHooks)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(h.standards(), func(std standard) bool { return std.flags != nil && !slices.Contains(l.Compile, "{std}") })
}

func (l *language) standard(version string) *standard {
	all := l.standards()
	if i := slices.IndexFunc(all, func(std standard) bool { return std.version == version }); i >= 0 {
		return &all[i]
	}
	return nil
}

var nameAndVersion = lazyRegexp(`\A(.*?)[- ]?([0-9]+)\z`)

// byStandard resolves a name such as "cpp17". Its results are all nil if the name does not
// start with a language that has standards.
func (t *Languages) byStandard(name string) (*language, *standard, error) {
	m := nameAndVersion().FindStringSubmatch(name)
	if m == nil {
		return nil, nil, nil
	}
	l := t.byName(strings.Replace(m[1], "gnu", "c", 1)) // as in GCC's gnu++17
	if l == nil {
		return nil, nil, nil
	}
	h, ok := l.hooks.(standardHooks)
	if !ok {
		return nil, nil, nil
	}
	if std := l.standard(m[2]); std != nil {
		return l, std, nil
	}
	var names []string
	for _, std := range h.standards() {
		if std.version == m[2] {
			return nil, nil, fmt.Errorf(`cannot build as %s: the compile command of [%s] in languages.toml has no "{std}"; add it there, or give --lang %[2]s`, std.name, l.id)
		}
		if std.flags != nil {
			names = append(names, l.id+std.version)
		}
	}
	return nil, nil, fmt.Errorf("%q is no standard of %s; choose from %s", name, l.title(), strings.Join(append(names, l.id), ", "))
}

// requested returns the standard that a name such as "cpp17" asks of the program's
// language, or nil.
func (s *sourceProgram) requested(name string) *standard {
	if name == "" {
		return nil
	}
	if l, std, _ := s.b.Languages.resolve(name); l != nil && std != nil && l.hooks == s.lang.hooks {
		return s.lang.standard(std.version)
	}
	return nil
}

// requestedVersions describes the standards that were asked for, for a cache key.
func (s *sourceProgram) requestedVersions() string {
	return fmt.Sprint(s.requested(s.spec.Lang), s.requested(s.spec.Prefer))
}

// under returns the program and the toolchain as they are under a standard. nil is the default.
func (s *sourceProgram) under(std *standard, t *toolchain) (*sourceProgram, *toolchain) {
	if std == nil {
		return s, t
	}
	if std.extension != "" {
		renamed, main := *s.snapshot, *s.main
		renamed.main, renamed.files = &main, slices.Clone(s.files)
		renamed.files[slices.Index(s.files, s.main)] = &main
		renamed.rename(&main, strings.TrimSuffix(path.Base(main.staged), path.Ext(main.staged)), std.extension)
		return &sourceProgram{s.b, &renamed}, t
	}
	changed := *t
	changed.Values = maps.Clone(t.Values)
	changed.Values["{std}"] = std.flags
	return s, &changed
}

// compileUnderAny compiles into dir under the first standard that works. If none does, the
// messages are those of the first, which is the one that the user expects.
func (s *sourceProgram) compileUnderAny(ctx context.Context, t *toolchain, dir string) error {
	if only := s.requested(s.spec.Lang); only != nil {
		return s.compileUnder(ctx, t, dir, only, (*sourceProgram).compileWithHeader)
	}
	preferred := s.requested(s.spec.Prefer)
	err := s.compileUnder(ctx, t, dir, preferred, (*sourceProgram).compileWithHeader)
	first := rejection(err)
	if first == nil || len(s.lang.standards()) == 0 || slices.ContainsFunc(s.spec.Flags, func(f string) bool { return strings.HasPrefix(f, "-std=") }) {
		return err
	}
	err = s.compileUnderOthers(ctx, t, dir, preferred, first)
	if last, ok := errors.AsType[*CompileError](err); ok {
		// After a broken limit, another try may still succeed.
		return &CompileError{Output: first.Output, Limit: last.Limit}
	}
	return err
}

// compileUnderOthers goes on after the standard tried has ended in failure. It stops at
// anything but a rejection, so that a source costs at most one broken limit.
func (s *sourceProgram) compileUnderOthers(ctx context.Context, t *toolchain, dir string, tried *standard, failure *CompileError) error {
	// A precompiled header for each standard would be large, and seldom used.
	plain := func(s *sourceProgram, ctx context.Context, t *toolchain, dir string) error {
		return s.compile(ctx, t, dir, "")
	}
	var err error = failure
	if tried != nil {
		if err = s.compileUnder(ctx, t, dir, nil, plain); rejection(err) == nil {
			return err
		}
	}
	check := func(version string, flags ...string) string {
		if rejection(err) == nil {
			return ""
		}
		s, t := s.under(s.lang.standard(version), t)
		argv, readable := slices.Concat(s.lang.Compile, s.spec.Flags, flags), slices.Concat(t.Readable, s.lang.Readable)
		checkErr := s.runStep(ctx, t, argv, s.stagedFS(), readable, "")
		if r := rejection(checkErr); r != nil {
			return r.Output
		} else if checkErr != nil {
			err = checkErr
		}
		return ""
	}
	for _, version := range s.lang.hooks.(standardHooks).fallbacks(rejection(err).Output, check) {
		std := s.lang.standard(version)
		done := slices.Equal(std.flags, t.Values["{std}"]) && std.flags != nil || tried != nil && tried.version == version
		if !done && rejection(err) != nil {
			err = s.compileUnder(ctx, t, dir, std, plain)
		}
	}
	return err
}

// rejection returns err if it is a compiler's judgement of the sources, else nil.
func rejection(err error) *CompileError {
	if failure, ok := errors.AsType[*CompileError](err); ok && !failure.Limit {
		return failure
	}
	return nil
}

// compileUnder empties dir, compiles into it, and records the standard there.
func (s *sourceProgram) compileUnder(ctx context.Context, t *toolchain, dir string, std *standard,
	compile func(*sourceProgram, context.Context, *toolchain, string) error,
) error {
	if err := emptyDir(dir); err != nil {
		return err
	}
	s, t = s.under(std, t)
	if err := compile(s, ctx, t, dir); err != nil || std == nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, standardName), []byte(std.version), 0o644)
}

// builtUnder returns the standard of the build in dir, or nil for the default.
func (s *sourceProgram) builtUnder(dir string) *standard {
	version, err := os.ReadFile(filepath.Join(dir, standardName))
	if err != nil {
		return nil
	}
	return s.lang.standard(string(version))
}

// Standard names the standard of a program that has been built, as "C++17". It is ""
// for its language's default, unless that was asked for by name.
func (p *Program) Standard(ctx context.Context) string {
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return ""
	}
	return config.standard
}
