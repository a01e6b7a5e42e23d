package submission

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/pick"
)

// readNamed decides from the names of files and folders what is a submission, who wrote
// it and for which problem. Everything that it visits is either added or skipped.
func (f *finder) readNamed(top []node) {
	for _, child := range top {
		switch {
		case child.IsDir():
			f.scanTopFolder(child)
		case f.Problem != "": // WHO.ext
			f.add(child, f.stem(child), f.Problem, "")
		default:
			f.skip(child.path, cmp.Or(f.whyNotProgram(child.path, child.Type()),
				"not in a folder named after its author or problem; move it, or give --problem"))
		}
	}
}

// scanTopFolder reads a top-level folder, which is an author's or a problem's.
func (f *finder) scanTopFolder(n node) {
	dir, name := n.path, n.Name()
	dirProblem, dirErr := f.Identify(name)
	children := f.children(dir)
	isAuthor := dirProblem == "" && dirErr == nil
	if isAuthor && f.Problem != "" && !slices.ContainsFunc(children, f.namedAfterProblem) {
		f.scanFreeForm(dir, children)
		return
	}
	before := len(f.Entries)
	var used map[string]bool
	if isAuthor {
		used = f.addPrograms(n, children)
	}
	for _, child := range children {
		childProblem, childErr := f.Identify(f.stem(child))
		switch err := cmp.Or(dirErr, childErr); {
		case used[child.Name()]:
		case err != nil:
			f.skipAll(child, "ambiguous: "+err.Error())
		case dirProblem != "" && childProblem != "":
			f.skipAll(child, fmt.Sprintf("ambiguous: both %q and %q name a problem, so neither is surely the author", name, f.stem(child)))
		case dirProblem != "": // PROBLEM/WHO.ext or PROBLEM/WHO/
			f.add(child, f.stem(child), dirProblem, "")
		case childProblem != "": // WHO/PROBLEM.ext or WHO/PROBLEM/
			f.authorsHaveFolders = true
			f.add(child, name, childProblem, dir)
		case f.Problem != "":
			f.skipAll(child, "its author names submissions after their problems, and this names none")
		default:
			f.skipAll(child, fmt.Sprintf("neither %q nor %q is a problem's id or alias", name, f.stem(child)))
		}
	}
	if isAuthor && f.Problem == "" && len(f.Entries) == before && !isProjectFolder(name) {
		f.ungraded = append(f.ungraded, ungraded{
			Entry: f.owner(dir, name, "").entry("", errNoProblem), ifAuthorsHaveFolders: true,
		})
	}
}

var errNoProblem = errors.New("nothing in the folder is a program named after a problem; name it PROBLEM.ext")

// addPrograms adds the programs of an author's folder that WHO/PROBLEM.ext does not describe:
// those of several files or another name, and those in src or a zip file. It returns the children that they use.
func (f *finder) addPrograms(n node, children []node) (used map[string]bool) {
	own := map[string]bool{} // the problems that have a file or folder of their own
	spare := false
	for _, child := range children {
		if id, err := f.Identify(f.stem(child)); err != nil {
			return nil
		} else if id != "" && (f.mayBeProgram(child) || child.Type() == fs.ModeSymlink) {
			own[id] = true
		} else {
			spare = spare || child.IsDir() || f.isCode(child.Name()) || f.IsPacked(child.Name())
		}
	}
	if !spare {
		return nil
	}
	p := f.owner(n.path, n.Name(), "")
	choices, _ := f.choose(p, f.Picker) // after an error, each child is read by itself
	used = map[string]bool{}
	for _, c := range choices {
		usesOwn, parts := false, map[string]bool{}
		for _, m := range f.holders(p, c) {
			part, _, _ := strings.Cut(m.name, "/")
			id, _ := f.Identify(trimExt(part))
			if _, direct := c.Files[m.name]; direct && f.isCode(m.name) || !own[c.Problem] {
				parts[part], usesOwn = true, usesOwn || id == c.Problem
			}
		}
		first, _, _ := strings.Cut(c.Main, "/")
		elsewhere := f.Problem != "" || first == "src" || f.IsPacked(first)
		// A source may lose to one that is named after no problem, as it does in `judge run`.
		lost := false
		if id, _ := f.Identify(trimExt(first)); id == "" && c.Note != "" {
			for _, child := range children {
				if id, _ := f.Identify(f.stem(child)); id == c.Problem && f.isSourceFile(child) && !usesOwn {
					lost, parts[child.Name()] = true, true
				}
			}
		}
		if lost || usesOwn && len(parts) > 1 && usesOthers(c) || !own[c.Problem] && elsewhere {
			f.addChoice(p, c, f.pathOf(p, c))
			f.authorsHaveFolders = true
			for part := range parts {
				used[part] = true
			}
		}
	}
	return used
}

