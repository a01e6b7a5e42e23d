package program

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// A Choice says which program of a submitted folder counts. Its paths are those of Spec.FS.
type Choice struct {
	Main  string
	Files []string // it and what it needs
	Note  string   // which other programs could be meant, and why they do not count; or ""
	Tied  []string // those of them that only their paths set behind Main
}

// Choice returns what was chosen in a folder that was opened with Spec.Problem, or else nil.
func (p *Program) Choice() *Choice {
	switch o := p.backend.(type) {
	case *sourceProgram:
		return o.choice
	case refused:
		return o.choice
	}
	return nil
}

// An entry is a possible entry point.
type entry struct {
	path     string
	lang     *language
	role     role
	noMain   bool // it stands for sources without one, which the compiler or an overlay will deal with
	noDriver bool // its language has none, and it needs one
	used     bool // by another entry
	noInput  bool // it is a script that reads none
	called   bool // it has the function that a driver calls
	named    bool // after the problem
}

// conventionalNames are those of an entry point, best first.
var conventionalNames = []string{"__main__", "main", "index", "solution", "sol"}

// preferences order the entries: the first in which two differ decides, for the lower rank.
// why is said of the other one. The last two break ties.
var preferences = []struct {
	rank func(e entry) int
	why  string
}{
	{func(e entry) int { return rankOf(e.role == roleOtherProblem) }, ""},
	{func(e entry) int { return rankOf(e.role > roleCopy) }, "named as a helper"},
	{func(e entry) int { return rankOf(!e.called) }, ""},
	{func(e entry) int { return rankOf(e.noDriver) }, ""},
	{func(e entry) int { return rankOf(e.noMain) }, ""},
	{func(e entry) int { return rankOf(e.used) }, "used by another file"},
	{func(e entry) int { return rankOf(e.noInput) }, "reads no input"},
	{func(e entry) int { return int(e.role) }, "named as a copy"},
	{func(e entry) int { return rankOf(!e.named) }, "not named after the problem"},
	{func(e entry) int { return rankOf(strings.Contains(strings.ToLower(e.path), ".zip/")) }, "in a zip file"},
	{func(e entry) int { return rankOf(strings.Contains(strings.ToLower(e.path), ".ipynb.")) }, "a notebook"},
	{func(e entry) int { return slices.Index(append(conventionalNames, ""), conventionalName(e.path)) }, "a less usual name for an entry point"},
	{func(e entry) int { return rankOf(!strings.Contains("/"+e.path, "/src/")) }, "outside src"},
	{func(e entry) int { return strings.Count(e.path, "/") }, "in a deeper folder"},
	{func(entry) int { return 0 }, "later by name"},
}

func rankOf(worse bool) int {
	if worse {
		return 1
	}
	return 0
}

func conventionalName(name string) string {
	if stem := strings.ToLower(stemOf(name)); slices.Contains(conventionalNames, stem) {
		return stem
	}
	return ""
}

// compareEntries also returns the index of the preference that decides.
func compareEntries(a, b entry) (order, preference int) {
	for i, p := range preferences {
		if order := cmp.Compare(p.rank(a), p.rank(b)); order != 0 {
			return order, i
		}
	}
	return cmp.Compare(a.path, b.path), len(preferences) - 1
}

// readsInput matches what a script reads its input with, or runs other code with.
var readsInput = lazy.Regexp(`(?i)input|stdin|\bgets\b|ARGF|\$<|readline|(?:open|read\w*)\s*\(\s*0|importlib|__import__|runpy|\bexec\b|\bload\b|require\s*\(?['"]\.`)

// choose reads the program that a person would take the folder for. It reports false if
// the folder has no source.
func (s *snapshot) choose(table *Languages, langs []*language) (bool, error) {
	roles := s.roles()
	var entries []entry
	for _, l := range langs {
		found, err := s.entries(l, roles)
		if err != nil {
			return false, err
		}
		entries = append(entries, s.forDriver(table, l, found, roles)...)
	}
	if len(entries) == 0 {
		return false, nil
	}
	slices.SortFunc(entries, func(a, b entry) int { order, _ := compareEntries(a, b); return order })
	best, others := entries[0], entries[1:]
	*s = *s.readNeeded(best, others, roles)
	if s.err != nil {
		return false, s.err
	}
	s.choice = s.describeChoice(best, others)
	return true, nil
}

