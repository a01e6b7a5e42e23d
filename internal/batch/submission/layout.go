package submission

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The layouts, as --layout names them.
const (
	auto        = "auto"
	Named       = "named"
	single      = "single"
	canvas      = "canvas"
	moodle      = "moodle"
	classroom   = "classroom"
	baekjoonHub = "baekjoonhub"
)

// Layouts lists the values of Rules.Layout.
func Layouts() []string {
	return []string{auto, Named, single, canvas, moodle, classroom, baekjoonHub}
}

// ErrUnsure is the error of a folder whose layout cannot be detected.
var ErrUnsure = errors.New("cannot tell whether this is one person's work or a class's: it is laid out as a project, but holds several programs\n" +
	"give --layout single for one person, or --layout named for a person in each file and folder")

// A system is a layout that some service gives to its downloads.
type system struct {
	layout string
	// marks reports whether a file or folder at the top is surely from this system.
	marks func(*finder, node) bool
	// read adds the people among the files and folders at the top, and returns the rest.
	read func(*finder, []node) (rest []node)
}

// systems are tried in this order. A BaekjoonHub folder is a repository too.
var systems = []system{
	{moodle, (*finder).isMoodle, (*finder).readMoodle},
	{canvas, (*finder).isCanvas, (*finder).readCanvas},
	{baekjoonHub, (*finder).isBaekjoonHub, (*finder).readBaekjoonHub},
	{classroom, (*finder).isRepository, (*finder).readClassroom},
}

// scan fills the Set. What a system's reader leaves is read as the named layout, so
// that work which a teacher added to a download is graded too.
func (f *finder) scan() (err error) {
	top := f.unwrap(f.children("."))
	if f.Set.Layout = f.Rules.Layout; f.Set.Layout == auto {
		if f.Set.Layout, err = f.detect(top); err != nil {
			return err
		}
	}
	if f.Set.Layout == single {
		f.readSingle()
		return nil
	}
	for _, s := range systems {
		if s.layout != f.Set.Layout {
			continue
		}
		rest := s.read(f, top)
		switch {
		case len(rest) < len(top):
		case f.Rules.Layout == auto:
			f.Set.Layout = Named
		default:
			f.skipEach(rest, "not named as in a download of the layout "+s.layout)
			return nil
		}
		top = rest
	}
	f.readNamed(top)
	if f.Rules.Layout == auto && f.Set.Layout == Named && len(f.Entries) == 0 && f.mayBeSingle(top) {
		f.Set.Layout, f.Skipped, f.ungraded = single, nil, nil
		f.readSingle()
	}
	return nil
}

// detect returns the layout of the files and folders at the top.
func (f *finder) detect(top []node) (string, error) {
	if slices.ContainsFunc(top, isBaekjoonFolder) {
		return baekjoonHub, nil
	}
	if layout := f.detectSystem(top); layout != "" {
		return layout, nil
	}
	switch one, sure := f.isSingle(top); {
	case one && (sure || f.OnePerson):
		return single, nil
	case one:
		return "", ErrUnsure
	}
	return Named, nil
}

// detectSystem returns the layout that marks at least half of what could be work, or "".
func (f *finder) detectSystem(top []node) string {
	for _, s := range systems {
		if f.Rules.Layout != auto && f.Rules.Layout != s.layout {
			continue
		}
		marked, others := 0, 0
		for _, n := range top {
			if s.marks(f, n) {
				marked++
			} else if n.IsDir() || f.isSource(n.Name()) {
				others++
			}
		}
		if marked > 0 && marked >= others {
			return s.layout
		}
	}
	return ""
}

// unwrap enters a folder that only wraps the download, and returns what it holds. In a
// zip file the paths then start there, as they would had that folder been graded.
func (f *finder) unwrap(top []node) []node {
	if len(top) != 1 || !top[0].IsDir() {
		return top
	}
	n := top[0]
	if id, err := f.Identify(n.Name()); id != "" || err != nil || f.isMoodle(n) || isBaekjoonFolder(n) {
		return top
	}
	inner := f.list(n.path)
	if f.dir != "" { // in a folder, the only author has the same shape as a wrapper
		if f.detectSystem(inner) == "" || f.isRepository(n) {
			return top
		}
		return f.children(n.path)
	}
	isPeople := func(n node) bool { return n.IsDir() && !isProjectFolder(n.Name()) }
	oneProgram := len(inner) == 1 && f.isSourceFile(inner[0]) && f.isProject(inner)
	if !slices.ContainsFunc(inner, isPeople) && (oneProgram || slices.ContainsFunc(inner, f.namedAfterProblem) || f.isRepository(n)) {
		return top // the only author
	}
	sub, err := fs.Sub(f.fsys, n.path)
	if err != nil {
		return top
	}
	f.fsys, f.name = sub, n.Name()
	return f.unwrap(f.children("."))
}

// A node is a file or folder and its path in the Set's folder.
type node struct {
	fs.DirEntry
	path string
}

// stem returns a folder's name, or a file's without its extension.
func (f *finder) stem(n node) string {
	name := n.Name()
	if n.IsDir() {
		return name
	}
	if strings.EqualFold(path.Ext(name), ".txt") && f.IsPacked(name) {
		name = trimExt(name)
	}
	return trimExt(name)
}

func trimExt(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
