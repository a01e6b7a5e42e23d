package program

import (
	"context"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/program/cache"
)

// Code is what a program's author wrote: its sources, without libraries on a header path and
// the files that a problem adds.
type Code struct {
	Language string            // the id of the built-in language that it is, or is based on
	Files    map[string][]byte // by the names that Sources gives them
	Whole    bool              // the program has no other file
	Class    string            // in Java, the class that is started
}

// Code returns the program's code, which is empty for an executable or a built-in.
func (p *Program) Code() Code {
	s, ok := p.backend.(*sourceProgram)
	if !ok {
		return Code{}
	}
	code := Code{Files: map[string][]byte{}, Whole: len(p.overlay) == 0, Class: strings.Join(s.extra["{class}"], "")}
	for id, h := range builtinHooks {
		if h == s.lang.hooks {
			code.Language = id
		}
	}
	for _, f := range s.files {
		added := f.ofDriver || p.overlay[strings.TrimPrefix(f.path, s.top().path+"/")] != nil
		if f.root == ownFiles && f.path != "" && !f.isData && !added && path.Ext(f.path) != ".json" {
			code.Files[strings.TrimPrefix(f.staged, "src/")] = f.data
		} else if f.path != "" {
			code.Whole = false
		}
	}
	return code
}

// Edited returns the program with another text for one file of its Code. It builds p, and
// not the result.
func (p *Program) Edited(ctx context.Context, name string, text []byte) (*Program, error) {
	return p.derive(ctx, func(from *sourceProgram) (*snapshot, error) {
		s := *from.snapshot
		s.files = slices.Clone(s.files)
		for i, f := range s.files {
			if f.staged == "src/"+name {
				s.files[i] = new(*f)
				s.files[i].data = text
			}
		}
		return &s, nil
	})
}

// Replaced returns a program of other files, which is built as p is, with more flags. The compiler
// is given the units, of which the first is the main file. It builds p, and not the result.
func (p *Program) Replaced(ctx context.Context, files Files, units, flags []string) (*Program, error) {
	return p.derive(ctx, func(from *sourceProgram) (*snapshot, error) {
		other, err := from.b.Open(Spec{
			FS: fstest.MapFS(files), Path: units[0], With: units[1:], Lang: from.lang.id, Flags: slices.Concat(from.spec.Flags, flags),
		})
		if err != nil {
			return nil, err
		}
		return other.backend.(*sourceProgram).snapshot, nil
	})
}

// derive returns a program that is compiled only under the standard that p needed, so that a
// compile error costs one try. p must have Code.
func (p *Program) derive(ctx context.Context, sources func(*sourceProgram) (*snapshot, error)) (*Program, error) {
	p = p.Ordinary()
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return nil, err
	}
	from := p.backend.(*sourceProgram)
	s, err := sources(from)
	if err != nil {
		return nil, err
	}
	s.derived, s.standard = true, from.builtUnder(config.dir)
	derived := from.b.newProgram(p.name, p.language, &sourceProgram{from.b, s})
	derived.overlay = p.overlay
	return derived, nil
}

// Within returns a program that stands for p, and runs by starting host with one more entry in
// its environment. Its Key does not depend on the host, so neither do cached results. p must have Code.
func (p *Program) Within(host *Program, env string) *Program {
	from := p.backend.(*sourceProgram)
	return from.b.newProgram(p.name, p.language, &hosted{from, host, env})
}

type hosted struct {
	*sourceProgram
	host *Program
	env  string
}

func (h *hosted) digest() string { return cache.Key("hosted", h.sourceProgram.digest()) }

func (h *hosted) build(ctx context.Context) (*runConfig, error) {
	config, err := h.host.backend.build(ctx)
	if err != nil {
		return nil, err
	}
	env := config.env
	config.env = func(sizes vars) []string { return append(env(sizes), h.env) }
	return config, nil
}
