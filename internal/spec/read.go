package spec

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// An Observer is told what Read finds, in the order of the input. Of an either it sees
// only the branch that is taken.
type Observer interface {
	// Value gives one value of a Number or a Text, before it is set in env. So env can
	// evaluate the item's counts, but it keeps only the values that rules need.
	Value(env *Env, it *Item, v Value)
	// Round is called with more set before each round, and without after the last.
	Round(r *Repeat, more bool)
	Branch(e *Either, index int)
}

// A Value is a Number with its bounds, or a Text.
type Value struct {
	Number, Lo, Hi Int
	Text           string
}

// Validate reads an input, and returns an *Invalid if s does not allow it. Any other
// error means that it could not tell.
func (s *Spec) Validate(ctx context.Context, input io.Reader) error { return s.Read(ctx, input, nil) }

// Read is Validate that also reports to observer, unless that is nil.
func (s *Spec) Read(ctx context.Context, input io.Reader, observer Observer) error {
	return s.newReader(ctx, input, observer).all(s.Body)
}

// A reader is one walk of a spec over an input.
type reader struct {
	ctx      context.Context
	src      io.Reader
	buf      []byte
	at       int   // the next byte of buf
	dropped  int64 // bytes of input before buf
	eof      bool
	err      error // what stopped the reading; it says nothing of the input's validity
	nextStop int64 // the work at which to look at ctx and the limit again
	limits   limits
	pos      *Pos // what is being read

	env      *Env
	observer Observer
	matcher  matcher
	trials   []*trial // one for each either whose branches are being tried, and spare ones
	trying   int
	doubt    *Either // the latest that had to choose among branches of different lengths
}

func (s *Spec) newReader(ctx context.Context, input io.Reader, observer Observer) *reader {
	r := &reader{ctx: ctx, src: input, env: s.newEnv(false), observer: observer, limits: limits{maxHeld, maxKept}, pos: &Pos{File: s.file}}
	r.matcher.r, r.env.line = r, 1
	return r
}

// all reads the whole input.
func (r *reader) all(body []Node) error {
	err := r.nodes(body)
	if err == nil && len(r.ahead(1)) > 0 {
		if err = r.unexpected("the end of the input"); r.take('\n') {
			err = r.env.invalid("expected the end of the input, but found an empty line")
		}
	}
	if r.err != nil {
		return r.err
	}
	if invalid, ok := errors.AsType[*Invalid](err); ok && r.doubt != nil {
		invalid.Reason += fmt.Sprintf(" (several branches of %v fit, and the longest was taken; if that is wrong, make their first lines differ)", r.doubt.Pos)
	}
	return err
}

func (r *reader) nodes(nodes []Node) (err error) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *Line:
			r.pos = &node.Pos
			err = r.line(node)
		case *Repeat:
			err = r.repeat(node)
		case *Either:
			r.pos = &node.Pos
			err = r.either(node)
		case *Rule:
			r.pos = &node.Pos
			err = r.rule(node)
		}
		if !r.spend(1) {
			return r.err
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rule checks a rule, and blames the last line that was read.
func (r *reader) rule(rule *Rule) error {
	line := r.env.line
	r.env.line = max(1, line-1)
	err := r.env.Check(rule)
	r.env.line = line
	return err
}

func (r *reader) repeat(rep *Repeat) (err error) {
	var count int64
	if rep.Count != nil {
		if count, err = r.env.Count(rep.Count); err != nil {
			return err
		}
	}
	for round := int64(0); ; round++ {
		more := round < count
		switch {
		case rep.EOF:
			more = round == 0 || len(r.ahead(1)) > 0
		case rep.Count == nil:
			if len(r.ahead(1)) == 0 {
				return r.unexpected("the line " + quote(rep.Until))
			}
			more = !r.startsWith(rep.Until) || r.spaceAfter(len(rep.Until))
		}
		if r.observer != nil {
			r.observer.Round(rep, more)
		}
		if !more {
			break
		}
		start := r.offset()
		r.env.Round(rep)
		if err := r.nodes(rep.Body); err != nil {
			return err
		}
		if r.offset() > start {
			continue
		}
		// This round read nothing, and so would all the rest.
		switch {
		case rep.Count != nil:
			count = 0
		case !rep.EOF:
			return r.unexpected("the line " + quote(rep.Until))
		case len(r.ahead(1)) > 0:
			return r.unexpected("the end of the input")
		}
	}
	if rep.Count == nil && !rep.EOF {
		r.at += len(rep.Until)
		return r.endLine()
	}
	return nil
}

func (r *reader) spaceAfter(n int) bool {
	rest := r.ahead(n + 1)
	return len(rest) > n && rest[n] == ' '
}
