package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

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

// problemNames are the id and aliases of one problem.
type problemNames struct {
	id      string
	aliases []string
	builtin bool
}

// readNames returns the names of Dir's problems and then of the built-ins. unread
// is the first failure to read aliases, which must not stop a search.
func (c Catalog) readNames(local listing) (names []problemNames, unread error) {
	for _, id := range local.ids {
		at := local.byID[id]
		if at.zip || at.inCollection { // too slow to open only for aliases
			names = append(names, problemNames{id: id})
			continue
		}
		aliases, err := readAliases(at.path)
		if errors.Is(err, fs.ErrNotExist) {
			if Holds(at.path) && c.builtin(id) == nil {
				names = append(names, problemNames{id: id})
			}
			continue
		}
		unread = cmp.Or(unread, err)
		names = append(names, problemNames{id: id, aliases: aliases})
	}
	for _, b := range c.Builtins {
		aliases, err := problem.ReadAliases(b.Files, b.ID)
		unread = cmp.Or(unread, err)
		names = append(names, problemNames{b.ID, aliases, true})
	}
	return names, unread
}

func readAliases(dir string) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return problem.ReadAliases(root.FS(), dir)
}

// aliasOwner returns the id of the problem that has the alias, or "".
func aliasOwner(alias string, names []problemNames) (string, error) {
	var owner problemNames
	for _, n := range names {
		switch {
		case len(matching(alias, n.aliases)) == 0:
		case owner.id == "":
			owner = n
		case owner.builtin == n.builtin:
			return "", fmt.Errorf("%q is an alias of both %q and %q; use one of those ids", alias, owner.id, n.id)
		}
	}
	return owner.id, nil
}
