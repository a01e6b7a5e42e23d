package fsutil

import (
	"strings"
	"testing"
)

func TestJunk(t *testing.T) {
	for kinds, names := range map[Junk]string{
		0:                  "main.cpp 1.in #3.in Target targets",
		Dotfile:            ".git ._1.in",
		Metadata:           "__MACOSX Thumbs.db __pycache__ a.cpp:Zone.Identifier",
		Backup:             "a.cpp~ #a.cpp# a.BAK a.cpp___jb_tmp___",
		Compiled:           "a.o Main.class a.dSYM",
		Dependencies:       "node_modules venv",
		BuildFolder:        "target CMakeFiles cmake-build-debug",
		Dotfile | Metadata: ".DS_Store",
		Dotfile | Backup:   ".a.cpp.swp",
	} {
		for name := range strings.FieldsSeq(names) {
			for kind := Dotfile; kind <= BuildFolder; kind <<= 1 {
				if got := kind.Matches(name); got != (kinds&kind != 0) {
					t.Errorf("Junk(%06b).Matches(%q) = %v", kind, name, got)
				}
			}
		}
	}
}