// scanFreeForm reads a folder whose problem is given only by Rules.Problem. It is an
// author's folder, unless it holds several programs that could be by several people.
func (f *finder) scanFreeForm(dir string, children []node) {
	if len(children) == 1 && !children[0].IsDir() && f.mayBeProgram(children[0]) && f.holdsOne(dir) {
		f.add(children[0], dir, f.Problem, dir)
		return
	}
	p := f.owner(dir, dir, "")
	choices, err := f.choose(p, f.Picker)
	programs := slices.DeleteFunc(slices.Clone(children), func(n node) bool { return !f.mayBeProgram(n) })
	project := slices.ContainsFunc(children, isSrc)
	switch {
	case err == nil && f.isOwnWork(choices[0], children):
		f.addChoice(p, choices[0], f.pathOf(p, choices[0]))
		return
	case err != nil && (project || len(programs) == 0) && !isProjectFolder(path.Base(dir)):
		f.addUngraded(p, f.Problem, err)
		return
	}
	for _, child := range children {
		switch {
		case child.IsDir():
			f.scanFreeForm(child.path, f.children(child.path))
		case len(programs) == 1 && f.mayBeProgram(child): // a script and its notes
			f.add(child, dir, f.Problem, "")
		case len(programs) == 1:
			f.skip(child.path, f.whyNotProgram(child.path, child.Type()))
		default:
			f.add(child, dir+"/"+f.stem(child), f.Problem, "")
		}
	}
}

// isOwnWork reports whether a folder is one person's, given the program that was chosen in it.
func (f *finder) isOwnWork(c pick.Choice, children []node) bool {
	if !slices.ContainsFunc(children, func(n node) bool { return n.IsDir() || f.isSourceFile(n) }) {
		return false // scripts, or a zip file from each person
	}
	spare := slices.DeleteFunc(slices.Clone(children), func(n node) bool {
		_, needed := c.Files[n.Name()]
		return needed || isProjectFolder(n.Name()) || !f.mayBeProgram(n)
	})
	return c.Note == "" || slices.ContainsFunc(children, isSrc) || f.areVersions(children) ||
		len(c.Tied) == 0 && len(spare) <= maxSpare && f.isProject(children)
}

// add records a file or folder as a submission, or skips it if it cannot be one.
// A link is followed only into authorDir, the folder that is the author's alone, if any.
func (f *finder) add(n node, author, problem, authorDir string) {
	if f.Problem != "" && problem != f.Problem {
		f.skipAll(n, fmt.Sprintf("named after the problem %q, and --problem names another", problem))
		return
	}
	if n.IsDir() {
		f.addFor(f.owner(n.path, author, ""), problem)
		return
	}
	p := &person{name: author, path: n.path, label: path.Dir(n.path)}
	if f.IsPacked(n.Name()) {
		f.give(p, n, n.Name())
		f.addFor(p, problem)
		return
	}
	target, mode := n.path, n.Type()
	if mode == fs.ModeSymlink && authorDir != "" {
		if within := f.followWithin(n.path, authorDir); within != "" {
			target, mode = within, 0
		}
	}
	reason := f.whyNotProgram(target, mode)
	if reason == "" {
		e := p.entry(problem, nil)
		e.Name, e.files = e.Path, []member{{path.Base(e.Path), target}}
		f.Entries = append(f.Entries, e)
		return
	}
	f.skip(n.path, reason)
	if handout := slices.Contains([]string{"statement", "problem", "assignment", problem}, strings.ToLower(author)); f.isSource(n.Name()) || isDocument(n.Name()) && !handout {
		f.ungraded = append(f.ungraded, ungraded{
			Entry:   p.entry(problem, errors.New(validUTF8(n.Name())+": "+reason)),
			ifClass: isDocument(n.Name()) && authorDir == "",
		})
	}
}

// namedAfterProblem reports whether n may be a program and has a problem's name,
// even an ambiguous one.
func (f *finder) namedAfterProblem(n node) bool {
	id, err := f.Identify(f.stem(n))
	return (id != "" || err != nil) && f.mayBeProgram(n)
}

func (f *finder) mayBeProgram(n node) bool {
	return n.IsDir() || f.isSource(n.Name()) || f.IsPacked(n.Name()) || f.whyNotProgram(n.path, n.Type()) == ""
}
