package submission

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/program/pick"
	"github.com/judge/judge/internal/result"
)

// A person is an author and their files, as a layout's reader finds them.
type person struct {
	name, id string
	late     bool

	path   string // their folder, or else one of their files
	folder string // that holds all their files and nobody else's, or ""
	label  string // what messages call the folder of their files

	files   []member
	omitted []result.Skipped // from files
	online  string           // what they handed in that is no file, such as "a link"
	notes   []string
	err     error // why their files cannot be listed
}

// A member is one of a person's files.
type member struct {
	name string // the person's own path for it, as valid UTF-8
	path string // in the Set's folder
}

// people are those of a layout in which a person may have several files or folders at the top.
type people map[[2]string]*person

// get returns a person, who is new if no earlier call had this name and id.
func (all people) get(name, id, at string) *person {
	key := [2]string{norm.NFC.String(name), id}
	if all[key] == nil {
		all[key] = &person{name: name, id: id, path: at, label: strings.TrimSuffix(name+"_"+id, "_")}
	}
	return all[key]
}

func (f *finder) addAll(all people) {
	for _, p := range all {
		f.addPerson(p)
	}
}

// owner returns the person whose work is the folder dir.
func (f *finder) owner(dir, name, id string) *person {
	p := &person{name: name, id: id, path: dir, folder: dir, label: dir}
	p.files, p.omitted, p.err = f.walk(dir, "")
	return p
}

// give adds a file or folder to a person's work, under their own name for it.
func (f *finder) give(p *person, n node, name string) {
	if n.IsDir() {
		files, omitted, err := f.walk(n.path, name)
		p.files, p.omitted, p.err = append(p.files, files...), append(p.omitted, omitted...), cmp.Or(p.err, err)
	} else if _, reason := whyOmitted(n); reason != "" {
		p.omitted = append(p.omitted, result.Skipped{Path: validUTF8(n.path), Reason: reason})
	} else {
		p.files = append(p.files, member{validUTF8(name), n.path})
	}
}

// addPerson adds a person's program for Rules.Problem or, without that, for each problem that
// one is named after. If there is none, it adds the reason.
func (f *finder) addPerson(p *person) {
	choices, err := f.choose(p, f.Picker)
	f.addChoices(p, choices, err)
}

func (f *finder) addChoices(p *person, choices []pick.Choice, err error) {
	if err != nil {
		f.addUngraded(p, f.Problem, err)
	}
	for _, c := range choices {
		f.addChoice(p, c, f.pathOf(p, c))
	}
}

// addFor adds a file or folder whose own name gives its problem, whatever it holds.
func (f *finder) addFor(p *person, problem string) {
	picker := f.Picker
	picker.Problem, picker.Identify = problem, func(word string) (string, error) {
		if id, _ := f.Identify(word); id == problem {
			return id, nil
		}
		return "", nil
	}
	if choices, err := f.choose(p, picker); err != nil {
		f.addUngraded(p, problem, err)
	} else {
		f.addChoice(p, choices[0], p.path)
	}
}

var errNoFiles = errors.New("no source was handed in")

// choose returns a person's programs, or the reason why there is none.
func (f *finder) choose(p *person, picker pick.Picker) ([]pick.Choice, error) {
	switch {
	case p.err != nil:
		return nil, p.err
	case len(p.files) == 0 && p.online != "":
		return nil, fmt.Errorf("only %s was handed in; upload the program as a file", p.online)
	case len(p.files) == 0:
		return nil, withOmitted(errNoFiles, p)
	}
	if name := p.files[0].name; len(p.files) == 1 && picker.Problem != "" && f.isSource(name) && !f.IsPacked(name) {
		if id, _ := picker.Identify(trimExt(name)); !strings.Contains(name, "/") && (id == "" || id == picker.Problem) {
			return []pick.Choice{{Problem: picker.Problem, Main: name, Files: pick.Files{name: nil}}}, nil // the usual case needs no reading
		}
	}
	files, err := f.load(p.files)
	if err != nil {
		return nil, err
	}
	choices, err := picker.Choose(picker.Unpack(files))
	if err != nil {
		return nil, withOmitted(err, p)
	}
	return choices, nil
}

// withOmitted adds to the reason why a person has no program the files that were left out.
func withOmitted(err error, p *person) error {
	const listed = 3
	for _, s := range p.omitted[:min(len(p.omitted), listed)] {
		err = fmt.Errorf("%w; %s: %s", err, path.Base(s.Path), s.Reason)
	}
	return err
}

// holders returns those of a person's files that are part of a program, or may hold a part.
func (f *finder) holders(p *person, c pick.Choice) (found []member) {
	missing := len(c.Files)
	for _, m := range p.files {
		if _, ok := c.Files[m.name]; ok {
			found, missing = append(found, m), missing-1
		}
	}
	for _, m := range p.files {
		if _, ok := c.Files[m.name]; !ok && missing > 0 && f.IsPacked(m.name) {
			found = append(found, m)
		}
	}
	return found
}

// pathOf returns the path that results give a program. Where the named layout has a
// path for it, that is the one.
func (f *finder) pathOf(p *person, c pick.Choice) string {
	first, _, inFolder := strings.Cut(c.Main, "/")
	if !inFolder {
		first = trimExt(first)
	}
	id, _ := f.Identify(first)
	switch ownFolder := p.folder != "" && p.folder != "."; {
	case ownFolder && id == c.Problem && inFolder && !f.IsPacked(first):
		return p.folder + "/" + first
	case ownFolder && f.Problem != "" && (len(c.Files) > 1 || id != c.Problem && (inFolder || !f.holdsOne(p.folder))):
		return p.folder
	}
	at := p.path
	for _, m := range p.files {
		if rest, ok := strings.CutPrefix(c.Main, m.name+"/"); ok {
			return m.path + "/" + rest
		} else if c.Main == m.name {
			return m.path
		} else if f.IsPacked(m.name) && (trimExt(c.Main) == m.name || c.Main == trimExt(m.name)) {
			at = m.path
		}
	}
	return at
}

// holdsOne reports whether a folder holds one file or folder. A README counts.
func (f *finder) holdsOne(dir string) bool {
	entries, _ := fs.ReadDir(f.fsys, dir) // it has been read before
	return len(slices.DeleteFunc(entries, func(d fs.DirEntry) bool { return isJunk(d.Name(), d.IsDir()) && !isReadme(d.Name()) })) == 1
}

// addChoice adds one of a person's programs.
func (f *finder) addChoice(p *person, c pick.Choice, at string) {
	e := p.entry(c.Problem, nil)
	e.Path, e.Name = validUTF8(at), validUTF8(p.label)
	e.Note = strings.TrimSpace(strings.Join(append(slices.Clone(p.notes), c.Note), "\n"))
	e.files, e.chosen = f.holders(p, c), slices.Collect(maps.Keys(c.Files))
	if e.Folder = len(c.Files) > 1; !e.Folder {
		e.Name = path.Join(e.Name, c.Main)
	}
	f.Entries = append(f.Entries, e)
	f.Skipped, p.omitted = append(f.Skipped, p.omitted...), nil
}

// entry returns a person's submission to a problem, with no files yet.
func (p *person) entry(problem string, reason error) Entry {
	e := Entry{
		Path: validUTF8(p.path), Author: norm.NFC.String(validUTF8(p.name)), ID: validUTF8(p.id), Late: p.late, Problem: problem,
		rawPath: p.path, folder: p.folder, all: p.files,
	}
	if reason != nil {
		e.Reason = validUTF8(reason.Error())
	}
	return e
}
