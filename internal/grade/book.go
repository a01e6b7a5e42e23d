package grade

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// A ProgramResults is the results of one program under one set of limits.
type ProgramResults struct {
	memory *ResultCache
	prog   *program.Program
	limits problem.Limits
	table  *memo.Table
	ran    atomic.Int64

	// named returns the table of the results that quote the program's name. Copies
	// of one source, such as untouched starter code, replace each other's in table.
	named    func() *memo.Table
	hasNamed atomic.Bool

	recalled map[string]result.Case // by test; what Run found before its jobs began
}

// A cacheEntry is one result in a Book.
type cacheEntry struct {
	result.Case
	Machine string `json:"machine,omitempty"` // if another might give another verdict
	Program string `json:"program,omitempty"` // if the result quotes its name
	Hidden  bool   `json:"hidden,omitempty"`  // the details were left out
}

// Open returns a program's book, and builds nothing. Call Save when done with it.
func (m *ResultCache) Open(ctx context.Context, prog *program.Program, limits problem.Limits) (*ProgramResults, error) {
	s := m.suite
	key, err := prog.Key(ctx)
	if err != nil {
		return nil, err
	}
	checker, err := s.CheckerKey(ctx)
	if err != nil {
		return nil, err
	}
	parts := []string{s.Problem.ID, key, checker,
		fmt.Sprintf("%+v", runLimits(limits)), fmt.Sprint(s.Builder.Runner.Isolation())}
	b := &ProgramResults{memory: m, prog: prog, limits: limits, table: memo.Open(s.Builder.Cache, string(m.use), parts...)}
	b.named = sync.OnceValue(func() *memo.Table {
		b.hasNamed.Store(true)
		return memo.Open(s.Builder.Cache, string(m.use), append(parts, prog.Name())...)
	})
	return b, nil
}

// Save writes what is still waiting to be written.
func (b *ProgramResults) Save() {
	b.table.Save()
	if b.hasNamed.Load() {
		b.named().Save()
	}
}

// Runs returns how many times Judge has run the program.
func (b *ProgramResults) Runs() int { return int(b.ran.Load()) }

// Compiles reports whether the program is known to compile.
func (b *ProgramResults) Compiles() bool { return !b.table.Empty() }

// Lookup returns the program's result on a test, if one can be trusted.
func (b *ProgramResults) Lookup(ctx context.Context, t problem.Test) (result.Case, bool) {
	content, ok := b.memory.recall(ctx, t)
	if !ok {
		return result.Case{}, false
	}
	return b.read(t, content)
}

func (b *ProgramResults) read(t problem.Test, content string) (result.Case, bool) {
	var p cacheEntry
	found := b.table.Get(content, &p)
	if found && p.Program != "" && p.Program != b.prog.Name() {
		p = cacheEntry{}
		found = b.named().Get(content, &p)
	}
	if !found ||
		p.Machine != "" && p.Machine != b.memory.machine ||
		p.Hidden && !b.hidden(t) {
		return result.Case{}, false
	}
	return b.place(p.Case, t), true
}

// Judge returns the program's result on a test, and builds and runs it unless
// that is known. As with Test, a JE is the error, and so is never remembered.
func (b *ProgramResults) Judge(ctx context.Context, t problem.Test) (result.Case, error) {
	if c, ok := b.Lookup(ctx, t); ok {
		return c, nil
	}
	input, answer, content, err := b.memory.load(ctx, t)
	if err != nil {
		return result.Case{}, err
	}
	if c, ok := b.read(t, content); ok {
		return c, nil
	}
	if err := b.prog.Build(ctx); err != nil {
		return result.Case{}, err
	}
	b.ran.Add(1)
	c, err := Test(ctx, b.memory.suite, b.prog, b.limits, input, answer)
	if err != nil {
		return result.Case{}, err
	}
	if err := ctx.Err(); err != nil {
		return result.Case{}, err
	}
	return b.place(b.write(c, t, content), t), nil
}

// Forget drops a result, so that the next judge measures it again.
func (b *ProgramResults) Forget(ctx context.Context, t problem.Test) {
	if content, ok := b.memory.recall(ctx, t); ok {
		b.table.Forget(content)
	}
}

func (b *ProgramResults) hidden(t problem.Test) bool {
	return b.memory.use == ForGrading && b.memory.suite.Problem.Group(t.Group).Hidden
}

// write remembers a case, and returns what it kept.
func (b *ProgramResults) write(c result.Case, t problem.Test, content string) result.Case {
	p := cacheEntry{Case: c, Hidden: b.hidden(t)}
	if p.Hidden {
		p.Message = ""
	}
	if limitsOf(b.limits).Marginal(c) {
		p.Machine = b.memory.machine
	}
	switch {
	case p.Hidden || b.memory.use == ForVerifying:
		p.Failure = nil
	case c.Failure != nil && strings.Contains(c.Failure.Stderr.Text, b.prog.Name()):
		p.Program = b.prog.Name() // the same source from a classmate has another traceback
		b.named().Put(content, p)
	}
	b.table.Put(content, p)
	return p.Case
}

// place makes a remembered case that of t, which may share its content with others.
func (b *ProgramResults) place(c result.Case, t problem.Test) result.Case {
	c.Name, c.Group = t.Name, t.Group
	if b.hidden(t) {
		c.Message, c.Failure = "", nil
	}
	if c.Failure != nil {
		if c.Failure.InputPath = ""; t.Input != nil {
			c.Failure.InputPath = t.Input.Disk
		}
	}
	return c
}
