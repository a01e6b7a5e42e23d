package program

import (
	"path"
	"slices"
	"strings"
)

// standardHeaders are those of C that a person's own header may share a name with.
const standardHeaders = `assert ctype errno float inttypes limits malloc math memory search signal stdbool stddef stdint stdio
stdlib string strings time unistd`

// addFolderHeader finds a header that a submitted folder's build files would find with -I, as
// for src/ with include/. The nearest one counts, and <NAME> is looked for only in include/.
func (s *snapshot) addFolderHeader(from *source, inc include) {
	if !s.personal || from.root != ownFiles || !s.isCode(inc.name) || strings.HasPrefix(inc.name, "bits/") ||
		slices.Contains(strings.Fields(standardHeaders), strings.TrimSuffix(inc.name, ".h")) {
		return
	}
	best := ""
	for _, name := range s.listed {
		dir, ok := strings.CutSuffix("./"+name, "/"+inc.name)
		if ok && (inc.quoted || path.Base(dir) == "include") && (best == "" || sharedFolders(name, from.path) > sharedFolders(best, from.path)) {
			best = name
		}
	}
	if best != "" {
		s.addIncluded(from, location{ownFiles, path.Clean(strings.TrimSuffix(best, inc.name))}, inc.name, inc.name, nil)
	}
}
