package export

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
)

// maxName leaves room for a number and an extension.
const maxName = 90

// names holds the paths in use, in lower case.
type names map[string]bool

// claim returns stem, numbered if it is in use.
func (n names) claim(stem string) string { return n.claimFile(stem, "") }

// claimFile is claim for a name whose number goes before its extension.
func (n names) claimFile(stem, ext string) string {
	name := stem + ext
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = stem + "-" + strconv.Itoa(i) + ext
	}
	n[strings.ToLower(name)] = true
	return name
}

// plain turns a name into that of one file. With ascii, ICPC allows it too.
func plain(name string, ascii bool) string {
	name = strings.Map(func(r rune) rune {
		word := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.'
		if word && (!ascii || r <= unicode.MaxASCII) {
			return r
		}
		return '-'
	}, name)
	return cmp.Or(strings.Trim(string(display.Head([]byte(name), maxName)), "-."), "x")
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// ordered returns names that sort in the order given, by numbering them if need be.
func ordered(given []string, compare func(a, b string) int) []string {
	seen, distinct := names{}, true
	for _, name := range given {
		distinct = distinct && seen.claim(name) == name && name != "test_group"
	}
	// Tools differ on whether the extension counts.
	if distinct && slices.IsSortedFunc(given, compare) &&
		slices.IsSortedFunc(given, func(a, b string) int { return compare(a+".in", b+".in") }) {
		return given
	}
	numbered := make([]string, len(given))
	for i, name := range given {
		numbered[i] = fmt.Sprintf("%0*d-%s", len(strconv.Itoa(len(given))), i+1, name)
	}
	return numbered
}

// A batch is a group and the positions of its tests.
type batch struct {
	problem.Group
	tests []int
}

// batches returns the groups that have tests, in judging order. Groups named in
// first must come first in the format.
func (x *plan) batches(first ...string) []batch {
	var all []batch
	index := map[string]int{}
	for at, t := range x.p.Tests {
		i, known := index[t.Group]
		if !known {
			i, index[t.Group] = len(all), len(all)
			all = append(all, batch{Group: x.p.Group(t.Group)})
		}
		all[i].tests = append(all[i].tests, at)
	}
	// A group must follow those that it requires, as it does among the declared ones.
	early := slices.ContainsFunc(all, func(b batch) bool {
		return slices.ContainsFunc(b.Requires, func(name string) bool { return index[name] > index[b.Name] })
	})
	rank := func(b batch) int {
		if i := slices.Index(first, b.Name); i >= 0 {
			return i
		}
		if early {
			return len(first) + 1 + slices.IndexFunc(x.p.Groups, func(g problem.Group) bool { return g.Name == b.Name })
		}
		return len(first)
	}
	slices.SortStableFunc(all, func(a, b batch) int { return rank(a) - rank(b) })
	var order []int
	for _, b := range all {
		order = append(order, b.tests...)
	}
	if !slices.IsSorted(order) {
		x.warn("the order of the tests changes, because this format runs them group by group; another test may fail first")
	}
	for _, g := range x.p.Groups {
		if _, used := index[g.Name]; !used {
			x.warn("left out group %q, which has no tests, and its %v points", g.Name, g.Points)
		}
	}
	return all
}

// place puts a group's tests into a folder.
func (x *plan) place(b batch, dir string, ascii bool, compare func(a, b string) int) {
	given := make([]string, len(b.tests))
	for i, at := range b.tests {
		given[i] = plain(strings.TrimPrefix(strings.TrimPrefix(x.p.Tests[at].Name, b.Name+"/"), "secret/"), ascii)
	}
	for i, name := range ordered(given, compare) {
		x.stems[b.tests[i]] = path.Join(dir, name)
	}
}

// renamed translates the names of groups, and drops those that were left out.
func renamed(groups []string, to map[string]string) []string {
	var out []string
	for _, name := range groups {
		if to[name] != "" {
			out = append(out, to[name])
		}
	}
	return out
}
