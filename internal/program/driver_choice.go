package program

import (
	"cmp"
	"slices"

	"github.com/judge/judge/internal/base/lazy"
)

// A folder often has a function together with a program that tries it. This file makes the
// function's file the submission.

// forDriver adds to a language's entries the files that a driver would call, if one is needed.
func (s *snapshot) forDriver(table *Languages, l *language, entries []entry, roles map[string]role) []entry {
	if !s.spec.needsDriver() {
		return entries
	}
	id := s.spec.Drivers.idFor(l)
	if id == "" {
		for i := range entries {
			entries[i].noDriver = true
		}
		return entries
	}
	called := slices.DeleteFunc(slices.Clone(s.listed), func(name string) bool { return !l.isSolution(name) })
	if len(called) == 0 {
		// Building the program will report a driver that cannot be read.
		if d, err := readDriver(table, s.spec.Drivers.ByLanguage[id], id); err == nil {
			called = s.definers(l, d.calls())
		}
		// Several may be the parts of one compiled program, which would leave out another entry.
		slices.SortStableFunc(called, func(a, b string) int { return cmp.Compare(roles[a], roles[b]) })
		if !l.hooks.allowsSeveralMains() {
			called = called[:min(len(called), 1)]
		}
	}
	for _, name := range called {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.path == name || e.noMain })
		entries = append(entries, entry{path: name, lang: l, role: roles[name], called: true, named: s.problemOf(name) == s.spec.Problem})
	}
	return entries
}

var (
	// call matches a call. Its first group is set for a method that is not the submission's.
	call = lazy.Regexp(`(?:[sS]olution(?:\(\))?\.|(\.))?(\w+) ?\(`)

	// definition matches a function or a class that starts with a keyword, or else with a type.
	// It passes over a script's comment, with no group set.
	definition = lazy.Regexp(`#.*|\b(?:def|class|fn|fun|func|function) +(\w+)|[\w>\]][\s*&]+(\w+)\s*\([^;{}()]*\)[\w\s]*\{`)
)

// defined returns the names of a source's functions and classes.
func defined(text []byte) (names []string) {
	for _, m := range definition().FindAllStringSubmatch(string(stripCode(text)), -1) {
		if name := cmp.Or(m[1:]...); !slices.Contains([]string{"", "if", "for", "while", "switch"}, name) {
			names = append(names, name)
		}
	}
	return names
}

// calls returns the names that the driver calls and does not define.
func (d *Driver) calls() map[string]bool {
	names, own := map[string]bool{}, []string{}
	for _, f := range d.Files {
		for _, m := range call().FindAllStringSubmatch(string(f.Data), -1) {
			names[m[2]] = names[m[2]] || m[1] == ""
		}
		own = append(own, defined(f.Data)...)
	}
	for _, name := range own {
		delete(names, name)
	}
	return names
}

// definers returns the folder's sources in a language that define one of the names.
func (s *snapshot) definers(l *language, names map[string]bool) (paths []string) {
	all, _ := s.readAs(l, s.listed)
	for _, f := range all.files {
		if f.unit && slices.ContainsFunc(defined(f.data), func(name string) bool { return names[name] }) {
			paths = append(paths, f.path)
		}
	}
	return paths
}
