package shrink

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// maxCells is how many values are worked on one by one.
const maxCells = 150

// A floor is a small value that a field may not allow.
type floor struct {
	field field
	token string
}

func arithmetic(f func(v int) int) change {
	return func(_ int, old string) string {
		v, _ := integer(old)
		return strconv.Itoa(f(v))
	}
}

// lowerTogether lowers all numbers, then those of each field, in ways that keep
// their order, differences or ratios.
func (s *search) lowerTogether() {
	if s.over() {
		return
	}
	sh := s.model().sheet()
	all := sh.integers()
	sets := append([][]cell{all}, groups(all, func(c cell) int { return c.field.rule })...)
	for _, cells := range append(sets, groups(all, byField)...) {
		for again := len(cells) > 1; again && !s.over(); {
			again = s.alter(sh, cells, sh.bulkChanges(cells)...)
		}
	}
	for _, cells := range groups(all, byField) {
		if len(cells) > 8 {
			s.flatten(sh, cells)
		}
	}
}

func (sh *sheet) bulkChanges(cells []cell) []change {
	sorted := make([]int, len(cells))
	for i, c := range cells {
		sorted[i] = sh.value(c)
	}
	slices.Sort(sorted)
	sorted = slices.Compact(sorted)
	lo, hi := sorted[0], sorted[len(sorted)-1]
	zero, hasZero := slices.BinarySearch(sorted, 0)
	rank := func(v int) int { at, _ := slices.BinarySearch(sorted, v); return at }
	out := []change{constant("1"), arithmetic(func(v int) int {
		if v > 0 && !hasZero {
			return rank(v) - zero + 1
		}
		return rank(v) - zero
	})}
	if lo > -10 && hi < 10 && lo >= 0 {
		return out
	}
	out = append(out, constant("0"), arithmetic(func(v int) int { return rank(v) + 1 }), arithmetic(func(v int) int { return v - lo + 1 }))
	for _, by := range []int{max(hi, -lo)/9 + 1, 1000, 10, 2} {
		if by <= max(hi, -lo) {
			out = append(out, arithmetic(func(v int) int {
				if v > 0 {
					return max(v/by, 1)
				}
				return v / by
			}))
		}
	}
	return out
}

// flatten sets runs of a field to its plainest value.
func (s *search) flatten(sh *sheet, cells []cell) {
	plain := "1"
	if v := sh.seen[cells[0].field]; v != nil && v.lo <= 0 {
		plain = "0"
	}
	todo := slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return !smaller(plain, sh.at(c)) })
	for step, misses := len(todo), 0; step > 1 && misses < maxMisses; step /= 2 {
		for run := range slices.Chunk(todo, step) {
			if misses < maxMisses && !s.over() && !s.alter(sh, run, constant(plain)) {
				misses++
			}
		}
		todo = slices.DeleteFunc(todo, func(c cell) bool { return sh.at(c) == plain })
	}
}

// lowerEach lowers equal numbers together, then each alone.
func (s *search) lowerEach() {
	if s.over() {
		return
	}
	sh := s.model().sheet()
	cells := sh.where(func(c cell, token string) bool { return !c.word && token != "0" && isNumber(token) })
	if len(cells) > maxCells {
		return
	}
	for _, equal := range groups(cells, sh.at) {
		if len(equal) > 1 && len(sh.at(equal[0])) > 1 {
			s.lower(sh, equal)
		}
	}
	for _, c := range cells {
		s.lower(sh, []cell{c})
	}
}

func isNumber(token string) bool {
	whole, part, _ := strings.Cut(strings.TrimPrefix(token, "-"), ".")
	return whole != "" && len(token) < 60 && strings.Trim(whole+part, "0123456789") == ""
}

