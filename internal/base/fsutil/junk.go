package fsutil

import (
	"path"
	"strings"
)

// A Junk is a set of the kinds of file that tools leave behind. Callers choose the
// kinds: "target" is build output in a program, but in a batch it may be a student.
type Junk uint8

// The kinds of junk.
const (
	Dotfile      Junk = 1 << iota
	Metadata          // of an operating system or an interpreter
	Backup            // an editor's backup, swap or temporary file
	Compiled          // a compiler's output beside its source
	Dependencies      // a package manager's folder
	BuildFolder       // a build tool's folder
)

// Matches reports whether a file or folder of this name is of one of the kinds in j.
func (j Junk) Matches(name string) bool { return j&junkKinds(name) != 0 }

func junkKinds(name string) (kinds Junk) {
	switch {
	case name == "node_modules", name == "venv", name == "site-packages":
		return Dependencies
	case name == "target", name == "CMakeFiles", strings.HasPrefix(name, "cmake-build-"):
		return BuildFolder
	case strings.HasPrefix(name, "."):
		kinds = Dotfile
	}
	name = strings.ToLower(name)
	switch name {
	case "__macosx", ".ds_store", "thumbs.db", "desktop.ini", "__pycache__":
		return kinds | Metadata
	}
	switch path.Ext(name) {
	case ".bak", ".orig", ".tmp", ".swp", ".swo", ".swx", ".kate-swp", ".crswap", ".vsctmp":
		return kinds | Backup
	case ".o", ".pyc", ".class", ".dsym":
		return kinds | Compiled
	}
	switch {
	case strings.HasSuffix(name, ":zone.identifier"):
		return kinds | Metadata
	case strings.HasSuffix(name, "~"), strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#"),
		strings.HasSuffix(name, "___jb_tmp___"), strings.HasSuffix(name, "___jb_old___"):
		return kinds | Backup
	}
	return kinds
}
