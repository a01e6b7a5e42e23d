// Package pick finds the programs in one person's files. It opens their zip files and
// notebooks, and tells which problem each program is for. Which of several entry points
// counts, and what it needs, is decided by package program, as for any folder.
package pick

import (
	"errors"
	"maps"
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
	fsys := fstest.MapFS{}
	for name, data := range w.Files {
		fsys[name] = &fstest.MapFile{Data: data, Mode: 0o644}
	}
	prog, err := p.Builder.Open(program.Spec{Name: ".", FS: fsys, Path: ".", Alone: true, Lang: p.Lang})
	if err != nil {
		return nil, errors.New(strings.Join(append(w.Unread, err.Error()), "; "))
	}
	c := Choice{Problem: p.Problem, Files: w.Files, Main: slices.Min(slices.Collect(maps.Keys(w.Files)))}
	if own := prog.OwnFiles(); len(own) > 0 {
		c.Main = own[0].Name
	}
	return []Choice{c}, nil
}
