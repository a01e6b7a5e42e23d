package submission

import (
	"io/fs"
	"slices"
	"strings"
)

// isRepository reports whether n is a clone, or a copy of one. A copy without its dotfiles
// is known by a name such as hw1-student1, and a README or a project's folder.
func (f *finder) isRepository(n node) bool {
	if !n.IsDir() {
		return false
	}
	if id, _ := f.Identify(n.Name()); id != "" {
		return false
	}
	return f.hasGitFiles(n.path) || strings.Contains(n.Name(), "-") && f.holds(n.path, func(d fs.DirEntry) bool {
		return isReadme(d.Name()) || d.IsDir() && d.Name() == "src"
	})
}

func (f *finder) hasGitFiles(dir string) bool {
	return f.holds(dir, func(d fs.DirEntry) bool { return d.Name() == ".git" || d.Name() == ".github" })
}

// holds reports whether a file or folder in dir, junk included, matches.
func (f *finder) holds(dir string, match func(fs.DirEntry) bool) bool {
	entries, _ := fs.ReadDir(f.fsys, dir) // whoever reads the folder reports a failure
	return slices.ContainsFunc(entries, match)
}

// readClassroom reads a folder of clones from GitHub Classroom, each named ASSIGNMENT-LOGIN.
// The folder's name is the author, as in the named layout, and the login is the id.
func (f *finder) readClassroom(top []node) (rest []node) {
	var clones []node
	for _, n := range top {
		if id, _ := f.Identify(n.Name()); n.IsDir() && id == "" {
			clones = append(clones, n)
		} else {
			rest = append(rest, n)
		}
	}
	prefix := assignmentPrefix(clones)
	for _, n := range clones {
		id := ""
		if login, ok := strings.CutPrefix(n.Name(), prefix); ok && prefix != "" {
			id = login
		}
		p := f.owner(n.path, n.Name(), id)
		choices, err := f.choose(p, f.Picker)
		// A folder such as section-a, with a README and a file from each person, is no clone.
		if err == nil && len(choices[0].Tied) > 0 && f.Rules.Layout == auto && !f.hasGitFiles(n.path) && !f.isOwnWork(choices[0], f.list(n.path)) {
			rest = append(rest, n)
		} else {
			f.addChoices(p, choices, err)
		}
	}
	return rest
}

// assignmentPrefix returns the longest start of a name, up to a hyphen, that several clones
// and over half of them share, or "".
func assignmentPrefix(clones []node) (prefix string) {
	counts := map[string]int{}
	for _, n := range clones {
		for i, c := range n.Name() {
			if c == '-' {
				counts[n.Name()[:i+1]]++
			}
		}
	}
	most := max(2, len(clones)/2+1)
	for start, count := range counts {
		if count > most || count == most && len(start) > len(prefix) {
			prefix, most = start, count
		}
	}
	return prefix
}
