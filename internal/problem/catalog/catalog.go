// Package catalog finds a problem by what a user calls it: a path, an id or an
// alias, among the problems of one folder and the built-ins.
package catalog

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
)

// A Catalog is the problems that ids can name.
type Catalog struct {
	// Dir holds a folder for each problem. It need not exist; "" means none.
	Dir      string
	Builtins []kit.Builtin
}

// Find loads the problem that name stands for. A name with a slash is a path.
// A bare word is an id, else an alias, else a path; ids and aliases are looked
// for in Dir before the built-ins. The caller closes the problem.
func (c Catalog) Find(name string) (*problem.Problem, error) {
	if name == "" {
		return nil, errors.New("the problem's name is empty; `judge list` shows the problems")
	}
	if strings.Contains(name, "/") {
		return c.byPath(name)
	}
	if dir := c.shelved(name); dir != "" {
		return c.readFolder(dir, true)
	}
	folders, err := c.folders()
	if err != nil {
		return nil, err
	}
	p, idErr := c.byID(name, folders)
	if !errors.Is(idErr, errNoProblem) {
		return p, idErr
	}

	names, unread := c.names(folders)
	owner, err := aliasOwner(name, names)
	if err != nil {
		return nil, err
	}
	if owner != "" {
		return c.byID(owner, folders)
	}

	var known []string
	for _, n := range names {
		known = append(append(known, n.id), n.aliases...)
	}
	hint := "`judge list` shows the problems"
	if near := suggest.Nearest(name, known); near != "" {
		hint = fmt.Sprintf("did you mean %q?", near)
	}
	if _, err := os.Stat(name); err == nil {
		p, err := c.byPath(name)
		if !errors.Is(err, errNoProblem) {
			return p, err
		}
		idErr = err
	}
	switch {
	case idErr != errNoProblem: //nolint:errorlint // only a wrapped one has something to add
		return nil, fmt.Errorf("%w; %s", idErr, hint)
	case unread != nil:
		return nil, fmt.Errorf("unknown problem %q; %s (one problem's aliases could not be read: %w)", name, hint, unread)
	}
	return nil, fmt.Errorf("unknown problem %q; %s", name, hint)
}

// List loads every problem, in the order of their ids, and returns an error for
// each one that is broken.
func (c Catalog) List() ([]*problem.Problem, []error) {
	folders, err := c.folders()
	problems, errs := c.load(c.ids(folders), folders)
	if err != nil {
		errs = slices.Insert(errs, 0, err)
	}
	return problems, errs
}

// Starting returns the problems whose ids start with prefix, for completion. If
// there are many it loads none, and they have only an ID and that as the Title.
func (c Catalog) Starting(prefix string) []*problem.Problem {
	const few = 100
	folders, _ := c.folders() // the built-ins remain
	ids := slices.DeleteFunc(c.ids(folders), func(id string) bool { return !strings.HasPrefix(norm.NFC.String(id), prefix) })
	if len(ids) <= few {
		problems, _ := c.load(ids, folders)
		return problems
	}
	var problems []*problem.Problem
	names, _ := c.names(folders)
	for _, n := range names {
		if _, hidden := folders.byID[n.id]; strings.HasPrefix(n.id, prefix) && (!n.builtin || !hidden) {
			problems = append(problems, &problem.Problem{ID: n.id, Title: n.id})
		}
	}
	return problems
}

// ids returns the ids that may name a problem, in order.
func (c Catalog) ids(folders places) []string {
	ids := slices.Clone(folders.ids)
	for _, b := range c.Builtins {
		if len(matching(b.ID, folders.ids)) == 0 {
			ids = append(ids, b.ID)
		}
	}
	folded := make(map[string]string, len(ids))
	for _, id := range ids {
		folded[id] = fold(id)
	}
	slices.SortStableFunc(ids, func(a, b string) int { return problem.CompareNames(folded[a], folded[b]) })
	return ids
}

func (c Catalog) load(ids []string, folders places) ([]*problem.Problem, []error) {
	problems, errs := make([]*problem.Problem, len(ids)), make([]error, len(ids))
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		workers.Go(func() {
			for i := first; i < len(ids); i += count {
				problems[i], errs[i] = c.byID(ids[i], folders)
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(problems, func(p *problem.Problem) bool { return p == nil }),
		slices.DeleteFunc(errs, func(err error) bool { return err == nil || errors.Is(err, errNoProblem) })
}

func (c Catalog) byID(id string, folders places) (p *problem.Problem, err error) {
	found := []string{id}
	if _, exact := folders.byID[id]; !exact {
		found = matching(id, folders.ids)
	}
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("%q could be %q or %q in %s; spell it like one of them", id, found[0], found[1], c.Dir)
	case len(found) == 0:
		err = errNoProblem
	case folders.byID[found[0]].zip:
		p, err = readZip(folders.byID[found[0]].path, norm.NFC.String(found[0]))
	default:
		p, err = c.readFolder(folders.byID[found[0]].path, true)
	}
	if b := c.builtin(id); b != nil && errors.Is(err, errNoProblem) {
		return problem.Load(b.Files, b.ID, "")
	}
	return p, err
}

func (c Catalog) builtin(id string) *kit.Builtin {
	for i, b := range c.Builtins {
		if fold(b.ID) == fold(id) {
			return &c.Builtins[i]
		}
	}
	return nil
}

// matching returns the names that are word in some case and Unicode form. An
// exact match stands alone.
func matching(word string, names []string) []string {
	if slices.Contains(names, word) {
		return []string{word}
	}
	word = fold(word)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return fold(name) != word })
}

// fold also unites the two ways to store Hangul, as macOS and keyboards differ.
func fold(s string) string {
	return strings.ToLower(strings.ToUpper(norm.NFKC.String(s)))
}
