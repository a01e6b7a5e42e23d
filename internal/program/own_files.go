package program

import (
	"cmp"
	"strings"
	"testing/fstest"
)

// An OwnFile is one of the user's sources, as it was when the program was opened.
type OwnFile struct {
	Name   string // as the user would write it
	Staged string // its path in the compiler's folder, as "src/sol.cpp"
	Text   []byte
}

// OwnFiles returns the sources, with the headers and modules that they use, and without a driver.
// An executable and a built-in have none.
func (p *Program) OwnFiles() (files []OwnFile) {
	if s, ok := p.backend.(*sourceProgram); ok {
		for _, f := range s.files {
			if f.path != "" && !f.isData && !f.ofDriver {
				files = append(files, OwnFile{s.displayName(f.location), f.staged, f.data})
			}
		}
	}
	return files
}

// AsOnDisk returns the sources of a program from [FromPath] by their paths on this machine, and
// those that it takes from each folder of Spec.Include. An executable has none.
func (p *Program) AsOnDisk() (own fstest.MapFS, included []fstest.MapFS) {
	s, ok := p.backend.(*sourceProgram)
	if !ok {
		return nil, nil
	}
	own = fstest.MapFS{}
	for range s.spec.Include {
		included = append(included, fstest.MapFS{})
	}
	for _, f := range s.files {
		switch file := (&fstest.MapFile{Data: f.data, Mode: 0o755}); {
		case f.path == "":
		case f.root == ownFiles:
			own[strings.TrimPrefix(s.diskPath(f.location), "/")] = file
		case f.root < len(included):
			included[f.root][f.path] = file
		}
	}
	return own, included
}

// BaseLanguage is Language, but gives the base of a language that has one: "python" for PyPy.
func (p *Program) BaseLanguage() string {
	if s, ok := p.backend.(*sourceProgram); ok {
		return cmp.Or(s.lang.Base, s.lang.id)
	}
	return p.language
}
