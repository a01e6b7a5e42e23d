package shrink

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/spec/infer"
)

// A pass that spends tries on each number is skipped if there are more than these.
const (
	maxLowered  = 150
	maxPaired   = 8 // numbers longer than one character
	maxBisected = 4 // likewise
)

const (
	minFlattened   = 9  // a shorter field is left to lowerEach
	maxNumberLen   = 59 // a longer string of digits is a word
	maxBisectSteps = 64 // enough for any 64-bit threshold

	// A value that was invalid this often in a field is probably out of its range, and
	// is not tried there again. Each valid try cancels this many invalid ones.
	maxRejections, validCredit = 3, 8
)

type fieldValue struct {
	field field
	token string
}

func mapInt(f func(v int) int) edit {
	return func(_ int, old string) string { return strconv.Itoa(f(infer.IntOrZero(old))) }
}

// isNumber accepts decimals and big integers too.
func isNumber(token string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(token, "-"), ".")
	return whole != "" && len(token) <= maxNumberLen && strings.Trim(whole+fraction, "0123456789") == ""
}

// lowerTogether lowers all numbers at once, then those of each rule and of each field.
func (s *search) lowerTogether() {
	if s.stopped() {
		return
	}
	g := s.parseBest().valueGrid()
	all := g.intCells()
	rules, fields := groupBy(all, func(c cell) int { return c.field.Rule }), groupBy(all, byField)
	for _, cells := range slices.Concat([][]cell{all}, rules, fields) {
		for again := len(cells) > 1; again && !s.stopped(); {
			again = s.tryEdits(g, cells, g.bulkEdits(cells)...)
		}
	}
	for _, cells := range fields {
		if len(cells) >= minFlattened {
			s.flatten(g, cells)
		}
	}
}

// bulkEdits makes the numbers equal, or lowers them so that their order,
// differences or ratios stay.
func (g *valueGrid) bulkEdits(cells []cell) []edit {
	sorted := make([]int, len(cells))
	for i, c := range cells {
		sorted[i] = g.value(c)
	}
	slices.Sort(sorted)
	sorted = slices.Compact(sorted)
	lo, hi := sorted[0], sorted[len(sorted)-1]
	zeroRank, hasZero := slices.BinarySearch(sorted, 0)
	rank := func(v int) int { i, _ := slices.BinarySearch(sorted, v); return i }
	edits := []edit{setTo("1"), mapInt(func(v int) int { // the rank, with the sign kept
		if v > 0 && !hasZero {
			return rank(v) - zeroRank + 1
		}
		return rank(v) - zeroRank
	})}
	if lo >= 0 && hi < 10 {
		return edits
	}
	edits = append(edits, setTo("0"), mapInt(func(v int) int { return rank(v) + 1 }), mapInt(func(v int) int { return v - lo + 1 }))
	for _, divisor := range []int{max(hi, -lo)/9 + 1, 1000, 10, 2} { // the first leaves one digit
		if divisor <= max(hi, -lo) {
			edits = append(edits, mapInt(func(v int) int {
				if v > 0 {
					return max(v/divisor, 1)
				}
				return v / divisor
			}))
		}
	}
	return edits
}

// flatten sets ever shorter runs of a field to 1, or to 0 if its range has that.
func (s *search) flatten(g *valueGrid, cells []cell) {
	least := "1"
	if st := g.Stats[cells[0].field]; st != nil && st.Lo <= 0 {
		least = "0"
	}
	todo := filter(cells, func(c cell) bool { return smaller(least, g.token(c)) })
	for step, misses := len(todo), 0; step > 1 && misses < maxMisses; step /= 2 {
		for run := range slices.Chunk(todo, step) {
			if misses < maxMisses && !s.stopped() && !s.tryEdits(g, run, setTo(least)) {
				misses++
			}
		}
		todo = filter(todo, func(c cell) bool { return g.token(c) != least })
	}
}

// lowerEach lowers equal numbers together, then each alone.
func (s *search) lowerEach() {
	if s.stopped() {
		return
	}
	g := s.parseBest().valueGrid()
	cells := filter(g.cells, func(c cell) bool { return !c.chars && g.token(c) != "0" && isNumber(g.token(c)) })
	if len(cells) > maxLowered {
		return
	}
	for _, equal := range groupBy(cells, g.token) {
		if len(equal) > 1 && len(g.token(equal[0])) > 1 {
			s.lower(g, equal)
		}
	}
	for _, c := range cells {
		s.lower(g, []cell{c})
	}
}

