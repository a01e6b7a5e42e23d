// Package pick finds the programs in one person's files. It opens their zip files and
// notebooks, and tells which problem each program is for. Which of several entry points
// counts, and what it needs, is decided by package program, as for any folder.
package pick

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/program"
)

// Files are contents by their paths in one person's folder, such as "src/main.c".
type Files = map[string][]byte

// A Picker is safe for concurrent use. It reads no disk, and builds and runs nothing.
type Picker struct {
	Builder *program.Builder // for its languages, header folders and encoding
	Lang    string           // --lang, or ""

	// Problem, if set, is the only problem that is looked for, and that of any
	// program that is named after no other.
	Problem string

	// Identify returns the problem that a word names, or "". An error means that
	// the word is ambiguous.
	Identify func(word string) (string, error)

	// Drivers, if set, returns those of a problem, or nil. They make a file with no main function count.
	Drivers func(problem string) *program.Drivers
}

// A Choice is the program that counts for one problem.
type Choice struct {
	Problem string
	Main    string   // the entry point, a key of Files
	Files   Files    // it and what it needs; opened as a folder, they are the same program
	Note    string   // which program counted and why, or what could not be opened; or ""
	Tied    []string // the other entry points, if nothing but their paths set them behind Main
}

// Choose returns a program for each problem, in the order of their ids. If there is none,
// the error is the reason, worded for the person.
func (p Picker) Choose(w Work) ([]Choice, error) {
	names := slices.Sorted(maps.Keys(w.Files))
	problems := []string{p.Problem}
	if p.Problem == "" {
		problems = nil
		for _, name := range names {
			problems = append(problems, p.problemOf(name))
		}
		problems = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(problems))), func(id string) bool { return id == "" })
	}
	var choices []Choice
	var reason error
	for _, problem := range problems {
		c, err := p.chooseSource(w.Files, problem)
		if err != nil {
			c = p.chooseOther(w.Files, problem)
		}
		if c == nil {
			reason = err
			continue
		}
		c.Note = strings.Join(slices.DeleteFunc(append([]string{c.Note}, w.Unread...), func(s string) bool { return s == "" }), "; ")
		choices = append(choices, *c)
	}
	switch {
	case len(choices) > 0:
		return choices, nil
	case len(w.Unread) > 0 && (reason == nil || errors.Is(reason, errNoSource)):
		return nil, errors.New(strings.Join(w.Unread, "; "))
	case len(names) == 0:
		return nil, errors.New("there is no source file")
	case !slices.ContainsFunc(names, p.isCode):
		return nil, fmt.Errorf("%w among %s", errNoSource, listNames(names))
	case reason == nil:
		return nil, fmt.Errorf("no file or folder is named after a problem among %s; rename one, or give --problem", listNames(names))
	}
	return nil, reason
}

var errNoSource = errors.New("there is no source in a known language")

// chooseSource opens the files as a folder. A program is for the problem if its entry point
// is named so, or is named after none and either the problem was given or a file that it needs is.
func (p Picker) chooseSource(files Files, problem string) (*Choice, error) {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(files)), p.isCode) {
		return nil, errNoSource
	}
	spec := program.Spec{Name: "submitted", FS: asFS(files), Path: ".", Alone: true, Lang: p.Lang, Problem: problem, Identify: p.identify}
	if p.Drivers != nil {
		spec.Drivers = p.Drivers(problem)
	}
	prog, err := p.Builder.Open(spec)
	if err != nil {
		return nil, errors.New(strings.Replace(err.Error(), "the folder submitted", "the submission", 1))
	}
	chosen := prog.Choice()
	named := func(name string) bool { return p.problemOf(name) == problem }
	if other := p.problemOf(chosen.Main); other != "" && other != problem {
		return nil, fmt.Errorf("there is no program for %s: %s is named after the problem %s", problem, chosen.Main, other)
	} else if p.Problem == "" && !slices.ContainsFunc(chosen.Files, named) {
		return nil, fmt.Errorf("no program is named after a problem; rename %s, or give --problem", chosen.Main)
	}
	c := &Choice{Problem: problem, Main: chosen.Main, Files: Files{}, Note: chosen.Note, Tied: chosen.Tied}
	for _, name := range chosen.Files {
		c.Files[name] = files[name]
	}
	return c, nil
}

// notPrograms are the names, without extensions, of scripts that build a program and of texts about it.
var notPrograms = []string{"makefile", "run", "build", "compile", "configure", "gradlew", "mvnw", "test", "readme", "license"}

// chooseOther returns an executable, a script with a #! line or, with Lang, a file of any
// name. Such a file counts only if no source does. It returns nil if there is none.
func (p Picker) chooseOther(files Files, problem string) *Choice {
	var found []string
	names, fsys := slices.Sorted(maps.Keys(files)), asFS(files)
	for _, want := range []string{problem, ""} {
		for _, name := range names {
			if p.problemOf(name) != want || p.isCode(name) && p.Lang == "" || hasExt(name, ".md") ||
				slices.Contains(notPrograms, strings.ToLower(trimExt(path.Base(name)))) {
				continue
			}
			if _, err := p.Builder.Open(program.Spec{FS: fsys, Path: name, Alone: true, Lang: p.Lang}); err == nil {
				found = append(found, name)
			}
		}
		if len(found) > 0 || p.Problem == "" || slices.ContainsFunc(names, p.isCode) {
			break
		}
	}
	if len(found) == 0 {
		return nil
	}
	c := &Choice{Problem: problem, Main: found[0], Files: Files{found[0]: files[found[0]]}, Tied: found[1:]}
	if len(c.Tied) > 0 {
		c.Note = fmt.Sprintf("%s counted, not %s (later by name)", c.Main, listNames(c.Tied))
	}
	return c
}

// identify takes an ambiguous word to name no problem.
func (p Picker) identify(word string) string {
	if p.Identify == nil {
		return ""
	}
	id, _ := p.Identify(word)
	return id
}

func (p Picker) problemOf(name string) string { return program.ProblemOf(name, p.identify) }

func asFS(files Files) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: data, Mode: 0o644}
	}
	return fsys
}

func listNames(names []string) string {
	if len(names) > 4 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:3], ", "), len(names)-3)
	}
	return strings.Join(names, ", ")
}