// entries returns the possible entry points in one language.
func (s *snapshot) entries(l *language, roles map[string]role) (entries []entry, err error) {
	// A test that imports the program does not make it a library, so the folder is read
	// without such files first.
	core := slices.DeleteFunc(slices.Clone(s.listed), func(name string) bool { return roles[name] != roleProgram })
	own, mains := s.readAs(l, core)
	all, coreMains := own, len(mains)
	if len(core) < len(s.listed) {
		var more []*source
		all, more = s.readAs(l, s.listed)
		mains = append(mains, slices.DeleteFunc(more, func(f *source) bool { return roles[f.path] == roleProgram })...)
	}
	if err := cmp.Or(own.err, all.err); err != nil || len(all.files) == 0 {
		return nil, err
	}
	if len(mains) == 0 {
		first := slices.MinFunc(all.files, func(a, b *source) int {
			return cmp.Or(rankOf(!a.unit)-rankOf(!b.unit), cmp.Compare(roles[a.path], roles[b.path]))
		})
		return []entry{{path: first.path, lang: l, role: roles[first.path], noMain: true}}, nil
	}
	users, used := usesAmong(l, mains[:coreMains])
	for i, f := range mains {
		e := entry{path: f.path, lang: l, role: roles[f.path], named: s.problemOf(f.path) == s.spec.Problem}
		e.used = used[stemOf(f.path)]
		if l.interpreted() && !users[f] && !readsInput().Match(f.data) {
			alone, _ := s.readAs(l, []string{f.path})
			e.noInput = !slices.ContainsFunc(alone.files, func(f *source) bool { return readsInput().Match(f.data) })
		}
		// With test.py as the program and util.py as its library, util.py is no entry point.
		if i >= coreMains || len(mains) == 1 || !e.noInput || !all.seen[f.location].imported {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// usesAmong returns the entry points that mention another, and the names that they mention.
func usesAmong(l *language, mains []*source) (users map[*source]bool, used map[string]bool) {
	if len(mains) < 2 || !l.hooks.allowsSeveralMains() {
		return nil, nil
	}
	users, used = map[*source]bool{}, map[string]bool{}
	for _, f := range mains {
		used[stemOf(f.path)] = false
	}
	for _, f := range mains {
		for _, word := range l.hooks.mentions(f) {
			if _, isMain := used[word]; isMain && word != stemOf(f.path) {
				users[f], used[word] = true, true
			}
		}
	}
	return users, used
}

// readNeeded reads an entry point and what it needs. A script needs what it imports or
// mentions. A compiled program also needs the sources that belong to nothing else.
func (s *snapshot) readNeeded(best entry, others []entry, roles map[string]role) *snapshot {
	l := best.lang
	others = slices.DeleteFunc(slices.Clone(others), func(e entry) bool { return e.lang != l })
	isEntry := map[string]bool{}
	for _, e := range others {
		isEntry[e.path] = true
	}
	needed := map[string]bool{best.path: true}
	for _, name := range s.listed {
		nearer := func(e entry) bool { return sharedFolders(name, e.path) > sharedFolders(name, best.path) }
		r := roles[name]
		apart := r != best.role && (r == roleCopy || r == roleTest || r == roleOutput)
		if !l.interpreted() && !isEntry[name] && !apart && !slices.ContainsFunc(others, nearer) {
			needed[name] = true
		}
	}
	for {
		one, _ := s.readAs(l, slices.DeleteFunc(slices.Clone(s.listed), func(name string) bool { return !needed[name] }))
		one.main = one.seen[location{ownFiles, best.path}]
		unread := slices.DeleteFunc(slices.Clone(s.listed), func(name string) bool {
			return needed[name] || !l.hasExtension(name) || isEntry[name] && !l.hooks.allowsSeveralMains()
		})
		if one.err != nil || len(unread) == 0 {
			return one
		}
		mentioned, present := map[string]bool{}, map[string]bool{}
		for _, f := range one.files {
			present[stemOf(f.path)] = present[stemOf(f.path)] || l.hasExtension(f.path)
			for _, word := range l.hooks.mentions(f) {
				mentioned[word] = true
			}
		}
		// Of several files with one name, the nearest is meant.
		slices.SortStableFunc(unread, func(a, b string) int { return sharedFolders(b, best.path) - sharedFolders(a, best.path) })
		count := len(needed)
		for _, name := range unread {
			stem := stemOf(name)
			inPackage := path.Ext(name) == ".go" && mentioned[path.Base(path.Dir(name))]
			if one.seen[location{ownFiles, name}] != nil || mentioned[stem] && !present[stem] || inPackage {
				needed[name], present[stem] = true, true
			}
		}
		if len(needed) == count {
			return one
		}
	}
}

// describeChoice is silent on tests, tools and the programs of other problems, which
// nobody would take for this one.
func (s *snapshot) describeChoice(best entry, others []entry) *Choice {
	c := &Choice{Main: best.path}
	for _, name := range s.listed {
		if s.seen[location{ownFiles, name}] != nil || s.lang.id == "go" && path.Base(name) == "go.mod" {
			c.Files = append(c.Files, name)
		}
	}
	short := func(e entry) string { return strings.TrimPrefix(e.path, s.spec.Path+"/") }
	var lost []string
	for _, e := range others {
		_, i := compareEntries(best, e)
		why := preferences[i].why
		if why == "" || e.noMain || e.role > max(roleHelper, best.role) || s.seen[location{ownFiles, e.path}] != nil {
			continue
		}
		if lost = append(lost, fmt.Sprintf("%s (%s)", short(e), why)); i >= len(preferences)-2 {
			c.Tied = append(c.Tied, e.path)
		}
	}
	if len(lost) > 4 {
		lost = append(lost[:3], fmt.Sprintf("%d more", len(lost)-3))
	}
	if len(lost) > 0 {
		c.Note = short(best) + " counted, not " + strings.Join(lost, ", ")
	} else if len(s.listed) > 1 && best.role >= roleTool && best.role <= roleOutput {
		c.Note = short(best) + " counted: it is named as a test, a tool or build output, but there is no other program"
	}
	return c
}
