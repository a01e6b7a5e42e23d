package submission

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// listedFiles is the most files of a folder that are skipped one by one.
const listedFiles = 100

// Rules say what counts as a submission.
type Rules struct {
	// Problem, if set, is the problem of all that is not named after another.
	Problem string

	// Identify returns the problem that a word names, or "". An error says that
	// the word is ambiguous.
	Identify func(word string) (string, error)

	// IsSource reports whether a file's name is that of a source.
	IsSource func(name string) bool

	// OneProgram reports whether the files of a folder make a single program.
	OneProgram func(name string, files Files) bool

	// Exclude maps the folders that hold no submissions to the reason.
	Exclude map[string]string
}

type finder struct {
	*Set
	Rules
	excluded map[string]string // by real path
}

// Find lists the submissions in dir: WHO/PROBLEM.ext, PROBLEM/WHO.ext, either as a
// folder of sources, or with Rules.Problem any program.
func Find(dir string, rules Rules) (*Set, error) {
	resolved, err := fsutil.Real(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := finder{&Set{dir: resolved, root: root}, rules, map[string]string{}}
	for folder, reason := range rules.Exclude {
		if folder, err := fsutil.Real(folder); err == nil {
			f.excluded[folder] = reason
		}
	}
	if _, err := f.list("."); err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot read %s: %w", dir, fsutil.Cause(err))
	}
	for _, child := range f.children(".") {
		switch {
		case child.IsDir():
			f.top(child.Name())
		case f.Problem != "":
			f.add(child.Name(), child, stem(child), f.Problem, "")
		default:
			f.skip(child.Name(), cmp.Or(f.unfit(child.Name(), child.Type()),
				"not in a folder named after its author or problem; move it, or give --problem"))
		}
	}
	f.sort()
	return f.Set, nil
}

// top reads a folder at the top, which is a person's or a problem's.
func (f *finder) top(dir string) {
	outer, outerErr := f.Identify(dir)
	children := f.children(dir)
	if f.Problem != "" && outer == "" && outerErr == nil && !f.namesProblems(dir, children) {
		f.loose(dir, children)
		return
	}
	for _, child := range children {
		name, word := dir+"/"+child.Name(), stem(child)
		inner, err := f.Identify(word)
		switch err = cmp.Or(outerErr, err); {
		case err != nil:
			f.pass(name, child, "ambiguous: "+err.Error())
		case outer != "" && inner != "":
			f.pass(name, child, fmt.Sprintf("ambiguous: both %q and %q name a problem, so neither is surely the author", dir, word))
		case outer != "":
			f.add(name, child, word, outer, "")
		case inner != "":
			f.add(name, child, dir, inner, dir)
		case f.Problem != "":
			f.pass(name, child, "its author names submissions after their problems, and this names none")
		default:
			f.pass(name, child, fmt.Sprintf("neither %q nor %q is a problem's id or alias", dir, word))
		}
	}
}

// namesProblems reports whether a folder holds a program that is named after a problem.
func (f *finder) namesProblems(dir string, children []fs.DirEntry) bool {
	return slices.ContainsFunc(children, func(child fs.DirEntry) bool {
		id, err := f.Identify(stem(child))
		return (id != "" || err != nil) && f.plausible(dir, child)
	})
}

// plausible reports whether something in dir is a program, or may hold one.
func (f *finder) plausible(dir string, child fs.DirEntry) bool {
	return child.IsDir() || f.IsSource(child.Name()) || f.unfit(dir+"/"+child.Name(), child.Type()) == ""
}

// loose reads a folder whose names say nothing. It is one person's if it holds one
// program, and otherwise each thing in it is somebody's.
func (f *finder) loose(dir string, children []fs.DirEntry) {
	if len(children) == 1 && !children[0].IsDir() {
		f.add(dir+"/"+children[0].Name(), children[0], dir, f.Problem, dir)
		return
	}
	if files, err := f.Read(Entry{Path: spelt(dir), Folder: true, file: dir}); err == nil && f.OneProgram(spelt(dir), files) {
		f.addFolder(dir, dir, f.Problem)
		return
	}
	programs := slices.DeleteFunc(slices.Clone(children), func(d fs.DirEntry) bool { return !f.plausible(dir, d) })
	for _, child := range children {
		switch name := dir + "/" + child.Name(); {
		case child.IsDir():
			f.loose(name, f.children(name))
		case len(programs) == 1: // a script and its notes
			f.add(name, child, dir, f.Problem, "")
		default:
			f.add(name, child, dir+"/"+stem(child), f.Problem, "")
		}
	}
}

