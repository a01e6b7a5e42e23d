// Package choices makes smaller valid inputs from a valid input and its spec.
//
// An input is the outcome of a generator's choices: each value in its range, each round of a
// repeat, each branch of an either. [Recover] reads them back from the text, so it does not
// matter what wrote it. An edit changes some of them (cut.go, simplify.go) and keeps named rules
// true (rules.go). The choices are then replayed through the spec (replay.go), which fixes the
// counts and ranges that depend on them. An edit gives a valid text or none.
//
// [Choices.Walk] makes other inputs in the same way, of any size, for a validator that has
// rules which the spec does not state (walk.go, step.go).
package choices

import (
	"bytes"
	"context"
	"slices"

	"github.com/judge/judge/internal/spec"
)

// Choices are those of one input. Edits do not change them.
type Choices struct {
	spec       *spec.Spec
	root       *block
	size       int  // of the text
	shortReals bool // the text leaves out the trailing zeros of a real

	// Set by findLists.
	counters map[*spec.Var]bool
	indices  map[*spec.Item]index
	permuted map[*spec.Var]bool
}

// A block is the choices of the whole input, of a round or of a branch.
type block struct {
	body   []spec.Node
	branch int
	parts  []part // one for each item but a literal, each repeat and each either
}

// A part is the values of an item, the rounds of a repeat, or the branch of an either.
type part struct {
	of     any // *spec.Item, *spec.Repeat or *spec.Either
	values []value
	blocks []block
}

// A value is a number or a text. The zero value replays as the simplest that is allowed.
type value struct {
	number spec.Int
	text   string
}

// Recover returns the choices that make text, or an error if s does not accept it.
func Recover(ctx context.Context, s *spec.Spec, text []byte) (*Choices, error) {
	var r recorder
	if err := s.Read(ctx, bytes.NewReader(text), &r); err != nil {
		return nil, err
	}
	root := r.block(s.Body, 0)
	c := &Choices{spec: s, root: &root, size: len(text)}
	c.findLists()
	if slices.ContainsFunc(s.Vars, func(v *spec.Var) bool { return v.Decimals > 0 }) {
		c.shortReals = !bytes.Equal(replayer{Choices: c}.replay(c.root), text)
	}
	return c, nil
}

// A recorder lists what Read reports, and then builds blocks from that list.
type recorder struct{ events []event }

type event struct {
	of any // as in a part
	value
	choice int // a branch, or 1 for another round
}

func (r *recorder) Value(_ *spec.Env, it *spec.Item, v spec.Value) {
	r.events = append(r.events, event{of: it, value: value{v.Number, v.Text}})
}

func (r *recorder) Round(repeat *spec.Repeat, more bool) {
	e := event{of: repeat}
	if more {
		e.choice = 1
	}
	r.events = append(r.events, e)
}

func (r *recorder) Branch(either *spec.Either, index int) {
	r.events = append(r.events, event{of: either, choice: index})
}

func (r *recorder) take() (e event) {
	e, r.events = r.events[0], r.events[1:]
	return e
}

func (r *recorder) block(body []spec.Node, branch int) block {
	b := block{body: body, branch: branch}
	for _, node := range body {
		p := part{of: node}
		switch node := node.(type) {
		case *spec.Line:
			for _, it := range node.Items {
				if it.Kind != spec.Literal {
					b.parts = append(b.parts, r.item(it))
				}
			}
		case *spec.Repeat:
			for r.take().choice == 1 {
				p.blocks = append(p.blocks, r.block(node.Body, 0))
			}
			b.parts = append(b.parts, p)
		case *spec.Either:
			i := r.take().choice
			p.blocks = []block{r.block(node.Branches[i], i)}
			b.parts = append(b.parts, p)
		}
	}
	return b
}

func (r *recorder) item(it *spec.Item) part {
	p := part{of: it}
	for len(r.events) > 0 && r.events[0].of == p.of {
		p.values = append(p.values, r.take().value)
	}
	return p
}

// walk visits the parts in and below b in the order of the text, until visit returns false.
func (b *block) walk(visit func(in *block, p *part) bool) bool {
	for i := range b.parts {
		p := &b.parts[i]
		if !visit(b, p) {
			return false
		}
		for j := range p.blocks {
			if !p.blocks[j].walk(visit) {
				return false
			}
		}
	}
	return true
}

// values returns all that a name takes in and below b.
func (b *block) values(name *spec.Var) (values []*value) {
	b.walk(func(_ *block, p *part) bool {
		if it, ok := p.of.(*spec.Item); ok && it.Var == name {
			for i := range p.values {
				values = append(values, &p.values[i])
			}
		}
		return true
	})
	return values
}
