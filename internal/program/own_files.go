package program

import "cmp"

// An OwnFile is one of the user's sources, as it was when the program was opened.
type OwnFile struct {
	Name   string // as the user would write it
	Staged string // its path in the compiler's folder, as "src/sol.cpp"
	Text   []byte
}

// OwnFiles returns the sources, with the headers and modules that they use. An executable
// and a built-in have none.
func (p *Program) OwnFiles() (files []OwnFile) {
	if s, ok := p.backend.(*sourceProgram); ok {
		for _, f := range s.files {
			if f.path != "" && !f.isData {
				files = append(files, OwnFile{s.displayName(f.location), f.staged, f.data})
			}
		}
	}
	return files
}

// BaseLanguage is Language, but gives the base of a language that has one: "python" for PyPy.
func (p *Program) BaseLanguage() string {
	if s, ok := p.backend.(*sourceProgram); ok {
		return cmp.Or(s.lang.Base, s.lang.id)
	}
	return p.language
}
