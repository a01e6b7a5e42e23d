package program

import (
	"path"
	"slices"
	"strings"
)

// similarSpeed maps a built-in language to an older one that is about as fast. Few problems
// have an allowance for the first, and it would be unfair with none.
var similarSpeed = map[string]string{"csharp": "java", "kotlin": "java", "ruby": "python"}

// lineage returns the id of l, then that of its base, and so on.
func (t *Languages) lineage(l *language) (ids []string) {
	for l != nil && !slices.Contains(ids, l.id) {
		base := l.Base
		ids, l = append(ids, l.id), t.find(func(l *language) bool { return l.id == base })
	}
	return ids
}

// AllowanceIDs returns the ids under which a problem's allowance for a language may be,
// best first. The name may be anything that --lang takes.
func (t *Languages) AllowanceIDs(name string) []string {
	l, _, _ := t.resolve(name)
	if l == nil {
		return []string{name}
	}
	ids := t.lineage(l)
	if similar, ok := similarSpeed[ids[len(ids)-1]]; ok && l.hooks != hooks(defaultHooks{}) { // not for a user's own entry
		ids = append(ids, similar)
	}
	return ids
}

// variant returns the language that is to build a snapshot: its own, or one based on that,
// as PyPy is on Python, which the main file's #! line or Spec.Prefer names.
func (t *Languages) variant(s *snapshot) *language {
	based := func(l *language) bool { return l.Base == s.lang.id && l.hooks == s.lang.hooks }
	// A problem's own programs must work wherever the base does, so the variant must be installed.
	if l := t.find(func(l *language) bool { return l.id == s.spec.Prefer }); l != nil && based(l) && l.installed() {
		return l
	}
	command := interpreterName(shebang(s.main.data))
	named := func(l *language) bool {
		return slices.ContainsFunc(l.Tool, func(tool string) bool { return interpreterName([]string{tool}) == command })
	}
	if s.spec.Lang != "" || command == "" || named(s.lang) {
		return s.lang
	}
	submitted := s.spec.Alone || s.spec.Disk != ""
	if l := t.find(func(l *language) bool { return based(l) && named(l) }); l != nil && (submitted || l.installed()) {
		return l
	}
	return s.lang
}

// interpreterName returns the command that the words of a #! line name, without its folder
// and its minor version.
func interpreterName(words []string) string {
	for _, word := range words {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			name, _, _ = strings.Cut(name, ".")
			return name
		}
	}
	return ""
}
