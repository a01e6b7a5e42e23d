package submission

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// scan decides from the names of files and folders what is a submission, who wrote
// it and for which problem. Everything that it visits is either added or skipped.
func (f *finder) scan() {
	for _, child := range f.children(".") {
		switch {
		case child.IsDir():
			f.scanTopFolder(child.path)
		case f.Problem != "": // WHO.ext
			f.add(child, child.stem(), f.Problem, "")
		default:
			f.skip(child.path, cmp.Or(f.whyNotProgram(child.path, child.Type()),
				"not in a folder named after its author or problem; move it, or give --problem"))
		}
	}
}

// scanTopFolder reads a top-level folder, which is an author's or a problem's.
func (f *finder) scanTopFolder(dir string) {
	dirProblem, dirErr := f.Identify(dir)
	children := f.children(dir)
	if f.Problem != "" && dirProblem == "" && dirErr == nil && !slices.ContainsFunc(children, f.namedAfterProblem) {
		f.scanFreeForm(dir, children)
		return
	}
	for _, child := range children {
		childProblem, childErr := f.Identify(child.stem())
		switch err := cmp.Or(dirErr, childErr); {
		case err != nil:
			f.skipAll(child, "ambiguous: "+err.Error())
		case dirProblem != "" && childProblem != "":
			f.skipAll(child, fmt.Sprintf("ambiguous: both %q and %q name a problem, so neither is surely the author", dir, child.stem()))
		case dirProblem != "": // PROBLEM/WHO.ext or PROBLEM/WHO/
			f.add(child, child.stem(), dirProblem, "")
		case childProblem != "": // WHO/PROBLEM.ext or WHO/PROBLEM/
			f.add(child, dir, childProblem, dir)
		case f.Problem != "":
			f.skipAll(child, "its author names submissions after their problems, and this names none")
		default:
			f.skipAll(child, fmt.Sprintf("neither %q nor %q is a problem's id or alias", dir, child.stem()))
		}
	}
}

// scanFreeForm reads a folder whose problem is given only by Rules.Problem. If it
// holds one program it is an author's folder. Otherwise each child has its own author.
func (f *finder) scanFreeForm(dir string, children []node) {
	if len(children) == 1 && !children[0].IsDir() {
		f.add(children[0], dir, f.Problem, dir)
		return
	}
	if files, err := f.Read(Entry{Path: validUTF8(dir), Folder: true, target: dir}); err == nil && f.OneProgram(validUTF8(dir), files) {
		f.addFolder(dir, dir, f.Problem)
		return
	}
	programs := slices.DeleteFunc(slices.Clone(children), func(n node) bool { return !f.mayBeProgram(n) })
	for _, child := range children {
		switch {
		case child.IsDir():
			f.scanFreeForm(child.path, f.children(child.path))
		case len(programs) == 1: // a script and its notes
			f.add(child, dir, f.Problem, "")
		default:
			f.add(child, dir+"/"+child.stem(), f.Problem, "")
		}
	}
}

// namedAfterProblem reports whether n may be a program and has a problem's name,
// even an ambiguous one.
func (f *finder) namedAfterProblem(n node) bool {
	id, err := f.Identify(n.stem())
	return (id != "" || err != nil) && f.mayBeProgram(n)
}

func (f *finder) mayBeProgram(n node) bool {
	return n.IsDir() || f.IsSource(n.Name()) || f.whyNotProgram(n.path, n.Type()) == ""
}

// A node is a file or folder and its path in the Set's folder.
type node struct {
	fs.DirEntry
	path string
}

// stem returns a folder's name, or a file's without its extension.
func (n node) stem() string {
	if n.IsDir() {
		return n.Name()
	}
	return strings.TrimSuffix(n.Name(), path.Ext(n.Name()))
}
