package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/judge/judge/internal/problem"
)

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
