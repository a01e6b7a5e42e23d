package program

import (
	"context"
	"path"
	"strings"
)

// Code is what a program's author wrote: its sources, without libraries on a header path and
// the files that a problem adds.
type Code struct {
	Language string            // the id of the built-in language that it is, or is based on
	Files    map[string][]byte // by the names that Sources gives them
}

// Code returns the program's code, which is empty for an executable or a built-in.
func (p *Program) Code() Code {
	s, ok := p.backend.(*sourceProgram)
	if !ok {
		return Code{}
	}
	code := Code{Files: map[string][]byte{}}
	for id, h := range builtinHooks {
		if h == s.lang.hooks {
			code.Language = id
		}
	}
	for _, f := range s.files {
		added := p.overlay[strings.TrimPrefix(f.path, s.top().path+"/")] != nil
		if f.root == ownFiles && f.path != "" && !f.isData && !added && path.Ext(f.path) != ".json" {
			code.Files[strings.TrimPrefix(f.staged, "src/")] = f.data
		}
	}
	return code
}

// Edited returns the program with another text for one file of its Code. It builds p, and
// not the result.
func (p *Program) Edited(ctx context.Context, name string, text []byte) (*Program, error) {
	return p.derive(ctx, func(s *snapshot) {
		for i, f := range s.files {
			if f.staged == "src/"+name {
				s.files[i] = new(*f)
				s.files[i].data = text
			}
		}
	})
}

// derive returns a program made from a changed copy of p's snapshot. It is compiled only under
// the standard that p needed, so a compile error costs one try.
func (p *Program) derive(ctx context.Context, change func(*snapshot)) (*Program, error) {
	p = p.Ordinary()
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return nil, err
	}
	from := p.backend.(*sourceProgram)
	s := *from.snapshot
	s.files, s.derived, s.standard = append([]*source(nil), s.files...), true, from.builtUnder(config.dir)
	change(&s)
	derived := from.b.newProgram(p.name, p.language, &sourceProgram{from.b, &s})
	derived.overlay = p.overlay
	return derived, nil
}
