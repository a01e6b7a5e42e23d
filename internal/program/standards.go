package program

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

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

var nameAndVersion = lazy.Regexp(`\A(.*?)[- ]?([0-9][0-9.]*)\z`)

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
