// Package bundle builds the mutants of a program.
package bundle

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/judge/judge/internal/author/harden/mutate"
	"github.com/judge/judge/internal/program"
)

// A Builder builds the mutants of one program. It is safe for concurrent use.
type Builder struct {
	of     *program.Program
	code   program.Code
	passes func(context.Context, *program.Program) (bool, error)
}

// New returns a Builder for the mutants of a program. passes reports whether an unchanged
// copy of it still works, for which one or two small tests are enough.
func New(of *program.Program, passes func(context.Context, *program.Program) (bool, error)) *Builder {
	return &Builder{of: of, code: of.Code(), passes: passes}
}

// Mutants returns the mutants of all the program's own files, in the order of mutate.All.
// An executable, a built-in or a program in an unknown language has none.
func (b *Builder) Mutants() []mutate.Mutant {
	var ms []mutate.Mutant
	for _, name := range slices.Sorted(maps.Keys(b.code.Files)) {
		ms = append(ms, mutate.All(b.code.Language, name, b.code.Files[name])...)
	}
	mutate.Sort(ms)
	return ms
}

// Size returns how many mutants are best built at once.
func (b *Builder) Size() int { return 1 }

// Build returns a built program for each mutant, or nil for one that does not compile.
func (b *Builder) Build(ctx context.Context, ms []mutate.Mutant) ([]*program.Program, error) {
	built := make([]*program.Program, len(ms))
	for i, m := range ms {
		p, err := b.of.Edited(ctx, m.File, m.Apply(b.code.Files[m.File]))
		if err != nil {
			return nil, err
		}
		if err := p.Build(ctx); err == nil {
			built[i] = p
		} else if _, ok := errors.AsType[*program.CompileError](err); !ok {
			return nil, err
		}
	}
	return built, nil
}
