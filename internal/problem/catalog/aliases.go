package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format"
)

// A naming is what one problem answers to.
type naming struct {
	id      string
	aliases []string
	builtin bool
}

// names lists the problems of Dir and then the built-ins. unread is about one
// of those whose aliases cannot be read; it must not stop a search.
func (c Catalog) names(folders places) (names []naming, unread error) {
	for _, id := range folders.ids {
		at := folders.byID[id]
		if at.zip || at.shelved { // too dear to open for a name
			names = append(names, naming{id: id})
			continue
		}
		aliases, err := readAliases(at.path)
		if errors.Is(err, fs.ErrNotExist) {
			if Holds(at.path) && c.builtin(id) == nil {
				names = append(names, naming{id: id})
			}
			continue
		}
		if unread == nil {
			unread = err
		}
		names = append(names, naming{id: id, aliases: aliases})
	}
	for _, b := range c.Builtins {
		aliases, err := problem.ReadAliases(b.Files, b.ID)
		if unread == nil {
			unread = err
		}
		names = append(names, naming{b.ID, aliases, true})
	}
	return names, unread
}

// Holds reports whether a folder looks like a problem in some format.
func Holds(dir string) bool {
	names, _ := entryNames(dir) // one that cannot be listed does not
	return format.Likely(names)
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
func aliasOwner(alias string, names []naming) (string, error) {
	var owner naming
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
