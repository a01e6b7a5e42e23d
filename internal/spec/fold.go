package spec

import "strings"

// A fold goes through the values of a List: for sum, min, max and len, for a require
// that must hold for each value, and for sorted.
//
// Usually all of its names have their values at one item, as h and w have at w in
// sum(h*w). That item then feeds it, and no value is kept. Otherwise, as for two arrays,
// the values are kept, and the fold pairs them by position when its result is needed.
type fold struct {
	id   int
	arg  *Expr
	op   Op      // Sum, Least, Most or Count, unless rule is set
	rule *Rule   // a Require or a Sorted
	kept []*Expr // the names to pair, if no item feeds it

	inner   []*fold // those in arg that have kept values too
	isInner bool    // the fold around it works out its total, once
}

// A total is the result of a fold so far.
type total struct {
	number Int
	text   string
	count  int64
	broken *Invalid
}

// feed adds the current value of f's argument to t.
func (e *Env) feed(f *fold, t *total) {
	if t.broken != nil {
		return
	}
	e.fault = nil
	e.work += int64(f.arg.size)
	switch {
	case f.rule != nil && f.rule.Kind == Sorted:
		e.feedSorted(f, t)
	case f.rule != nil:
		t.broken = e.require(f.arg)
		e.fault = nil
	case f.op == Sum:
		var fits bool
		if t.number, fits = t.number.Add(e.eval(f.arg)); !fits {
			e.fail(f.arg, "has a sum that "+tooLarge)
		}
	case f.op != Count:
		if value := e.eval(f.arg); t.count == 0 || value.Less(t.number) == (f.op == Least) {
			t.number = value
		}
	}
	if t.count++; e.fault != nil {
		t.broken = e.fault
	}
}

func (e *Env) feedSorted(f *fold, t *total) {
	last := *t
	var order int
	if f.arg.isText() {
		t.text = e.text(f.arg)
		order = strings.Compare(t.text, last.text)
	} else {
		t.number = e.eval(f.arg)
		order = t.number.Cmp(last.number)
	}
	if t.count == 0 || order > 0 || order == 0 && !f.rule.Strictly {
		return
	}
	before := last.number.format(f.arg.Decimals)
	if f.arg.isText() {
		before = quote(last.text)
	}
	t.broken = e.invalid("%s is %s after %s, but the rule is %q", f.arg.Text, e.show(f.arg), before, f.rule.Text)
}

// total returns the result of f for the values so far.
func (e *Env) total(f *fold) total {
	if f.kept == nil || f.isInner {
		return e.totals[f.id]
	}
	return e.foldKept(f)
}

func (e *Env) foldKept(f *fold) total {
	for _, inner := range f.inner {
		e.totals[inner.id] = e.foldKept(inner)
	}
	n, broken := e.paired(f.kept)
	t := total{broken: broken}
	fault, line := e.fault, e.line
	for e.index = 0; e.index < n && t.broken == nil; e.index++ {
		e.line = e.lineOf(f.kept, e.index)
		e.feed(f, &t)
	}
	e.fault, e.line, e.index = fault, line, 0
	return t
}

func (e *Env) aggregate(x *Expr) Int {
	t := e.total(x.fold)
	switch {
	case e.fault != nil:
	case t.broken != nil:
		e.fault, e.empty = t.broken, false
	case x.Op == Count:
		return IntOf(t.count)
	case x.Op != Sum && t.count == 0:
		e.fail(x, "has no values")
		e.empty = true
	}
	return t.number
}

// paired returns how many values each of names has, which must be the same.
func (e *Env) paired(names []*Expr) (n int, broken *Invalid) {
	for i, x := range names {
		s := &e.slots[x.Var.ID]
		count := len(s.numbers) + len(s.texts) - e.starts[x.Var.start+x.Depth]
		if i > 0 && count != n {
			return 0, e.invalid("%s and %s must have equally many values, but have %d and %d (%v)", names[0].Text, x.Text, n, count, x.pos)
		}
		n = count
	}
	return n, nil
}

// lineOf returns the line of the input by which each of names had its value number i.
func (e *Env) lineOf(names []*Expr, i int) (line int) {
	for _, x := range names {
		if lines := e.slots[x.Var.ID].lines; len(lines) > 0 {
			line = max(line, int(lines[e.starts[x.Var.start+x.Depth]+i]))
		}
	}
	return line
}
