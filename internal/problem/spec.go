package problem

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/spec"
)

// DefaultSpec is the file that is a folder's spec if nothing names another.
const DefaultSpec = "input.spec"

// maxSpecSize only bounds the reading. [spec.Parse] has a lower limit.
const maxSpecSize = units.MiB

// errEmptySpec is the error of a spec with no text. In `judge spec > input.spec`, the
// shell has made the file so before judge starts.
var errEmptySpec = errors.New("it is empty; describe the input in it, or start from the guess that `judge spec` prints")

// A SpecFile is the file that a spec was read from.
type SpecFile struct {
	Name string // from the problem's folder, or as a flag gave it
	Text []byte
}

// Validates reports whether something says which inputs are valid: a spec or a validator.
func (p *Problem) Validates() bool { return p.InputSpec != nil || len(p.Validators) > 0 }

// SpecOf returns the spec with the constraints of a group, or nil if there is no spec.
func (p *Problem) SpecOf(group string) *spec.Spec {
	if s := p.groupSpecs[group]; s != nil {
		return s
	}
	return p.InputSpec
}

// CheckSpec returns an error if problem.toml needs a spec that is missing or faulty. Call
// it after [Problem.Override], which may give another.
func (p *Problem) CheckSpec() error { return p.specErr }

// ForInputs drops the errors that do not keep a command from describing or making inputs:
// a test with no answer, and a spec that is yet to be written.
func (p *Problem) ForInputs() {
	p.noAnswer = nil
	if errors.Is(p.specErr, errEmptySpec) || errors.As(p.specErr, new(missingSpec)) {
		p.specErr = nil
		p.dropUnboundGenerators()
	}
}

// A missingSpec is the error of a setting that needs a spec, in a problem that has none.
type missingSpec struct{ error }

// setSpec makes text the problem's spec. shown is what errors call its file.
func (p *Problem) setSpec(name, shown string, text []byte) error {
	if text = textfile.Decode(text); len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%s: %w", shown, errEmptySpec)
	}
	s, err := spec.Parse(shown, text)
	if err == nil {
		p.InputSpec, p.SpecFile, p.SkippedSpec = s, SpecFile{name, text}, nil
	}
	return err
}

// bindSpec gives the spec to the groups that have constraints, and to the generators that
// have no program.
func (p *Problem) bindSpec() error {
	missing := func(key, what string) error {
		if p.SkippedSpec != nil {
			return p.SkippedSpec
		}
		return missingSpec{p.doc.Errorf(key, "%s describe the input in %s", what, DefaultSpec)}
	}
	p.groupSpecs = map[string]*spec.Spec{}
	for i, g := range p.Groups {
		for j, rule := range g.Constraints {
			key := fmt.Sprintf("group.%d.constraints.%d", i, j)
			if p.InputSpec == nil {
				return missing(key, fmt.Sprintf("group %q has constraints, and there is no spec to add them to;", g.Name))
			}
			narrowed, err := p.SpecOf(g.Name).With(p.doc.Place(key), []string{rule})
			if err != nil {
				return err
			}
			p.groupSpecs[g.Name] = narrowed
		}
	}
	for i := range p.Generators {
		if g := &p.Generators[i]; g.Program.Name == "" {
			if g.Spec = p.SpecOf(g.Group); g.Spec == nil {
				return missing(fmt.Sprintf("generator.%d.program", i),
					fmt.Sprintf(`no program is named for generator %q, and there is no spec to draw from; write program = "FILE", or`, g.Name))
			}
		}
	}
	return nil
}

// inputSpec reads the spec that problem.toml names, or else the folder's.
// It keeps a fault for [Problem.CheckSpec], as a flag may give another spec.
func (l *loader) inputSpec() error {
	if l.config.Spec == nil {
		l.p.findSpec(l.Tree)
	} else {
		l.p.specErr = l.namedSpec(*l.config.Spec)
	}
	if l.p.specErr == nil {
		l.p.specErr = l.p.bindSpec()
	}
	return nil
}

func (l *loader) namedSpec(name string) error {
	file, _, err := l.namedFile("spec", "spec", name)
	if err != nil {
		return err
	}
	return l.p.readSpec(l.Tree, file)
}

// FindSpec gives a problem that has no problem.toml the spec in its folder, if there is
// one. fsys and dir are as for [Load].
func (p *Problem) FindSpec(fsys fs.FS, dir string) error {
	f, err := NewTree(fsys, p.ID, dir)
	if err == nil {
		p.findSpec(f)
	}
	return err
}

// findSpec skips a faulty file, since a folder may have one of that name for another purpose.
func (p *Problem) findSpec(f Tree) {
	if _, err := fs.Lstat(f.fsys, DefaultSpec); err != nil {
		return
	}
	if err := p.readSpec(f, DefaultSpec); !errors.Is(err, errEmptySpec) {
		p.SkippedSpec = err
	}
}

func (p *Problem) readSpec(f Tree, file string) error {
	text, err := fsutil.ReadFile(f.fsys, file, maxSpecSize)
	if err != nil {
		return f.explain(file, err)
	}
	return p.setSpec(file, f.Show(file), text)
}

// replaceSpec reads the spec of the flag --spec, which calls it name. The file may be a pipe.
func (p *Problem) replaceSpec(name, path string) error {
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text, err = io.ReadAll(fsutil.Limit(file, maxSpecSize))
	}
	if err != nil {
		return fmt.Errorf("--spec %q: %w", name, fsutil.Cause(err))
	}
	if err := p.setSpec(name, name, text); err != nil {
		return err
	}
	p.specErr = p.bindSpec()
	return nil
}
