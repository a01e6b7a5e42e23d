package spec

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// Check returns an *Invalid if r does not hold for the values so far.
func (e *Env) Check(r *Rule) error {
	var broken *Invalid
	switch {
	case r.fold != nil:
		broken = e.total(r.fold).broken
	case r.Kind == Require:
		broken = e.require(r.Expr)
	default:
		return e.checkKept(r)
	}
	if broken != nil {
		return broken
	}
	return nil
}

// require checks one condition. One about the min or max of no values holds.
func (e *Env) require(condition *Expr) *Invalid {
	e.fault = nil
	holds := e.holds(condition)
	switch {
	case e.fault != nil && !e.empty:
		return e.fault
	case e.fault != nil || holds:
		return nil
	}
	return e.explain(condition)
}

// checkKept checks a rule that needs all of its values at once.
func (e *Env) checkKept(r *Rule) error {
	n, broken := e.paired(r.Names)
	if broken != nil {
		return broken
	}
	e.work += 4 * int64(n)
	switch r.Kind {
	case Tree, Graph:
		return e.checkGraph(r, n)
	case Permutation:
		return e.checkPermutation(r, n)
	}
	return e.checkDistinct(r, n)
}

// breaks says that the values number i of r's names break it, or the values as a whole if i < 0.
func (e *Env) breaks(r *Rule, i int, format string, args ...any) error {
	broken := e.invalid("%s, but the rule is %q", fmt.Sprintf(format, args...), r.Text)
	if i >= 0 {
		var names, values []string
		e.index = i
		for _, x := range r.Names {
			names, values = append(names, x.Text), append(values, e.show(x))
		}
		e.index = 0
		broken.Line = e.lineOf(r.Names, i)
		broken.Reason = strings.Join(names, " ") + " is " + strings.Join(values, " ") + broken.Reason
	}
	return broken
}

func (e *Env) checkDistinct(r *Rule, n int) error {
	hash := func(i int) (sum uint64) {
		for _, x := range r.Names {
			if x.isText() {
				text := e.Texts(x.Var, x.Depth)[i]
				sum = mix(sum ^ maphash.String(seed, text))
				e.work += int64(len(text) / 16)
			} else {
				sum = mix(sum ^ e.Values(x.Var, x.Depth)[i].lo)
			}
		}
		return sum
	}
	same := func(i, j int) bool {
		return !slices.ContainsFunc(r.Names, func(x *Expr) bool {
			if x.isText() {
				return e.Texts(x.Var, x.Depth)[i] != e.Texts(x.Var, x.Depth)[j]
			}
			return e.Values(x.Var, x.Depth)[i] != e.Values(x.Var, x.Depth)[j]
		})
	}
	if i := firstRepeat(n, hash, same); i >= 0 {
		return e.breaks(r, i, " again")
	}
	return nil
}

// The hashes differ from run to run, so that no input is slow for them.
var (
	seed = maphash.MakeSeed()
	salt = maphash.String(seed, "salt")
)

func mix(n uint64) uint64 {
	n = (n ^ salt) * 0x9e3779b97f4a7c15
	return (n ^ n>>32) * 0xd6e8feb86659fd93
}

// firstRepeat returns the first of n values that is the same as an earlier one, or -1.
// Its table of positions takes a fraction of the time and memory of a map of the values.
func firstRepeat(n int, hash func(i int) uint64, same func(i, j int) bool) int {
	width := bits.Len(uint(n + n/2))
	table := make([]uint32, 1<<width) // a position plus one, under as much of its hash as fits
	position := uint32(len(table) - 1)
	for i := range n {
		sum := hash(i)
		at, tag := uint32(sum>>(64-width)), uint32(sum)&^position
		for ; table[at] != 0; at = (at + 1) & position {
			if table[at]&^position == tag && same(int(table[at]&position)-1, i) {
				return i
			}
		}
		table[at] = tag | uint32(i+1)
	}
	return -1
}

func (e *Env) checkPermutation(r *Rule, n int) error {
	x := r.Names[0]
	lo, hi, err := e.Bounds(x.Item)
	if err != nil {
		return err
	}
	if hi.Less(lo) && n > 0 || !hi.Less(lo) && (n == 0 || hi.Above(lo) != uint64(n-1)) {
		return e.breaks(r, -1, "the range of %s is %v..%v and the number of its values is %d", x.Text, lo, hi, n)
	}
	seen := make([]bool, n)
	for i, value := range e.Values(x.Var, x.Depth) {
		if value.Less(lo) || hi.Less(value) {
			return e.breaks(r, i, ", which is outside %v..%v", lo, hi)
		}
		if seen[value.Above(lo)] {
			return e.breaks(r, i, " again")
		}
		seen[value.Above(lo)] = true
	}
	return nil
}
