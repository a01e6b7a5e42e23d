package program

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// A change of sys.path outside a comment, up to the bracket that opens its folders.
	sysPathChange = lazy.Regexp(`(?m)^[^#\n]*?\bsys\.path(\.(?:append|extend|insert)|(?:\[[^\]\n]*\])?\s*\+?=\s*(?:sys\.path\s*\+\s*)?)[(\[]`)
	pythonAssign  = lazy.Regexp(`(?m)^[ \t]*(\w+)[ \t]*=[ \t]*([^=\n].*)`)
	// A token of an expression that builds a path.
	pythonPathToken = lazy.Regexp(`f?"[^"]*"|f?'[^']*'|#.*|\b(?:parents|path|argv)\[\d\]|\bhome\(\)|\w+|[()\[\],]`)
)

// A pathChange puts folders before the script's own, from an offset in a source on.
type pathChange struct {
	offset int
	dirs   []location
}

// readPythonPath adds the folders of PYTHONPATH and of f's changes to sys.path to those
// that are searched, and returns the changes that take priority over the script's folder.
func (s *snapshot) readPythonPath(f *source) (changes []pathChange) {
	if s.home == "" {
		return nil
	}
	if f == s.main && s.realDir(f) != f.dir() {
		changes = []pathChange{{0, s.addRoots(s.diskPath(s.realDir(f)))}}
	}
	s.searchPath("PYTHONPATH")
	if !bytes.Contains(f.data, []byte("sys.path")) {
		return changes
	}
	text := string(f.data)
	for _, m := range sysPathChange().FindAllStringSubmatchIndex(text, 16) {
		how, items := strings.TrimSpace(text[m[2]:m[3]]), pythonItems(text[m[1]:min(m[1]+4096, len(text))])
		first := how == "=" || strings.HasPrefix(how, "[")
		if how == ".insert" {
			first, items = strings.TrimSpace(items[0]) == "0", items[1:]
		}
		change := pathChange{offset: m[1]}
		for _, item := range items {
			for _, dir := range guessPaths(item, text, s.diskPath(f.location)) {
				if absolutePath(dir) == s.diskPath(s.top()) {
					change.dirs = append(change.dirs, s.top())
				} else {
					change.dirs = append(change.dirs, s.addRoots(dir)...)
				}
			}
		}
		if first {
			changes = append(changes, change)
		}
	}
	return changes
}

// pythonItems splits the text after an opening bracket into the arguments or the list's
// items. A list among the arguments is split too.
func pythonItems(text string) (items []string) {
	start, depth, calls := 0, 0, 0
	for _, m := range pythonPathToken().FindAllStringIndex(text, -1) {
		switch text[m[0]] {
		case '(':
			depth, calls = depth+1, calls+1
		case '[':
			depth++
		case ')':
			depth, calls = depth-1, calls-1
		case ']':
			depth--
		case ',':
			if calls == 0 {
				items, start = append(items, text[start:m[0]]), m[1]
			}
		}
		if depth < 0 {
			text = text[:m[0]]
			break
		}
	}
	items = append(items, text[start:])
	if last := len(items) - 1; last > 0 && strings.Trim(items[last], " \t\n]") == "" {
		return slices.Delete(items, last, last+1) // after a trailing comma
	}
	return items
}

// guessPaths returns the folders that an expression in the script at file may mean. It
// knows literals, variables, __file__, the home folder, and the ways in which os.path and
// pathlib go up.
func guessPaths(expression, script, file string) []string {
	variables := map[string]string{}
	for _, m := range pythonAssign().FindAllStringSubmatch(script, 200) {
		variables[m[1]] = m[2]
	}
	var start, below string
	var walk func(expression string)
	walk = func(expression string) {
		for _, token := range pythonPathToken().FindAllString(expression, 100) {
			switch {
			case token[0] == '"' || token[0] == '\'':
				switch text := token[1 : len(token)-1]; {
				case start+below == "" && path.IsAbs(text):
					start = text
				case start+below == "" && strings.HasPrefix(text, "~"):
					start = os.Getenv("HOME") + text[1:]
				case text != "":
					below += "/" + text
				}
			case strings.HasPrefix(token, `f"`), strings.HasPrefix(token, "f'"):
				quote := token[1:2]
				walk(strings.NewReplacer("{", quote+" ", "}", " "+quote).Replace(token[1:]))
			case token == "__file__", token == "argv[0]":
				start = file
			case token == "path[0]":
				start = path.Dir(file)
			case token == "home()":
				start = os.Getenv("HOME")
			case token == "dirname", token == "parent", token == "pardir":
				below += "/.."
			case strings.HasPrefix(token, "parents["):
				below += strings.Repeat("/..", int(token[len("parents[")]-'0')+1)
			default:
				value := variables[token]
				delete(variables, token) // so that the walk ends
				walk(value)
			}
		}
	}
	if walk(expression); start != "" {
		return []string{path.Clean(start + below)}
	}
	// A relative path works only from the right folder: the working one, or the script's.
	return []string{"." + below, path.Dir(file) + below}
}
