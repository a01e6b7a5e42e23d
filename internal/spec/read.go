package spec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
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
	r := s.newReader(ctx, input, observer)
	err := r.nodes(s.Body)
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

// A trial is where the reading goes back to after it tries a branch.
type trial struct {
	offset int64
	line   int
	mark   Mark
}

func (r *reader) either(e *Either) error {
	chosen, candidates := 0, 0
	for i, branch := range e.Branches {
		if r.mayStart(branch) {
			chosen, candidates = i, candidates+1
		}
	}
	r.spend(int64(len(e.Branches)))
	if candidates == 0 {
		return r.noBranch(e)
	}
	if candidates > 1 {
		var err error
		if chosen, err = r.tryBranches(e); err != nil {
			return err
		}
	}
	if r.observer != nil {
		r.observer.Branch(e, chosen)
	}
	return r.nodes(e.Branches[chosen])
}

// firstItem returns the item that a branch starts with, if that is fixed text or a number in a fixed range.
func firstItem(branch []Node) *Item {
	if len(branch) == 0 {
		return nil
	}
	if line, ok := branch[0].(*Line); ok {
		if it := line.Items[0]; it.Kind == Literal || it.fixed && it.Count == nil {
			return it
		}
	}
	return nil
}

// mayStart reports whether the next value leaves a branch possible.
func (r *reader) mayStart(branch []Node) bool {
	switch it := firstItem(branch); {
	case it == nil:
		return true
	case it.Kind == Literal:
		return r.startsWith(it.Literal)
	default:
		value, size := scanNumber(r.ahead(maxNumberBytes), it.Var.Decimals)
		return size > 0 && !value.Less(it.lo) && !it.hi.Less(value)
	}
}

func (r *reader) noBranch(e *Either) error {
	var starts []string
	for _, branch := range e.Branches {
		it := firstItem(branch)
		start := quote(it.Literal)
		if it.Kind == Number {
			start = fmt.Sprintf("%s=%s..%s", it.Var.Name, it.Lo.Text, it.Hi.Text)
		}
		if !slices.Contains(starts, start) {
			starts = append(starts, start)
		}
	}
	return r.unexpected(strings.Join(starts, " or "))
}

// tryBranches returns the first of the branches that match the most, or else the error
// of the one that got furthest. It leaves the reading as it found it.
func (r *reader) tryBranches(e *Either) (best int, err error) {
	if r.trying == len(r.trials) {
		r.trials = append(r.trials, new(trial))
	}
	t, observer, doubt := r.trials[r.trying], r.observer, r.doubt
	t.offset, t.line = r.offset(), r.env.line
	r.env.Save(&t.mark)
	r.trying, r.observer = r.trying+1, nil
	matched, failed := int64(-1), int64(-1)
	for i, branch := range e.Branches {
		if !r.spend(int64(len(r.env.slots))) || !r.mayStart(branch) {
			continue
		}
		switch branchErr := r.nodes(branch); {
		case branchErr == nil:
			if matched >= 0 && matched != r.offset() {
				doubt = e
			}
			if r.offset() > matched {
				best, matched = i, r.offset()
			}
		case r.offset() > failed:
			err, failed = branchErr, r.offset()
		}
		r.spend(16 + r.offset() - t.offset)
		r.at, r.env.line = int(t.offset-r.dropped), t.line
		r.env.Restore(&t.mark)
	}
	r.trying, r.observer, r.doubt = r.trying-1, observer, doubt
	if matched >= 0 || r.err != nil {
		return best, r.err
	}
	return 0, err
}
