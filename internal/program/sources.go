package program

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// Sources are a program's files, arranged to build with no header path.
type Sources struct {
	Files  map[string][]byte
	Main   string
	Units  []string // those that a compiler is given
	Class  string   // Java's class with the main method
	Script bool     // a "build" or "run" script starts the program
}

// Sources returns the program's files, or nil for an executable or a built-in.
func (p *Program) Sources() *Sources {
	s, ok := p.backend.(*sourceProgram)
	if !ok {
		return nil
	}
	return s.sources()
}

func (s *snapshot) sources() *Sources {
	out := &Sources{Files: map[string][]byte{}, Main: strings.TrimPrefix(s.main.staged, "src/"), Script: s.lang == scriptLanguage}
	out.Class = strings.Join(s.extra["{class}"], "")
	names, own := map[*source]string{}, map[string]bool{}
	for _, f := range s.files {
		if f.root == ownFiles {
			names[f] = strings.TrimPrefix(f.staged, "src/")
			own[names[f]] = true
		}
	}
	// Headers go next to the main file, or into a subfolder if a name clashes.
	beside, headers := path.Dir(out.Main), map[string]string{}
	for _, f := range s.files {
		if f.root != ownFiles && own[path.Join(beside, f.path)] {
			beside = path.Join(beside, "included")
		}
	}
	for _, f := range s.files {
		if f.root != ownFiles {
			names[f] = path.Join(beside, f.path)
			headers[f.path] = names[f]
		}
	}
	include := regexp.MustCompile(`(?m)^([ \t]*#[ \t]*include[ \t]*)([<"])([^>"\n]+)[>"]`)
	for _, f := range s.files {
		if s.seen[f.location] != f && !f.unit {
			continue // added by the hooks, like Node's package.json
		}
		out.Files[names[f]] = include.ReplaceAllFunc(f.data, func(line []byte) []byte {
			m := include.FindSubmatch(line)
			header, found := headers[path.Clean(string(m[3]))]
			local := string(m[2]) == `"` && s.seen[location{f.root, path.Join(path.Dir(f.path), string(m[3]))}] != nil
			relative, err := filepath.Rel(path.Dir(names[f]), header)
			if !found || local || err != nil {
				return line
			}
			return []byte(string(m[1]) + `"` + relative + `"`)
		})
		if f.unit {
			out.Units = append(out.Units, names[f])
		}
	}
	return out
}
