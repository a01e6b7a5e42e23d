package spec

import (
	"fmt"
	"math"
)

// Invalid says why an input is not valid.
type Invalid struct {
	Line   int // of the input; 0 if the values did not come from a text
	Reason string
}

func (e *Invalid) Error() string {
	if e.Line == 0 {
		return e.Reason
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Reason)
}

// An Env holds the values of names during one walk of a spec. The walker calls Round at
// the start of each round of a repeat, Set or SetText for each value, and Check for each
// rule. Every error that an Env returns is an *Invalid.
type Env struct {
	state
	keepAll bool
	line    int      // of the input, while one is read
	index   int      // of the kept values that an expression is evaluated for
	fault   *Invalid // the first that the current evaluation met
	empty   bool     // that fault is the min or max of no values
	work    int64    // steps that no byte of input accounts for
}

type state struct {
	slots  []slot  // by Var.ID
	starts []int   // for each name and depth, how many values were kept before the current round
	totals []total // by fold.id
}

// A slot holds a name's latest value, and its earlier ones if they are kept.
type slot struct {
	number  Int
	text    string
	numbers []Int
	texts   []string
	letters int64 // bytes in texts
	lines   []int32
	dropped bool
}

// NewEnv returns an environment that keeps every value that is set.
func (s *Spec) NewEnv() *Env { return s.newEnv(true) }

func (s *Spec) newEnv(keepAll bool) *Env {
	return &Env{keepAll: keepAll, state: state{make([]slot, len(s.Vars)), make([]int, s.starts), make([]total, s.folds)}}
}

// Drop lets e keep only the latest value of v, unless a rule needs the others.
func (e *Env) Drop(v *Var) { e.slots[v.ID].dropped = true }

// A Mark is a state that an Env can go back to. Its size does not depend on the values,
// and saving into a used Mark allocates nothing.
type Mark struct{ state }

// Save records the current state in m.
func (e *Env) Save(m *Mark) { m.copy(&e.state) }

// Restore undoes everything since m was saved. m stays usable; later marks do not.
func (e *Env) Restore(m *Mark) { e.copy(&m.state) }

func (s *state) copy(from *state) {
	s.slots = append(s.slots[:0], from.slots...)
	s.starts = append(s.starts[:0], from.starts...)
	s.totals = append(s.totals[:0], from.totals...)
}

// Round starts a round of r.
func (e *Env) Round(r *Repeat) {
	for _, v := range r.vars {
		if v.keep < 0 && !e.keepAll {
			continue
		}
		s := &e.slots[v.ID]
		if v.keep >= r.Depth && !e.keepAll { // no rule looks back past this round
			s.numbers, s.texts, s.letters, s.lines = s.numbers[:0], s.texts[:0], 0, s.lines[:0]
		}
		e.starts[v.start+r.Depth] = len(s.numbers) + len(s.texts)
	}
	for _, f := range r.folds {
		e.totals[f.id] = total{}
	}
}

// Set gives a Number its next value. It does not check the bounds.
func (e *Env) Set(it *Item, value Int) {
	s := &e.slots[it.Var.ID]
	s.number = value
	if e.keepAll && !s.dropped || it.Var.keep >= 0 {
		s.numbers = append(s.numbers, value)
		e.keepLine(s)
	}
	for _, f := range it.folds {
		e.feed(f, &e.totals[f.id])
	}
}

// SetText gives a Text its next value. It does not check the pattern.
func (e *Env) SetText(it *Item, text string) {
	s := &e.slots[it.Var.ID]
	s.text = text
	if e.keepAll && !s.dropped || it.Var.keep >= 0 {
		s.texts, s.letters = append(s.texts, text), s.letters+int64(len(text))
		e.keepLine(s)
	}
	for _, f := range it.folds {
		e.feed(f, &e.totals[f.id])
	}
}

func (e *Env) keepLine(s *slot) {
	if e.line > 0 {
		s.lines = append(s.lines, int32(min(e.line, math.MaxInt32)))
	}
}

