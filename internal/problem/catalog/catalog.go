// Package catalog finds a problem by what a user calls it: a path, an id or an
// alias, among the problems of one folder and the built-ins.
//
// The folder may be a clone of a public collection, which keeps thousands of
// problems in numbered folders further down. Those numbers are ids too.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format"
	"github.com/judge/judge/internal/program/kit"
)

// WorkingFolder is the name of the problem that a command means if it names none.
const WorkingFolder = "."

// A Catalog is the problems that ids can name.
type Catalog struct {
	// Dir holds a folder for each problem. It need not exist; "" means none.
	Dir      string
	Builtins []kit.Builtin

	// Override, if set, changes each problem that is loaded; see [problem.Problem.Override].
	Override func(*problem.Problem) error
}

// Find loads the problem that name refers to. A name with a slash is a path.
// A bare word is an id, else an alias, else a path; ids and aliases are looked
// for in Dir before the built-ins. The caller closes the problem.
func (c Catalog) Find(name string) (*problem.Problem, error) { return c.complete(c.find(name)) }

// complete applies the overrides to a problem that was loaded, and checks that it has its
// spec and its answers.
func (c Catalog) complete(p *problem.Problem, err error) (*problem.Problem, error) {
	if err != nil {
		return nil, err
	}
	if c.Override != nil {
		err = c.Override(p)
	}
	if err = cmp.Or(err, p.CheckSpec(), p.CheckAnswers()); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// IsPath reports whether a problem's name can only be a path.
func IsPath(name string) bool { return strings.Contains(name, "/") || name == WorkingFolder }

func (c Catalog) find(name string) (*problem.Problem, error) {
	if name == "" {
		return nil, errors.New("the problem's name is empty; `judge list` shows the problems")
	}
	if IsPath(name) {
		return c.byPath(name)
	}
	if dir := c.findInCollection(name); dir != "" {
		return c.readFolder(dir, true)
	}
	local, err := c.listDir()
	if err != nil {
		return nil, err
	}
	p, idErr := c.byID(name, local)
	if !errors.Is(idErr, format.ErrNotProblem) {
		return p, idErr
	}

	names, unread := c.readNames(local)
	owner, err := aliasOwner(name, names)
	if err != nil {
		return nil, err
	}
	if owner != "" {
		return c.byID(owner, local)
	}

	var known []string
	for _, n := range names {
		known = append(append(known, n.id), n.aliases...)
	}
	hint := "`judge list` shows the problems"
	if '0' <= name[0] && name[0] <= '9' { // a site's number that is nearly the same is another problem
		hint = "give --problems DIR for the folder that has it, or get it with `judge receive`"
		if c.Dir != "" {
			hint = fmt.Sprintf("it is not in the folder %q, so %s", c.Dir, hint)
		}
	} else if near := suggest.Nearest(name, known); near != "" {
		hint = fmt.Sprintf("did you mean %q?", near)
	}
	if _, err := os.Stat(name); err == nil {
		p, err := c.byPath(name)
		if !errors.Is(err, format.ErrNotProblem) {
			return p, err
		}
		idErr = err
	}
	switch {
	case idErr != format.ErrNotProblem: //nolint:errorlint // only a wrapped error has details to show
		return nil, fmt.Errorf("%w; %s", idErr, hint)
	case unread != nil:
		return nil, fmt.Errorf("unknown problem %q; %s (one problem's aliases could not be read: %w)", name, hint, unread)
	}
	return nil, fmt.Errorf("unknown problem %q; %s", name, hint)
}

// List loads every problem, in the order of their ids, and returns an error for
// each one that is broken. The caller closes the problems.
func (c Catalog) List() ([]*problem.Problem, []error) {
	local, err := c.listDir()
	problems, errs := c.load(c.ids(local), local)
	if err != nil {
		errs = slices.Insert(errs, 0, err)
	}
	return problems, errs
}

// A Completion is a problem as shell completion offers it.
type Completion struct{ ID, Title string }

// Starting returns the problems whose ids start with prefix. If there are many it
// loads none, and each has its id as its title.
func (c Catalog) Starting(prefix string) (found []Completion) {
	const maxLoaded = 100
	local, _ := c.listDir() // the built-ins are still offered
	ids := slices.DeleteFunc(c.ids(local), func(id string) bool { return !strings.HasPrefix(norm.NFC.String(id), prefix) })
	if len(ids) <= maxLoaded {
		problems, _ := c.load(ids, local)
		for _, p := range problems {
			found = append(found, Completion{p.ID, p.Title})
			p.Close()
		}
		return found
	}
	names, _ := c.readNames(local)
	for _, n := range names {
		if _, shadowed := local.byID[n.id]; strings.HasPrefix(n.id, prefix) && (!n.builtin || !shadowed) {
			found = append(found, Completion{n.id, n.id})
		}
	}
	return found
}

// ids returns the ids that may name a problem, in order.
func (c Catalog) ids(local listing) []string {
	ids := slices.Clone(local.ids)
	for _, b := range c.Builtins {
		if len(matching(b.ID, local.ids)) == 0 {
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

// load leaves out the ids whose locations hold no problem.
func (c Catalog) load(ids []string, local listing) ([]*problem.Problem, []error) {
	problems, errs := make([]*problem.Problem, len(ids)), make([]error, len(ids))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		workers.Go(func() error { problems[i], errs[i] = c.complete(c.byID(id, local)); return nil })
	}
	_ = workers.Wait() // the errors are in errs
	return slices.DeleteFunc(problems, func(p *problem.Problem) bool { return p == nil }),
		slices.DeleteFunc(errs, func(err error) bool { return err == nil || errors.Is(err, format.ErrNotProblem) })
}

func (c Catalog) byID(id string, local listing) (p *problem.Problem, err error) {
	found := []string{id}
	if _, exact := local.byID[id]; !exact {
		found = matching(id, local.ids)
	}
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("%q could be %q or %q in %s; spell it like one of them", id, found[0], found[1], c.Dir)
	case len(found) == 0:
		err = format.ErrNotProblem
	case local.byID[found[0]].zip:
		p, err = readZip(local.byID[found[0]].path, norm.NFC.String(found[0]))
	default:
		p, err = c.readFolder(local.byID[found[0]].path, true)
	}
	if b := c.builtin(id); b != nil && errors.Is(err, format.ErrNotProblem) {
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

// matching returns the names that equal word apart from case and Unicode form.
// If one equals it exactly, it returns only that.
func matching(word string, names []string) []string {
	if slices.Contains(names, word) {
		return []string{word}
	}
	word = fold(word)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return fold(name) != word })
}

// fold removes differences of case and Unicode form: macOS stores Hangul
// decomposed, and keyboards type it composed.
func fold(s string) string {
	return strings.ToLower(strings.ToUpper(norm.NFKC.String(s)))
}
