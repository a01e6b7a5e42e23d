// Package testcase is one test, ready to be judged: its input, its answer and its
// rules. It may be a problem's test, or an input that a search or a user supplied.
package testcase

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"testing/fstest"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// A Case is all that is needed to judge one run. The zero Rules are the problem's own.
type Case struct {
	Input, Answer Data
	Rules         problem.Rules
}

// WithInput returns a case with the same rules, another input and no answer.
func (c Case) WithInput(input []byte) Case { return Case{Input: Bytes(input), Rules: c.Rules} }

// Open returns readers of the input and the answer, and a function that closes both.
func (c Case) Open(ctx context.Context) (input, answer *io.SectionReader, release func(), err error) {
	input, releaseInput, err := c.Input.Section(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	answer, releaseAnswer, err := c.Answer.Section(ctx)
	if err != nil {
		releaseInput()
		return nil, nil, nil, err
	}
	return input, answer, func() { releaseInput(); releaseAnswer() }, nil
}

// Files returns the files that the program finds in its working folder, or nil.
func (c Case) Files() (fs.FS, error) {
	folder := c.Rules.Files
	if folder == nil {
		return nil, nil
	}
	files, err := program.ReadFiles(folder.FS, folder.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the test's files: %w", err)
	}
	return fstest.MapFS(files), nil
}
