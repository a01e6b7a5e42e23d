package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// unmatchedNote names nobody, since the work's author may be shown it.
const unmatchedNote = "the roster does not say whose work this is"

// Match gives each submission its author's name on the roster, and their id if it has
// none. It returns who has no submission, and a warning for each author who is not surely
// one person on the roster. Their submissions only get a note.
func (r *Roster) Match(b *result.Batch) (absent []result.Person, warnings []string) {
	var authors []result.Person
	paths := map[result.Person]string{}
	for i := range b.Submissions {
		if s := &b.Submissions[i]; paths[s.Person()] == "" {
			authors, paths[s.Person()] = append(authors, s.Person()), s.Path
		}
	}
	m := r.newMatcher(b.Layout, authors)
	candidates, ids := map[result.Person][]*person{}, map[*person][]string{}
	for _, a := range authors {
		found := m.find(a)
		if candidates[a] = found; len(found) == 1 && a.ID != "" && !slices.Contains(ids[found[0]], a.ID) {
			ids[found[0]] = append(ids[found[0]], a.ID)
		}
	}

	matched := map[result.Person]*person{}
	for _, a := range authors {
		var why string
		switch found := candidates[a]; {
		case len(found) == 0:
			why = "matches nobody on the roster"
		case len(found) > 1:
			why = fmt.Sprintf("matches %d people on the roster, so it counts for none: %s", len(found), describe(found))
		case len(ids[found[0]]) > 1:
			why = fmt.Sprintf("is one of %d authors who match %s, so it counts for nobody", len(ids[found[0]]), describe(found))
		default:
			p := found[0]
			matched[a], p.author = p, &result.Person{Name: p.Name, ID: cmp.Or(cmp.Or(ids[p]...), p.ID)}
			continue
		}
		warnings = append(warnings, fmt.Sprintf("%s, by %s, %s", paths[a], a, why))
	}

	for i := range b.Submissions {
		s := &b.Submissions[i]
		s.Note = strings.TrimSpace(strings.TrimPrefix(s.Note, unmatchedNote)) // of an earlier roster
		if p := matched[s.Person()]; p != nil {
			s.Author, s.ID = p.author.Name, p.author.ID
		} else {
			s.AddNote(unmatchedNote)
		}
	}
	absent = []result.Person{}
	for _, p := range r.people {
		if p.author == nil && !p.test {
			absent = append(absent, p.Person)
		}
	}
	return absent, warnings
}

func describe(people []*person) string {
	var names []string
	for _, p := range people[:min(len(people), 3)] {
		names = append(names, fmt.Sprintf("%s on line %d", p.Person, p.row.line))
	}
	return fsutil.AndMore(strings.Join(names, ", "), len(people)-len(names))
}

// An index finds people by a key.
type index map[string][]*person

// add expects all the keys of one person in a row.
func (x index) add(key string, p *person) {
	if have := x[key]; key != "" && (len(have) == 0 || have[len(have)-1] != p) {
		x[key] = append(have, p)
	}
}

// A matcher finds the people whom an author may be.
type matcher struct {
	byID       index // the roster's own id
	byAlias    index // any id, login or address, and the name as it stands
	bySpelling index // the name, squeezed, in each order

	squeezed bool // authors' names are Canvas's
	logins   bool // authors' ids are GitHub's, which often spell a name
	ownIDs   bool // the work and the roster come from one system
	useIDs   bool // authors' ids are of a kind that the roster has
}

func (r *Roster) newMatcher(layout string, authors []result.Person) *matcher {
	m := &matcher{byID: index{}, byAlias: index{}, bySpelling: index{}, squeezed: layout == "canvas", logins: layout == "classroom"}
	for _, p := range r.people {
		m.byID.add(idKey(p.ID), p)
		for _, alias := range append([]string{p.Name, p.ID}, p.aliases...) {
			mailbox, _, _ := strings.Cut(alias, "@")
			m.byAlias.add(idKey(alias), p)
			m.byAlias.add(idKey(mailbox), p)
		}
		for _, name := range spellings(p.Name) {
			// People name their own folders as in 1001_name.
			for _, key := range []string{name, squeeze(p.ID) + name, name + squeeze(p.ID)} {
				m.bySpelling.add(key, p)
			}
		}
	}

	m.ownIDs = layout == "canvas" && r.kind == canvasGradebook || layout == "moodle" && r.kind == moodleWorksheet
	if m.useIDs = m.ownIDs; !m.ownIDs && (r.kind == list || layout != "canvas" && layout != "moodle") {
		// A list's ids may be the download's, or numbers of another kind that equal some by chance.
		evidence := 0
		for _, a := range authors {
			switch found, named := m.byAlias[idKey(a.ID)], m.byName(a); {
			case a.ID == "":
			case len(found) == 1 && slices.Contains(named, found[0]):
				evidence += 2
			case len(named) > 0:
				evidence--
			case len(found) == 1:
				evidence++
			}
		}
		m.useIDs = evidence > 0
	}
	return m
}

func (m *matcher) find(a result.Person) []*person {
	if a.ID == "" || !m.useIDs {
		return m.byName(a)
	}
	if m.ownIDs {
		return m.byID[idKey(a.ID)]
	}
	switch found, named := m.byAlias[idKey(a.ID)], m.byName(a); {
	case len(found) == 0: // a namesake with another id is another person
		return slices.DeleteFunc(slices.Clone(named), func(p *person) bool { return p.ID != "" })
	case len(found) == 1 && !slices.Contains(named, found[0]): // the name may be another's
		return slices.Concat(found, named)
	default:
		return found
	}
}

// byName returns the people whom an author's name, or else their login, may stand for.
func (m *matcher) byName(a result.Person) []*person {
	if found := m.named(a.Name); len(found) > 0 || !m.logins {
		return found
	}
	return m.named(a.ID)
}

// named returns the people whom a folder or a file of this name may stand for.
func (m *matcher) named(name string) []*person {
	if found := m.byAlias[idKey(name)]; len(found) > 0 && !m.squeezed {
		return found
	}
	return m.bySpelling[squeeze(name)]
}

// spellings returns a name squeezed, with the family name first and last. Without a comma,
// the family name may start at any of the last words.
func spellings(name string) []string {
	all := []string{squeeze(name)}
	if last, first, found := strings.Cut(name, ","); found {
		return append(all, squeeze(first+last))
	}
	const maxFamilyWords = 4
	words := strings.Fields(name)
	for i := max(1, len(words)-maxFamilyWords); i < len(words); i++ {
		all = append(all, squeeze(strings.Join(slices.Concat(words[i:], words[:i]), "")))
	}
	return all
}

// squeeze keeps only the letters and digits of text, in lower case, as Canvas does to a name.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return -1
		}
		return r
	}, strings.ToLower(norm.NFKC.String(text)))
}

// idKey ignores letter case, and the leading zeros that a spreadsheet drops from a number.
func idKey(id string) string {
	if id != "" && strings.Trim(id, "0123456789") == "" {
		return cmp.Or(strings.TrimLeft(id, "0"), "0")
	}
	return strings.ToLower(id)
}
