package generate

import (
	"math"
	"slices"

	"github.com/judge/judge/internal/spec"
)

// A view says what estimates may take as known.
type view struct {
	at      int   // names of a lower order have their values
	hidden  int   // from this order on, nothing is assumed: the estimate is for a later round
	current *name // the name that is being drawn
	partial bool  // the values so far say nothing of totals that are still open
	pair    int   // one more than the position at which lists are paired, if they are
	nesting int   // how many bounds deep the estimate is
}

// maxNesting keeps chains such as a=1..n b=a..n c=b..n from taking exponential time.
const maxNesting = 5

// forget makes estimates hold for any later round that starts at order. It returns the view to restore.
func (g *generator) forget(order int) view {
	old := g.view
	g.at, g.hidden, g.current, g.partial, g.pair = min(g.at, order), min(g.hidden, order), nil, true, 0
	return old
}

func (g *generator) inside(b *block) bool { return b.open && b.order <= g.at || b.parent == nil }

// estimate returns an interval that holds the value of x, whatever is drawn from here on.
func (g *generator) estimate(x *spec.Expr) interval {
	g.work++
	switch x.Op {
	case spec.Const:
		return point(x.Value)
	case spec.Name:
		return g.lookUp(x)
	case spec.Quote:
		return exactly(int64(len([]rune(x.Quoted))))
	case spec.Sum, spec.Least, spec.Most, spec.Count:
		return g.total(x)
	}
	left, right := x.Args[0], x.Args[len(x.Args)-1]
	a := g.estimate(left)
	switch x.Op {
	case spec.Length:
		return a
	case spec.Neg:
		return interval{}.sub(a)
	case spec.Abs:
		return a.abs()
	case spec.Not:
		return a.not()
	}
	b := g.estimate(right)
	switch x.Op {
	case spec.Mul:
		return a.mul(b)
	case spec.Div:
		return a.shift(x.Decimals + right.Decimals - left.Decimals).quo(b)
	case spec.Pow:
		return a.pow(b)
	case spec.And:
		return a.not().max(b.not()).not()
	case spec.Or:
		return a.not().min(b.not()).not()
	}
	if left.Decimals != right.Decimals {
		decimals := max(left.Decimals, right.Decimals)
		a, b = a.shift(decimals-left.Decimals), b.shift(decimals-right.Decimals)
	}
	switch x.Op {
	case spec.Add:
		return a.add(b)
	case spec.Sub:
		return a.sub(b)
	case spec.Mod:
		return a.rem(b)
	case spec.Min:
		return a.min(b)
	case spec.Max:
		return a.max(b)
	}
	if left.Op == spec.Quote || left.Op == spec.Name && left.Var.Kind == spec.Text {
		return g.compareTexts(x)
	}
	switch x.Op {
	case spec.Eq:
		return a.equal(b)
	case spec.Ne:
		return a.equal(b).not()
	case spec.Lt:
		return a.less(b)
	case spec.Le:
		return b.less(a).not()
	case spec.Gt:
		return b.less(a)
	}
	return a.less(b).not()
}

func (g *generator) compareTexts(x *spec.Expr) interval {
	for _, arg := range x.Args {
		if arg.Op == spec.Name && (arg.List || g.byVar[arg.Var.ID][len(arg.Var.Items)-1].order >= g.at) {
			return maybe
		}
	}
	return g.evaluate(x)
}

func (g *generator) evaluate(x *spec.Expr) interval {
	value, err := g.env.Eval(x)
	if err != nil {
		return anything
	}
	return point(anything.clamp(value))
}

// lookUp estimates a name where an expression uses it.
func (g *generator) lookUp(x *spec.Expr) interval {
	names := g.byVar[x.Var.ID]
	if len(names) > 1 {
		if i := slices.IndexFunc(names, func(n *name) bool { return g.inside(n.block) }); i >= 0 {
			names = names[i : i+1]
		}
	}
	if last := names[len(names)-1]; !x.List && (len(names) == 1 || last.order < g.at) {
		return g.value(last)
	}
	result := interval{anything.hi, anything.lo}
	for _, n := range names {
		switch {
		case n.order >= g.at || n.Count == nil && g.inside(n.block):
			result = result.hull(g.value(n))
		case g.pair > 0 && n.Kind == spec.Number && g.pair <= g.drawn(n, x.Depth):
			return point(g.env.Values(n.Var, x.Depth)[g.pair-1])
		default:
			result = result.hull(n.ever)
		}
	}
	return result
}

func (g *generator) value(n *name) interval {
	switch {
	case n.assumed && n.order < g.hidden:
		return n.guess
	case n.order < g.at:
		return point(g.last[n.id])
	case g.nesting >= maxNesting || g.work > g.allowed:
		return n.ever
	}
	g.nesting++
	values := g.bounds(n)
	g.nesting--
	values.hi = greater(values.lo, values.hi)
	return values
}

// bounds holds the values that a name can be given. It is empty if there are none.
func (g *generator) bounds(n *name) interval {
	switch {
	case n.rounds != nil && n.rounds.repeat.EOF:
		return interval{one, spec.IntOf(endless)}.meet(n.ever)
	case n.rounds != nil:
		return interval{zero, spec.IntOf(endless)}.meet(n.ever)
	case n.pattern != nil:
		lo, hi := g.lengths(n.pattern)
		return interval{spec.IntOf(lo), spec.IntOf(hi)}.meet(n.ever)
	}
	lo, hi := g.ends(n)
	return interval{lo.lo, hi.hi}.meet(n.ever)
}

// ends estimates the two bounds of a number.
func (g *generator) ends(n *name) (lo, hi interval) {
	return g.estimate(n.Lo).shift(n.Var.Decimals - n.Lo.Decimals), g.estimate(n.Hi).shift(n.Var.Decimals - n.Hi.Decimals)
}

// rounds estimates how often a block that is not open will be entered, when it is next reached.
func (g *generator) rounds(b *block) interval {
	switch {
	case b.rounds != nil:
		return g.value(b.rounds)
	case b.repeat != nil:
		return g.estimate(b.repeat.Count).max(interval{})
	case b.shut && g.hidden == math.MaxInt:
		return interval{}
	}
	return maybe
}
