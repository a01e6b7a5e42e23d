// Package testcase is one test, ready to be judged: its input, its answer and its
// rules. It may be a problem's test, or an input that a search or a user supplied.
package testcase

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"testing/fstest"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
)

// A Case is all that is needed to judge one run. The zero Rules are the problem's own.
type Case struct {
	Input, Answer Data
	Rules         problem.Rules

	// NoAnswer, if set, says why the case has no answer. The output is then not
	// compared, and a run that ends well is AC.
	NoAnswer string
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

// Data is an input or an answer, in memory or in a file. The zero Data is empty.
type Data struct {
	// Path is a file with exactly this content that a user can open, or "".
	Path string

	bytes []byte
	file  File // nil if the content is in bytes
	size  int64
}

// A File holds Data that is too large to keep in memory.
type File interface {
	// Open fails if the content is no longer what it was.
	Open(ctx context.Context) (*os.File, error)
	Digest() (string, error)
}

// A Reader is an *os.File or a *bytes.Reader. The runner gives either to a program
// as a file, not a pipe.
type Reader interface {
	io.Reader
	io.ReaderAt
}

// Bytes returns b as Data. The caller must not change b afterwards.
func Bytes(b []byte) Data { return Data{bytes: b, size: int64(len(b))} }

// FromFile returns the content of f as Data.
func FromFile(f File, size int64, path string) Data { return Data{Path: path, file: f, size: size} }

// Size returns the length in bytes.
func (d Data) Size() int64 { return d.size }

// Open returns a new reader, and a function that closes it. If the content has changed
// by then, the present attempt of [fault.Repeat] is spoiled.
func (d Data) Open(ctx context.Context) (r Reader, release func(), err error) {
	if d.file == nil {
		return bytes.NewReader(d.bytes), func() {}, nil
	}
	f, err := d.file.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	opened := StampOf(f)
	return f, func() {
		if StampOf(f) != opened || opened.size != d.size {
			fault.Spoil(ctx, display.Escape(f.Name())+" changed while it was being read")
		}
		f.Close()
	}, nil
}

// Section is Open for a caller that wants the size too. Its Outer is a Reader.
func (d Data) Section(ctx context.Context) (r *io.SectionReader, release func(), err error) {
	whole, release, err := d.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	return io.NewSectionReader(whole, 0, d.size), release, nil
}

// Copy writes the content to w.
func (d Data) Copy(ctx context.Context, w io.Writer) error {
	r, release, err := d.Open(ctx)
	if err != nil {
		return err
	}
	defer release()
	_, err = io.Copy(w, r)
	return err
}

// ReadAll returns a copy of the content.
func (d Data) ReadAll(ctx context.Context) ([]byte, error) {
	var all bytes.Buffer
	err := d.Copy(ctx, &all)
	return all.Bytes(), err
}

// Head returns at most n bytes from the start, cut between characters.
func (d Data) Head(ctx context.Context, n int) ([]byte, error) {
	r, release, err := d.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	text, err := io.ReadAll(io.LimitReader(r, int64(n+utf8.UTFMax)))
	return display.Head(text, n), err
}

// Digest returns the SHA-256 of the content, in hex.
func (d Data) Digest() (string, error) {
	if d.file != nil {
		return d.file.Digest()
	}
	sum := sha256.Sum256(d.bytes)
	return hex.EncodeToString(sum[:]), nil
}
