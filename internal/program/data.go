package program

import (
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
)

// addData adds those of a folder's files that are not sources, byte for byte, if the
// Spec asks for them. A README is no data, and so does not change the digest.
func (s *snapshot) addData(names []string) {
	for _, name := range names {
		at := location{ownFiles, name}
		if !s.spec.KeepData || s.seen[at] != nil || strings.HasPrefix(path.Base(name), "README") {
			continue
		}
		if f := s.add(at, nil); f != nil {
			f.isData = true
			f.data, s.err = fs.ReadFile(s.spec.FS, name) // add has decoded it as text
		}
	}
}

// Data returns the files that Spec.KeepData keeps, by their paths in the program's
// folder. A run script may use any file, so for one it returns them all.
func (p *Program) Data() Files {
	data := Files{}
	if s, ok := p.backend.(*sourceProgram); ok && s.spec.KeepData {
		for _, f := range s.files {
			if f.isData || s.lang == scriptLanguage {
				data[strings.TrimPrefix(f.path, s.spec.Path+"/")] = &fstest.MapFile{Data: f.data}
			}
		}
	}
	return data
}