// lower gives equal cells smaller values for as long as the input fails.
func (s *search) lower(g *valueGrid, cells []cell) {
	for !s.stopped() {
		token := g.token(cells[0])
		options := filter(simplerNumbers(token), func(o string) bool { return smaller(o, token) })
		key := func(i int) fieldValue { return fieldValue{cells[0].field, options[i]} }
		i := s.firstFailing(candidates{
			n:     len(options),
			build: func(i int) string { return g.Join(g.edited(cells, setTo(options[i]))) },
			skip:  func(i int) bool { return s.rejected[key(i)] >= maxRejections },
			observe: func(i int, o Outcome, _ bool) {
				if o == Invalid {
					s.rejected[key(i)]++
				} else {
					s.rejected[key(i)] -= validCredit
				}
			},
		})
		if i < 0 {
			return
		}
		g.rows = g.edited(cells, setTo(options[i]))
	}
}

// simplerNumbers lists replacements for a number, mostly with fewer digits. Nines are
// the largest of their length, and trailing digits keep remainders such as parity.
func simplerNumbers(token string) []string {
	out := []string{"0", "1"}
	digits, negative := strings.CutPrefix(token, "-")
	sign := token[:len(token)-len(digits)]
	if whole, fraction, decimal := strings.Cut(digits, "."); decimal {
		zeros := "." + strings.Repeat("0", len(fraction))
		out = append(out, sign+whole, "0"+zeros, "1"+zeros, digits, sign+whole+"."+fraction[:min(1, len(fraction))],
			sign+whole[:(len(whole)+1)/2]+"."+fraction, sign+whole+zeros)
		if len(fraction) > 1 {
			out = append(out, token[:len(token)-1])
		}
		return out
	}
	out = append(out, "2")
	if negative {
		out = append(out, "-1", digits)
	}
	if len(digits) == 1 {
		return append(out, sign+string(max(digits[0]-1, '1')))
	}
	out = append(out, sign+"3")
	for _, n := range []int{1, len(digits) / 2, len(digits) - 1} {
		out = append(out, sign+strings.Repeat("9", n), sign+digits[:n])
		if tail := strings.TrimLeft(digits[len(digits)-n:], "0"); tail != "" {
			out = append(out, sign+tail)
		}
	}
	return out
}

func nines(digits int) int { return infer.IntOrZero(strings.Repeat("9", digits)) }

// lowerPairs changes two numbers at once so that their difference, sum or ratio stays.
func (s *search) lowerPairs() {
	g := s.parseBest().valueGrid()
	long := filter(g.intCells(), func(c cell) bool { return len(g.token(c)) > 1 })
	if len(long) > maxPaired {
		return
	}
	for i, c := range long {
		for _, d := range long[i+1:] {
			for again := true; again; {
				a, b := g.value(c), g.value(d)
				least, before := min(a, b), len(s.best)
				// The sum may be out of range for one number, so also fill one with nines.
				maxA, maxB := nines(len(g.token(c))), nines(len(g.token(d)))
				var edits []edit
				for _, pair := range [][2]int{
					{a - least + 1, b - least + 1}, {1, a + b - 1}, {a + b - 1, 1}, {a / 10, b / 10}, {a / 2, b / 2},
					{maxA, max(a+b-maxA, 1)}, {max(a+b-maxB, 1), maxB}, {maxA, 9}, {9, maxB},
				} {
					edits = append(edits, func(i int, _ string) string { return strconv.Itoa(pair[i]) })
				}
				again = s.tryEdits(g, []cell{c, d}, edits...) && len(s.best) < before
			}
		}
	}
}

// bisectNumbers finds the exact threshold of the few long numbers that are left,
// because 2147483648 tells the reader more than 3178905112.
func (s *search) bisectNumbers() {
	if s.stopped() || len(s.best) > tinyInput {
		return
	}
	g := s.parseBest().valueGrid()
	long := filter(g.cells, func(c cell) bool { return !c.chars && len(g.token(c)) > 1 && isNumber(g.token(c)) })
	if len(long) > maxBisected {
		return
	}
	one := big.NewInt(1)
	for _, c := range long {
		digits := strings.TrimPrefix(g.token(c), "-")
		sign := strings.TrimSuffix(g.token(c), digits)
		hi, ok := new(big.Int).SetString(digits, 10)
		if !ok {
			continue
		}
		lowerTo := func(v *big.Int) bool {
			ok := v.Sign() > 0 && v.Cmp(hi) < 0 && s.tryEdits(g, []cell{c}, setTo(sign+v.String()))
			if ok {
				hi = v
			}
			return ok
		}
		// Most thresholds are powers of 10 or of 2.
		lowerTo(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(digits)-1)), nil))
		lowerTo(new(big.Int).Lsh(one, uint(max(hi.BitLen()-1, 0))))
		if !lowerTo(new(big.Int).Sub(hi, one)) {
			continue
		}
		for lo, steps := new(big.Int), 0; steps < maxBisectSteps && new(big.Int).Sub(hi, lo).Cmp(one) > 0; steps++ {
			if mid := new(big.Int).Add(lo, hi); !lowerTo(mid.Rsh(mid, 1)) {
				lo = mid
			}
		}
	}
}
