package program

import (
	"path"
	"strings"
)

var (
	sysPathChange = lazyRegexp(`\bsys\.path(?:\.(?:append|insert|extend)\(|\s*\+?=)(.*)`)
	pythonAssign  = lazyRegexp(`(?m)^[ \t]*(\w+)[ \t]*=[ \t]*([^=\n].*)`)
	// One step of an expression that builds a path: a literal, parents[N], or a name.
	pythonPathStep = lazyRegexp(`"[^"]*"|'[^']*'|#.*|\bparents\[\d\]|\w+`)
)

// pythonPath returns the folders in which a program's modules are looked up: the script's,
// those of PYTHONPATH, and those that the script or f adds to sys.path.
func (s *snapshot) pythonPath(f *source) []location {
	dirs := []location{s.top()}
	if s.home == "" {
		return dirs
	}
	if s.main != nil && s.realDir(s.main) != s.main.dir() {
		dirs = append(s.addRoots(s.diskPath(s.realDir(s.main))), dirs...)
	}
	s.searchPath("PYTHONPATH")
	for _, m := range sysPathChange().FindAllSubmatch(f.data, 16) {
		s.addRoots(guessPaths(string(m[1]), string(f.data), s.diskPath(f.location))...)
	}
	return append(dirs, s.searched...)
}

// guessPaths returns the folders that an expression in the script at file may mean. It
// knows literals, variables, __file__, and the ways in which os.path and pathlib go up.
func guessPaths(expression, script, file string) []string {
	variables := map[string]string{}
	for _, m := range pythonAssign().FindAllStringSubmatch(script, 200) {
		variables[m[1]] = m[2]
	}
	var start, below string
	var walk func(expression string)
	walk = func(expression string) {
		for _, step := range pythonPathStep().FindAllString(expression, 100) {
			switch {
			case step[0] == '"' || step[0] == '\'':
				if text := step[1 : len(step)-1]; start+below == "" && path.IsAbs(text) {
					start = text
				} else {
					below += "/" + text
				}
			case step == "__file__":
				start = file
			case step == "dirname", step == "parent", step == "pardir":
				below += "/.."
			case strings.HasPrefix(step, "parents["):
				below += strings.Repeat("/..", int(step[len("parents[")]-'0')+1)
			default:
				value := variables[step]
				delete(variables, step) // so that the walk ends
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
