package program

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// addData adds those of a folder's files that are not sources, byte for byte, if the
// Spec asks for them. It follows finish, whose hooks take every file for a source.
// A README is no data, and so does not change the digest.
func (s *snapshot) addData(names []string) error {
	for _, name := range names {
		at := location{ownFiles, name}
		if !s.spec.KeepData || s.seen[at] != nil || strings.HasPrefix(path.Base(name), "README") {
			continue
		}
		f := s.add(at, nil)
		if f == nil {
			continue
		}
		fromMain, err := filepath.Rel(path.Dir(s.main.path), name)
		if f.staged = path.Join(path.Dir(s.main.staged), fromMain); err != nil || !strings.HasPrefix(f.staged, "src/") {
			f.staged = path.Join("src", s.inFolder(f))
		}
		f.isData, f.assumed = true, nil
		if f.data, err = fs.ReadFile(s.spec.FS, name); err != nil { // add has decoded it as text
			return cannotRead(s.displayName(at), err)
		}
	}
	return s.err
}

func (s *snapshot) inFolder(f *source) string { return strings.TrimPrefix(f.path, s.spec.Path+"/") }

// Data returns the files that Spec.KeepData keeps, by their paths in the program's
// folder. A run script may use any file, so for one it returns them all.
func (p *Program) Data() Files {
	data := Files{}
	from := p.backend
	if q, ok := from.(*quickProgram); ok {
		from = q.sourceProgram
	}
	if s, ok := from.(*sourceProgram); ok && s.spec.KeepData {
		for _, f := range s.files {
			if f.isData || s.lang == scriptLanguage {
				data[s.inFolder(f)] = &fstest.MapFile{Data: f.data}
			}
		}
	}
	return data
}
