package program

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// A reference is a path by which one source names another.
type reference struct {
	from, to      *source
	dir           location // where the path was looked up
	written, name string   // as in addIncluded
}

// quotedPath matches a statement up to the path that it names, and that with its quotes.
var quotedPath = lazy.Regexp(`(\b(?:(?:__has_)?include(?:_next|!)?|import|from|require(?:_relative)?|path\s*=|define\s+\w+)(?:\s|/\*.*?\*/)*\(?\s*)` +
	`("[^"\n]+"|'[^'\n]+'|<[^>\n]+>|` + "`[^`\n]+`)")

// redirectReferences rewrites each path that would miss its file in the compiler's folder:
// an absolute one, one through a link, one that addFolderHeader found, or a second path of one file.
func (s *snapshot) redirectReferences() {
	if s.home == "" && !s.personal {
		return
	}
	paths := map[*source]map[string]string{}
	for _, r := range s.references {
		relative, _ := filepath.Rel(path.Dir(r.from.staged), r.to.staged) // both are in the compiler's folder
		if s.leadsThere(r, relative) {
			continue
		}
		if paths[r.from] == nil {
			paths[r.from] = map[string]string{}
		}
		if !strings.HasPrefix(relative, "../") {
			relative = "./" + relative // Node takes a bare name for a package
		}
		paths[r.from][r.written] = relative
	}
	for f, relative := range paths {
		f.data = quotedPath().ReplaceAllFunc(f.data, func(statement []byte) []byte {
			m := quotedPath().FindSubmatch(statement)
			if to, ok := relative[string(m[2][1:len(m[2])-1])]; ok {
				return []byte(string(m[1]) + `"` + to + `"`)
			}
			return statement
		})
	}
}

// leadsThere reports whether r works as written. relative is the path that would.
func (s *snapshot) leadsThere(r reference, relative string) bool {
	name := path.Clean(r.name)
	if r.dir == r.from.dir() && name == relative && climbs(name) == climbs(r.name) {
		return true
	}
	searched := r.dir.root != ownFiles && r.dir.path == "." && slices.Contains(s.lang.Compile, "{includes}")
	return searched && climbs(r.name) == 0 && r.to.location == location{r.dir.root, name}
}