// lower gives equal cells a shorter value, or a plainer one.
func (s *search) lower(sh *sheet, cells []cell) {
	for again := true; again && !s.over(); {
		token := sh.at(cells[0])
		options := slices.DeleteFunc(shorterNumbers(token), func(o string) bool { return !smaller(o, token) })
		i, _ := s.first(series{
			n:     len(options),
			build: func(i int) string { return sh.join(sh.changed(cells, constant(options[i]))) },
			skip:  func(i int) bool { return s.floors[floor{cells[0].field, options[i]}] >= 3 },
			note: func(i int, o Outcome, _ bool) {
				if key := (floor{cells[0].field, options[i]}); o == Invalid {
					s.floors[key]++
				} else {
					s.floors[key] -= 8
				}
			},
		})
		if again = i >= 0; again {
			sh.rows = sh.changed(cells, constant(options[i]))
		}
	}
}

// shorterNumbers aims at fewer digits. Nines come closest to a threshold from
// below, and leading or trailing digits keep size or remainder.
func shorterNumbers(token string) []string {
	out := []string{"0", "1"}
	digits, negative := strings.CutPrefix(token, "-")
	sign := token[:len(token)-len(digits)]
	if whole, part, decimal := strings.Cut(digits, "."); decimal {
		zeros := "." + strings.Repeat("0", len(part))
		out = append(out, sign+whole, "0"+zeros, "1"+zeros, digits, sign+whole+"."+part[:min(1, len(part))],
			sign+whole[:(len(whole)+1)/2]+"."+part, sign+whole+zeros)
		if len(part) > 1 {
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

// lowerPairs changes two numbers so that their difference, sum or ratio stays.
func (s *search) lowerPairs() {
	sh := s.model().sheet()
	cells := slices.DeleteFunc(sh.integers(), func(c cell) bool { return sh.value(c) == 0 })
	long := slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return len(sh.at(c)) == 1 })
	if len(long) > 8 {
		return
	}
	for i, c := range long {
		for _, d := range long[i+1:] {
			for again := true; again; {
				a, b := sh.value(c), sh.value(d)
				least, before := min(a, b), len(s.best)
				// Where the sum is too large for one number, each may be as long as it is now.
				ninesA, _ := integer(strings.Repeat("9", len(sh.at(c))))
				ninesB, _ := integer(strings.Repeat("9", len(sh.at(d))))
				var changes []change
				for _, p := range [][2]int{
					{a - least + 1, b - least + 1}, {1, a + b - 1}, {a + b - 1, 1}, {a / 10, b / 10}, {a / 2, b / 2},
					{ninesA, max(a+b-ninesA, 1)}, {max(a+b-ninesB, 1), ninesB}, {ninesA, 9}, {9, ninesB},
				} {
					changes = append(changes, func(i int, _ string) string { return strconv.Itoa(p[i]) })
				}
				again = s.alter(sh, []cell{c, d}, changes...) && len(s.best) < before
			}
		}
	}
}

// polish finds the exact threshold of the few long numbers that are left, as
// 2147483648 says more than 3178905112.
func (s *search) polish() {
	if s.over() || len(s.best) > tiny {
		return
	}
	sh := s.model().sheet()
	long := sh.where(func(c cell, token string) bool { return !c.word && len(token) > 1 && isNumber(token) })
	if len(long) > 4 {
		return
	}
	one := big.NewInt(1)
	for _, c := range long {
		digits, negative := strings.CutPrefix(sh.at(c), "-")
		hi, ok := new(big.Int).SetString(digits, 10)
		if !ok {
			continue
		}
		fails := func(v *big.Int) bool {
			token := v.String()
			if negative {
				token = "-" + token
			}
			ok := v.Sign() > 0 && v.Cmp(hi) < 0 && s.alter(sh, []cell{c}, constant(token))
			if ok {
				hi = v
			}
			return ok
		}
		fails(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(digits)-1)), nil))
		fails(new(big.Int).Lsh(one, uint(max(hi.BitLen()-1, 0))))
		if !fails(new(big.Int).Sub(hi, one)) {
			continue
		}
		for lo, steps := new(big.Int), 0; steps < 64 && new(big.Int).Sub(hi, lo).Cmp(one) > 0; steps++ {
			mid := new(big.Int).Add(lo, hi)
			if !fails(mid.Rsh(mid, 1)) {
				lo = mid
			}
		}
	}
}
