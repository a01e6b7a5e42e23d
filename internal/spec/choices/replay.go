package choices

import (
	"bytes"
	"context"
	"unicode/utf8"

	"github.com/judge/judge/internal/spec"
)

// A replayer writes the text of some choices. The spec decides every count and range: a
// list that is too long is cut off, one that is too short is filled with the simplest
// choices, and a value out of range becomes the nearest within it.
type replayer struct {
	*Choices
	env  *spec.Env
	out  []byte
	left int // rounds and values that may still be written; negative once the replay has failed

	// Edits of single choices. Either may be nil.
	number func(v *value, lo spec.Int) spec.Int
	branch func(p *part) int

	// vary, if set, changes choices at random, and makes those that are missing.
	vary *step
}

// replay returns the text of root, or nil if it breaks a rule or is longer than the original.
func (r replayer) replay(root *block) []byte {
	r.env, r.left = r.spec.NewEnv(), 2*r.size
	// Reading is the last word: a text of a complex pattern may not fit its new counts, and
	// a round may have come to look like the line that ends its repeat.
	if r.block(r.spec.Body, root); r.failed() || r.spec.Validate(context.Background(), bytes.NewReader(r.out)) != nil {
		return nil
	}
	return r.out
}

func (r *replayer) failed() bool { return r.left < 0 || len(r.out) > r.size }

// step counts a round or a value, and reports whether the replay goes on.
func (r *replayer) step() bool {
	r.left--
	return !r.failed()
}

func (r *replayer) check(err error) {
	if err != nil {
		r.left = -1
	}
}

func (r *replayer) count(x *spec.Expr) int64 {
	n, err := r.env.Count(x)
	r.check(err)
	return n
}

// at returns list[i], or past its end the simplest choice.
func at[T any](list []T, i int64) *T {
	if i < int64(len(list)) {
		return &list[i]
	}
	return new(T)
}

func (r *replayer) block(body []spec.Node, b *block) {
	var parts int64
	next := func() *part { parts++; return at(b.parts, parts-1) }
	for _, node := range body {
		if r.failed() {
			return
		}
		switch node := node.(type) {
		case *spec.Line:
			r.line(node, next)
		case *spec.Repeat:
			r.repeat(node, next())
		case *spec.Either:
			p := next()
			b := at(p.blocks, 0)
			branch := b.branch
			if r.branch != nil && r.branch(p) >= 0 {
				branch, b = r.branch(p), new(block)
			} else if r.vary != nil && len(p.blocks) == 0 {
				branch = r.vary.rand.Int(0, len(node.Branches)-1)
			}
			r.block(node.Branches[branch], b)
		}
	}
}

func (r *replayer) repeat(node *spec.Repeat, p *part) {
	n := int64(len(p.blocks))
	if node.Count != nil {
		n = r.count(node.Count)
	} else if node.EOF {
		n = max(n, 1)
	}
	if r.vary != nil && node.Count == nil {
		n = r.vary.rounds(node, n)
	}
	for i := int64(0); i < n && r.step(); i++ {
		r.env.Round(node)
		if r.vary != nil && r.vary.redraws(node) {
			r.block(node.Body, new(block))
		} else {
			r.block(node.Body, at(p.blocks, i))
		}
	}
	if node.Count == nil && !node.EOF {
		r.out = append(append(r.out, node.Until...), '\n')
	}
}

func (r *replayer) line(line *spec.Line, next func() *part) {
	start := len(r.out)
	for _, it := range line.Items {
		if it.Kind == spec.Literal {
			r.out = append(append(r.out, it.Literal...), ' ')
			continue
		}
		p, n := next(), int64(1)
		if it.Count != nil {
			n = r.count(it.Count)
		}
		for i := int64(0); i < n && r.step(); i++ {
			v := at(p.values, i)
			if r.vary != nil {
				v = r.vary.value(r.env, it, v, i >= int64(len(p.values)))
			}
			if it.Kind == spec.Number {
				r.writeNumber(it, v)
			} else {
				r.writeText(it, v.text)
			}
			r.out = append(r.out, ' ')
		}
	}
	r.out = append(r.out[:max(len(r.out)-1, start)], '\n')
}

func (r *replayer) writeNumber(it *spec.Item, v *value) {
	lo, hi, err := r.env.Bounds(it)
	if r.check(err); hi.Less(lo) {
		r.left = -1
	}
	n := v.number
	if r.number != nil {
		n = r.number(v, lo)
	}
	if n.Less(lo) {
		n = lo
	} else if hi.Less(n) {
		n = hi
	}
	r.env.Set(it, n)
	if r.out = n.Append(r.out, it.Var.Decimals); it.Var.Decimals > 0 && r.shortReals {
		r.out = bytes.TrimSuffix(bytes.TrimRight(r.out, "0"), []byte("."))
	}
}

func (r *replayer) writeText(it *spec.Item, text string) {
	start := len(r.out)
	if p := it.Pattern; isRun(p) {
		least, most := r.times(p)
		for _, c := range text {
			if most--; most >= 0 {
				r.out, least = utf8.AppendRune(r.out, c), least-1
			}
		}
		r.writeShortest(p.Subs[0], least)
	} else if r.out = append(r.out, text...); text == "" {
		r.writeShortest(p, 1)
	}
	r.env.SetText(it, string(r.out[start:]))
}

// isRun reports whether p is one class of characters, repeated. Any of them can be cut.
func isRun(p *spec.Pattern) bool { return p.Op == spec.Times && p.Subs[0].Op == spec.Class }

func (r *replayer) times(p *spec.Pattern) (least, most int64) {
	least, most, err := r.env.Times(p)
	r.check(err)
	return least, most
}

// writeShortest writes the simplest match of p, n times.
func (r *replayer) writeShortest(p *spec.Pattern, n int64) {
	for ; n > 0 && r.step(); n-- {
		switch p.Op {
		case spec.Class:
			r.out = utf8.AppendRune(r.out, firstVisible(p.Ranges))
		case spec.Choice:
			r.writeShortest(p.Subs[0], 1)
		case spec.Times:
			least, _ := r.times(p)
			r.writeShortest(p.Subs[0], least)
		case spec.Sequence:
			for _, sub := range p.Subs {
				r.writeShortest(sub, 1)
			}
		}
	}
}

func firstVisible(ranges []spec.Range) rune {
	for _, r := range ranges {
		if r.Hi > ' ' {
			return max(r.Lo, '!')
		}
	}
	return ' '
}
