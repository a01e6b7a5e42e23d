package catalog

import (
	"fmt"

	"github.com/judge/judge/internal/problem"
)

// An Index tells which problem a word names, for many words. Unlike Find, it
// never takes a word for a path, so it is safe for names that others chose.
type Index struct {
	byWord map[string][]naming // a folded id or alias to those who might own it
	first  map[string]string

	// Unread is about a problem whose aliases could not be read, or nil.
	Unread error
}

// Index reads the ids and aliases of all problems.
func (c Catalog) Index() (*Index, error) {
	folders, err := c.folders()
	if err != nil {
		return nil, err
	}
	names, unread := c.names(folders)
	x := &Index{byWord: map[string][]naming{}, first: map[string]string{}, Unread: unread}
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

// Prefer makes the id and aliases of p stand for id, whoever else has them.
func (x *Index) Prefer(p *problem.Problem, id string) {
	for _, word := range append([]string{p.ID}, p.Aliases...) {
		x.first[fold(word)] = id
	}
}

// ID returns the id that word stands for, or "". An error says that it is ambiguous.
func (x *Index) ID(word string) (string, error) {
	key := fold(word)
	if id, ok := x.first[key]; ok {
		return id, nil
	}
	var folders []string
	builtin := ""
	for _, n := range x.byWord[key] {
		switch {
		case fold(n.id) != key:
		case n.builtin:
			builtin = n.id
		default:
			folders = append(folders, n.id)
		}
	}
	switch found := matching(word, folders); {
	case len(found) > 1:
		return "", fmt.Errorf("%q could be the problem %q or %q", word, found[0], found[1])
	case len(found) == 1:
		return found[0], nil
	case builtin != "":
		return builtin, nil
	}
	return aliasOwner(word, x.byWord[key])
}
