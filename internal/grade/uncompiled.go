package grade

import (
	"context"
	"fmt"

	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
)

// This file remembers compile errors beside the results, which may be all of the
// cache that CI keeps. They go by the program's name, which they quote.

func (b *ProgramResults) compileErrors(ctx context.Context) *memo.Table {
	key, _ := b.prog.Key(ctx) // it has opened the book
	builder := b.memory.suite.Builder
	return memo.Open(builder.Cache, string(b.memory.use), "compile errors", key, fmt.Sprint(builder.Runner.Isolation()))
}

// recallCompileError returns the program's compile error, or nil if none is known.
func (b *ProgramResults) recallCompileError(ctx context.Context) error {
	var output string
	if b == nil || b.Compiles() || !b.compileErrors(ctx).Get(memo.Key(b.prog.Name()), &output) {
		return nil
	}
	return &program.CompileError{Output: output}
}

// rememberCompileError keeps one that will happen again, unlike a broken limit.
func (b *ProgramResults) rememberCompileError(ctx context.Context, failure *program.CompileError) {
	if b != nil && !failure.Limit {
		table := b.compileErrors(ctx)
		table.Put(memo.Key(b.prog.Name()), validText([]byte(failure.Output)))
		table.Save()
	}
}
