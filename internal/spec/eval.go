package spec

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
)

// fail records the first fault of an evaluation, which then goes on with zero.
func (e *Env) fail(x *Expr, cause string) Int {
	if e.fault == nil {
		e.fault, e.empty = e.invalid("%s %s", display.Escape(x.Text), cause), false
		if x.Op != Const && e.slots != nil {
			e.fault.Reason += fmt.Sprintf(" (%v)", x.pos)
		}
	}
	return Int{}
}

const tooLarge = "is too large; keep every part of an expression under 2^127"

func (e *Env) eval(x *Expr) Int {
	switch x.Op {
	case Const:
		return x.Value
	case Name:
		if x.kept {
			return e.Values(x.Var, x.Depth)[e.index]
		}
		return e.slots[x.Var.ID].number
	case Length:
		return IntOf(int64(utf8.RuneCountInString(e.text(x.Args[0]))))
	case Not:
		return truth(!e.holds(x.Args[0]))
	case And:
		return truth(e.holds(x.Args[0]) && e.holds(x.Args[1]))
	case Or:
		return truth(e.holds(x.Args[0]) || e.holds(x.Args[1]))
	case Eq, Ne, Lt, Le, Gt, Ge:
		return truth(e.compare(x))
	case Sum, Least, Most, Count:
		return e.aggregate(x)
	}
	value, fits := e.arithmetic(x)
	if !fits {
		return e.fail(x, tooLarge)
	}
	return value
}

func (e *Env) arithmetic(x *Expr) (value Int, fits bool) {
	left, right := x.Args[0], x.Args[len(x.Args)-1]
	switch x.Op {
	case Neg, Abs:
		if value = e.eval(left); x.Op == Neg || value.hi < 0 {
			return Int{}.Sub(value)
		}
		return value, true
	case Mul:
		return e.eval(left).Mul(e.eval(right))
	case Pow:
		base, power := e.eval(left), e.eval(right)
		if power.hi < 0 {
			return e.fail(x, "has a power below zero; write a small real as in 1e-9"), true
		}
		return base.pow(power)
	case Div:
		a, b := e.scaled(left, x.Decimals+right.Decimals), e.eval(right)
		if b == (Int{}) {
			return e.fail(x, dividesByZero), true
		}
		value, _ = a.QuoRem(b)
		return value, value.hi >= 0 || a.hi^b.hi < 0
	}
	a, b := e.scaled(left, x.Decimals), e.scaled(right, x.Decimals)
	switch {
	case x.Op == Add:
		return a.Add(b)
	case x.Op == Sub:
		return a.Sub(b)
	case x.Op == Mod && b == Int{}:
		return e.fail(x, dividesByZero), true
	case x.Op == Mod:
		_, value = a.QuoRem(b)
		return value, true
	case a.Less(b) == (x.Op == Min):
		return a, true
	}
	return b, true
}

const dividesByZero = "divides by zero; keep the divisor away from 0"

// scaled evaluates x to at least as many decimals as it has.
func (e *Env) scaled(x *Expr, decimals int) Int {
	value := e.eval(x)
	if decimals == x.Decimals {
		return value
	}
	value, fits := value.shift(decimals - x.Decimals)
	if !fits {
		return e.fail(x, tooLarge)
	}
	return value
}

func (e *Env) compare(x *Expr) bool {
	var order int
	if a, b := x.Args[0], x.Args[1]; a.isText() {
		order = strings.Compare(e.text(a), e.text(b))
	} else {
		decimals := max(a.Decimals, b.Decimals)
		order = e.scaled(a, decimals).Cmp(e.scaled(b, decimals))
	}
	switch {
	case order < 0:
		return x.Op == Lt || x.Op == Le || x.Op == Ne
	case order > 0:
		return x.Op == Gt || x.Op == Ge || x.Op == Ne
	}
	return x.Op == Eq || x.Op == Le || x.Op == Ge
}

func (e *Env) holds(x *Expr) bool { return e.eval(x) != Int{} }

func truth(b bool) Int {
	if b {
		return Int{lo: 1}
	}
	return Int{}
}

func (e *Env) text(x *Expr) (text string) {
	switch {
	case x.Op == Quote:
		return x.Quoted
	case x.kept:
		text = e.Texts(x.Var, x.Depth)[e.index]
	default:
		text = e.slots[x.Var.ID].text
	}
	e.work += int64(len(text) / 16)
	return text
}

// show returns the value of x for a message.
func (e *Env) show(x *Expr) string {
	if x.isText() {
		return quote(e.text(x))
	}
	return e.eval(x).format(x.Decimals)
}

// quote returns the start of a user's text, for a message.
func quote[T string | []byte](text T) string {
	const most = 40
	head := string(display.Head([]byte(text[:min(len(text), 2*most)]), most))
	if len(head) < len(text) {
		head += "..."
	}
	return `"` + display.Escape(head) + `"`
}

// explain says that a condition is false, with the values of its names and totals.
func (e *Env) explain(condition *Expr) *Invalid {
	var values []string
	var visit func(x *Expr)
	visit = func(x *Expr) {
		if x.Op != Name && x.Op != Length && x.Op < Sum {
			for _, arg := range x.Args {
				visit(arg)
			}
			return
		}
		e.fault = nil
		if value := display.Escape(x.Text) + " is " + e.show(x); e.fault == nil && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	visit(condition)
	reason := display.Escape(condition.Text) + " is required"
	if len(values) > 0 {
		reason = strings.Join(values, " and ") + ", but " + reason
	}
	return &Invalid{e.line, reason}
}