// add takes a file or folder as a submission, if it can be one. own is the folder
// that is the author's alone, or "".
func (f *finder) add(name string, d fs.DirEntry, author, problem, own string) {
	if f.Problem != "" && problem != f.Problem {
		f.pass(name, d, fmt.Sprintf("named after the problem %q, and --problem names another", problem))
		return
	}
	if d.IsDir() {
		f.addFolder(name, author, problem)
		return
	}
	file, kind := name, d.Type()
	if kind == fs.ModeSymlink && own != "" {
		target, _ := fsutil.Real(filepath.Join(f.dir, name)) // a broken link leads nowhere
		if rest, ok := strings.CutPrefix(target, filepath.Join(f.dir, own)+"/"); ok {
			file, kind = own+"/"+rest, 0
		}
	}
	if reason := f.unfit(file, kind); reason != "" {
		f.skip(name, reason)
		return
	}
	f.Entries = append(f.Entries, Entry{Path: spelt(name), Author: norm.NFC.String(spelt(author)), Problem: problem, name: name, file: file})
}

func (f *finder) addFolder(name, author, problem string) {
	files, left, err := f.contents(name)
	switch {
	case err != nil:
		f.skip(name, err.Error())
	case !slices.ContainsFunc(files, f.IsSource):
		f.skip(name, "the folder holds no source in a known language")
	default:
		for _, s := range left {
			f.skip(s.Path, s.Reason)
		}
		f.Entries = append(f.Entries, Entry{Path: spelt(name), Author: norm.NFC.String(spelt(author)), Problem: problem, Folder: true, name: name, file: name})
	}
}

// unfit says why a file cannot be a program, or returns "".
func (f *finder) unfit(name string, kind fs.FileMode) string {
	if reason := irregular(kind); reason != "" {
		return reason
	}
	file, err := f.open(name)
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	if f.IsSource(name) {
		return ""
	}
	var head [4]byte
	n, _ := file.Read(head[:]) // what cannot be read is no program
	for _, magic := range []string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe"} {
		if strings.HasPrefix(string(head[:n]), magic) && path.Ext(name) != ".o" {
			return ""
		}
	}
	return "not a source in a known language, nor an executable"
}

// children lists a folder, and skips what is never a submission.
func (f *finder) children(dir string) []fs.DirEntry {
	entries, err := f.list(dir)
	if err != nil {
		f.skip(dir, "cannot be read: "+fsutil.Cause(err).Error())
	}
	return slices.DeleteFunc(entries, func(d fs.DirEntry) bool {
		name := path.Join(dir, d.Name())
		reason := cmp.Or(f.excluded[filepath.Join(f.dir, name)], junkReason(d.Name(), d.IsDir()))
		if reason != "" && d.Name() != ".git" {
			f.skip(name, reason)
		}
		return reason != ""
	})
}

// pass skips a file, or over each file of a folder.
func (f *finder) pass(name string, d fs.DirEntry, reason string) {
	if !d.IsDir() {
		f.skip(name, cmp.Or(irregular(d.Type()), reason))
		return
	}
	files, left, err := f.contents(name)
	if err != nil || len(files) == 0 || len(files)+len(left) > listedFiles {
		f.skip(name, reason)
		return
	}
	for _, file := range files {
		f.skip(file, reason)
	}
	for _, s := range left {
		f.skip(s.Path, s.Reason)
	}
}

func (f *finder) skip(name, reason string) {
	f.Skipped = append(f.Skipped, result.Skipped{Path: spelt(name), Reason: reason})
}

// stem returns a folder's name, or a file's without its extension.
func stem(d fs.DirEntry) string {
	if d.IsDir() {
		return d.Name()
	}
	return strings.TrimSuffix(d.Name(), path.Ext(d.Name()))
}
