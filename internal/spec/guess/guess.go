// Package guess writes an input spec from example inputs.
//
// Package infer finds a schema that all the examples share. A draft lays that out
// as the blocks, lines and columns of a spec (draft.go), where a column is one name
// with every value that it took. Each column then gets a pattern (patterns.go) or
// bounds (bounds.go), and each list the rules that it keeps (rules.go).
//
// An input that the guess allows should be valid, so the guess stays near what it
// saw. It should also find bugs, so it leaves out what the examples probably keep
// by chance. The thresholds between those two aims are set by measurement: see
// docs/performance.md.
//
// Where a validator can be asked, [Widen] takes the bounds out to what that accepts (widen.go, probe.go).
package guess

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/infer"
)

// maxBytes is the most that the examples may hold together.
const maxBytes = 64 << 20

// Spec returns the text of a spec that accepts every example, once byte order
// marks, CRLF and blanks at the ends of lines and of the file are cleaned away.
func Spec(ctx context.Context, examples [][]byte) (string, error) {
	d, err := find(ctx, examples)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("# A guess from %s. Check it against the statement, above all the bounds.\n%v", display.Count(len(d.docs), "example"), d), nil
}

// find returns the likeliest draft that accepts every example.
func find(ctx context.Context, examples [][]byte) (*draft, error) {
	texts, err := cleanAll(examples)
	if err != nil {
		return nil, err
	}
	docs := make([]*infer.Document, len(texts))
	for i, text := range texts {
		docs[i] = infer.Tokenize(text)
	}
	for _, sc := range schemas(ctx, docs) {
		d := newDraft(sc, docs)
		if d == nil {
			continue
		}
		accepts := func() bool { return acceptsAll(ctx, d.String(), texts) }
		d.describeColumns()
		d.findRules(accepts)
		d.hedge()
		d.reconcileBounds()
		if accepts() {
			return d, nil
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, errors.New("the examples share no format that a spec can state")
}

// HasUntaggedBranches reports whether an either has several branches that start with a number, and
// not with a tag that tells them apart. A guess writes that for lines that it does not understand.
func HasUntaggedBranches(body []spec.Node) bool {
	return slices.ContainsFunc(body, func(n spec.Node) bool {
		untagged := 0
		switch n := n.(type) {
		case *spec.Repeat:
			return HasUntaggedBranches(n.Body)
		case *spec.Either:
			for _, branch := range n.Branches {
				if line, ok := branch[0].(*spec.Line); ok && line.Items[0].Kind == spec.Number {
					untagged++
				}
			}
		}
		return untagged > 1
	})
}

// cleanAll returns the different examples that are not empty, shortest first.
func cleanAll(examples [][]byte) (texts []string, err error) {
	total := 0
	for _, example := range examples {
		if total += len(example); total > maxBytes {
			return nil, fmt.Errorf("the examples hold more than %d MiB", maxBytes>>20)
		}
		text := clean(example)
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			return nil, errors.New("an example has a control character, or is not UTF-8 text")
		}
		if text != "\n" {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		return nil, errors.New("there is no example input")
	}
	slices.Sort(texts)
	slices.SortStableFunc(texts, func(a, b string) int { return len(a) - len(b) })
	return slices.Compact(texts), nil
}

func clean(example []byte) string {
	var b strings.Builder
	b.Grow(len(example) + 1)
	for line := range bytes.Lines(textfile.Decode(example)) {
		b.Write(bytes.TrimRight(line, " \t\r\n"))
		b.WriteByte('\n')
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func acceptsAll(ctx context.Context, text string, examples []string) bool {
	s, err := spec.Parse("guess", []byte(text))
	return err == nil && !slices.ContainsFunc(examples, func(example string) bool {
		return s.Validate(ctx, strings.NewReader(example)) != nil
	})
}
