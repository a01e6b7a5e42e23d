package catalog

import (
	"fmt"

	"github.com/judge/judge/internal/problem"
)

// An Index looks up many ids and aliases quickly. Unlike Find, it never takes a
// word for a path, so it is safe for untrusted names.
type Index struct {
	byWord    map[string][]problemNames // by folded id or alias
	preferred map[string]string         // from a folded word to an id

	// Unread is the first failure to read a problem's aliases, or nil.
	Unread error
}

// Index reads the ids and aliases of all problems.
func (c Catalog) Index() (*Index, error) {
	local, err := c.listDir()
	if err != nil {
		return nil, err
	}
	names, unread := c.readNames(local)
	x := &Index{byWord: map[string][]problemNames{}, preferred: map[string]string{}, Unread: unread}
	for _, n := range names {
		seen := map[string]bool{}
		for _, word := range append([]string{n.id}, n.aliases...) {
			if word = fold(word); !seen[word] {
				seen[word], x.byWord[word] = true, append(x.byWord[word], n)
			}
		}
	}
	return x, nil
}

// Prefer makes the id and aliases of p resolve to id, even if other problems have them.
func (x *Index) Prefer(p *problem.Problem, id string) {
	for _, word := range append([]string{p.ID}, p.Aliases...) {
		x.preferred[fold(word)] = id
	}
}

// ID returns the id that word resolves to, or "". An ambiguous word is an error.
func (x *Index) ID(word string) (string, error) {
	key := fold(word)
	if id, ok := x.preferred[key]; ok {
		return id, nil
	}
	var local []string
	builtin := ""
	for _, n := range x.byWord[key] {
		switch {
		case fold(n.id) != key:
		case n.builtin:
			builtin = n.id
		default:
			local = append(local, n.id)
		}
	}
	switch found := matching(word, local); {
	case len(found) > 1:
		return "", fmt.Errorf("%q could be the problem %q or %q", word, found[0], found[1])
	case len(found) == 1:
		return found[0], nil
	case builtin != "":
		return builtin, nil
	}
	return aliasOwner(word, x.byWord[key])
}