func (e *Env) keptBytes() (n int64) {
	const perValue = 20 // an Int or a string, and its line
	for i := range e.slots {
		n += perValue*int64(len(e.slots[i].lines)) + e.slots[i].letters
	}
	return n
}

// Value returns the latest value of a Number.
func (e *Env) Value(v *Var) Int { return e.slots[v.ID].number }

// Values returns the values that a Number took in the current round of the repeat at
// depth around it, or in the whole input for depth 0. The caller must not change them.
func (e *Env) Values(v *Var, depth int) []Int {
	return e.slots[v.ID].numbers[e.starts[v.start+depth]:]
}

// Texts is Values for a Text.
func (e *Env) Texts(v *Var, depth int) []string {
	return e.slots[v.ID].texts[e.starts[v.start+depth]:]
}

// Eval returns the value of x, scaled by 10^x.Decimals. x is no List. A sum, min, max or
// len whose repeat has not ended covers the values so far.
func (e *Env) Eval(x *Expr) (Int, error) {
	e.fault = nil
	value := e.eval(x)
	if e.fault != nil {
		return Int{}, e.fault
	}
	return value, nil
}

// Count evaluates the count of an array or a repeat. One past 2^63 is cut to that.
func (e *Env) Count(x *Expr) (int64, error) {
	value, err := e.Eval(x)
	if value.hi < 0 {
		return 0, e.invalid("the count %s is %v, which is below zero", x.Text, value)
	}
	n, _ := value.Int64()
	return n, err
}

// Times evaluates the counts of a Times pattern. most is math.MaxInt64 where there is no
// limit, and is below least if nothing matches.
func (e *Env) Times(p *Pattern) (least, most int64, err error) {
	lo, err := e.Eval(p.Min)
	least, _ = lo.Int64()
	least, most = max(least, 0), math.MaxInt64
	if err == nil && p.Max != nil {
		var hi Int
		hi, err = e.Eval(p.Max)
		most, _ = hi.Int64()
	}
	return least, most, err
}

// Bounds evaluates the range of a Number, scaled as its values are. It is empty if
// hi < lo, and otherwise has at most 2^64 values.
func (e *Env) Bounds(it *Item) (lo, hi Int, err error) {
	if it.fixed {
		return it.lo, it.hi, nil
	}
	e.fault = nil
	lo, hi = e.bound(it.Lo, it.Var.Decimals, 1), e.bound(it.Hi, it.Var.Decimals, -1)
	if width, fits := hi.Sub(lo); lo.Less(hi) && (!fits || width.hi != 0) {
		e.fail(it.Hi, "gives "+it.Var.Name+" more than 2^64 values; narrow the range")
	}
	if e.fault != nil {
		return lo, hi, e.fault
	}
	return lo, hi, nil
}

// bound evaluates x to so many decimals, rounding up if inward is 1 and down if it is -1.
func (e *Env) bound(x *Expr, decimals int, inward int64) Int {
	if x.Decimals <= decimals {
		return e.scaled(x, decimals)
	}
	unit, _ := IntOf(1).shift(x.Decimals - decimals)
	value, rest := e.eval(x).QuoRem(unit)
	if int64(rest.Cmp(Int{})) == inward {
		value, _ = value.Add(IntOf(inward))
	}
	return value
}

// FirstVertex returns the least vertex of a Tree or a Graph.
func (r *Rule) FirstVertex() *Expr {
	// The ends may have ranges of their own, as in u=2..n v=1..u-1.
	lo, other := r.Names[0].Item.Lo, r.Names[1].Item.Lo
	if lo.variesWithin(r.Names[0].Depth) || other.Op == Const && (lo.Op != Const || other.Value.Less(lo.Value)) {
		lo = other
	}
	return lo
}

// Vertices returns the least vertex of a Tree or a Graph, and how many it has.
func (e *Env) Vertices(r *Rule) (first Int, n int64, err error) {
	if first, err = e.Eval(r.FirstVertex()); err != nil {
		return first, 0, err
	}
	n, err = e.Count(r.Expr)
	return first, n, err
}

func (e *Env) invalid(format string, args ...any) *Invalid {
	return &Invalid{e.line, fmt.Sprintf(format, args...)}
}
