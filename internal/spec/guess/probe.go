package guess

import (
	"math/big"
	"slices"
	"sort"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// maxProbes is the most inputs that a validator is asked about for one guess.
const maxProbes = 700

// A prober asks a validator about examples in which a token is changed.
type prober struct {
	*draft
	refusal func(input []byte) string
	asked   int
}

// ask returns why the validator refuses an input, or "".
func (p *prober) ask(input string) string {
	if p.asked++; p.asked > maxProbes {
		return "too many probes"
	}
	return p.refusal([]byte(input))
}

// askWith is ask for the example that has token i of c, with another token there.
func (p *prober) askWith(c *column, i int, token string) string {
	old := *c.places[i]
	*c.places[i] = token
	defer func() { *c.places[i] = old }()
	doc := p.docs[p.docOf[c.line.caseOf[c.rowOf[i]]]]
	return p.ask(doc.Join(doc.Rows))
}

// A number in a message may be written as 200000, 0.5, 2e5, 10^9 or 2*10^5.
const shownNumber = `(-?[\d.]*\d(?:e\+?\d\d?|\*10\^\d\d?|\^\d\d?)?)`

// rangePattern matches "[1, 100]", "from 1 to 100", "between 1 and 100" and "1..100".
var rangePattern = lazy.Regexp(`[\[ ]` + shownNumber + `(?:, ?| to | and |\.\.)` + shownNumber)

// declared returns the range that the validator states when value i of c is far outside it.
func (p *prober) declared(c *column, i int) (lo, hi int, ok bool) {
	// The first is too large for most ranges, yet is read as an int32. None can make a validator allocate.
	for _, wild := range []string{"-2111222333", "-9111222333444555666"} {
		reason := p.askWith(c, i, wild)
		if reason == "" {
			continue
		}
		if !strings.Contains(reason, wild) && !strings.Contains(reason, "-2.11122e+09") {
			break
		}
		for _, m := range rangePattern().FindAllStringSubmatch(reason, -1) {
			lo, loOK := c.scaled(m[1])
			hi, hiOK := c.scaled(m[2])
			if loOK && hiOK && lo <= c.values[i] && c.values[i] <= hi {
				return lo, hi, true
			}
		}
		break
	}
	return 0, 0, false
}

// scaled reads a shownNumber as a value of n, or as the nearest that a guess can hold.
func (n *number) scaled(text string) (int, bool) {
	v, ok := new(big.Rat).SetString(strings.NewReplacer("*10^", "e", "10^", "1e").Replace(text))
	if !ok {
		return 0, false
	}
	v.Mul(v, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n.decimals)), nil)))
	whole := new(big.Int).Quo(v.Num(), v.Denom())
	if whole.CmpAbs(big.NewInt(maxMagnitude)) > 0 {
		return whole.Sign() * maxMagnitude, true
	}
	return int(whole.Int64()), true
}

// roundNumbers are the usual bounds.
func roundNumbers() (round []int) {
	for unit := 1; ; unit *= 10 {
		for _, digit := range []int{1, 2, 3, 5} {
			if digit*unit > maxMagnitude {
				return append(round, 0)
			}
			round = append(round, digit*unit, -digit*unit)
		}
	}
}

// furthest returns the greatest number from start to end for which accepts holds, as it does
// for start. If it holds for end, no limit is checked, and ok is false. Between two round
// numbers it searches only below exactUpTo.
func furthest(start, end, exactUpTo int, accepts func(int) bool) (limit int, ok bool) {
	if start >= end || !accepts(start+1) {
		return start, true
	}
	steps := slices.DeleteFunc(roundNumbers(), func(v int) bool { return v <= start+1 || v >= end })
	slices.Sort(steps)
	steps = slices.Concat([]int{start + 1}, steps, []int{end})
	i := sort.Search(len(steps)-1, func(i int) bool { return !accepts(steps[i+1]) })
	if i == len(steps)-1 {
		return start, false
	}
	limit, refused := steps[i], steps[i+1]
	switch {
	case limit >= exactUpTo || limit+1 == refused || !accepts(limit+1):
		return limit, true
	case accepts(refused - 1):
		return refused - 1, true
	}
	return limit + sort.Search(refused-limit, func(above int) bool { return !accepts(limit + above + 1) }), true
}
