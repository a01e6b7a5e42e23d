package spec

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// An Int is a signed number of 128 bits: enough for any signed or unsigned 64-bit value,
// and for sums and products of them. Ints compare with ==.
type Int struct {
	hi int64
	lo uint64
}

// IntOf returns n as an Int.
func IntOf(n int64) Int { return Int{n >> 63, uint64(n)} }

// Int64 returns a, and whether it fits. If not, it returns the nearest that does.
func (a Int) Int64() (int64, bool) {
	switch {
	case a.hi == int64(a.lo)>>63:
		return int64(a.lo), true
	case a.hi < 0:
		return math.MinInt64, false
	}
	return math.MaxInt64, false
}

// Plus returns the value that is n above a.
func (a Int) Plus(n uint64) Int {
	lo, carry := bits.Add64(a.lo, n, 0)
	return Int{a.hi + int64(carry), lo}
}

// Above returns a-low, for two values of one range with low <= a.
func (a Int) Above(low Int) uint64 { return a.lo - low.lo }

// Less reports whether a < b.
func (a Int) Less(b Int) bool { return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo }

// Cmp returns -1, 0 or 1 as a is below, at or above b.
func (a Int) Cmp(b Int) int {
	if a.hi != b.hi {
		return cmp.Compare(a.hi, b.hi)
	}
	return cmp.Compare(a.lo, b.lo)
}

// Add returns a+b, and whether it fits.
func (a Int) Add(b Int) (Int, bool) {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi := a.hi + b.hi + int64(carry)
	return Int{hi, lo}, (a.hi^hi)&(b.hi^hi) >= 0
}

// Sub returns a-b, and whether it fits.
func (a Int) Sub(b Int) (Int, bool) {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	hi := a.hi - b.hi - int64(borrow)
	return Int{hi, lo}, (a.hi^b.hi)&(a.hi^hi) >= 0
}

// Mul returns a*b, and whether it fits.
func (a Int) Mul(b Int) (Int, bool) {
	x, y := a.abs(), b.abs()
	if y.hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.lo, y.lo)
	over, cross := bits.Mul64(uint64(x.hi), y.lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product := Int{int64(hi), lo}
	fits := y.hi == 0 && over == 0 && carry == 0 && product.hi >= 0
	if a.hi^b.hi < 0 {
		product = product.neg()
	}
	return product, fits
}

// QuoRem returns a/b, rounded towards zero, and the remainder. b is not zero.
func (a Int) QuoRem(b Int) (quo, rem Int) {
	x, y := a.abs(), b.abs()
	if y.hi == 0 {
		quo.hi = int64(uint64(x.hi) / y.lo)
		quo.lo, rem.lo = bits.Div64(uint64(x.hi)%y.lo, x.lo, y.lo)
	} else {
		quo.lo = new(big.Int).Quo(x.magnitude(), y.magnitude()).Uint64()
		whole, _ := quo.Mul(y)
		rem, _ = x.Sub(whole)
	}
	if a.hi^b.hi < 0 {
		quo = quo.neg()
	}
	if a.hi < 0 {
		rem = rem.neg()
	}
	return quo, rem
}

// pow returns a^n, and whether it fits.
func (a Int) pow(n Int) (result Int, fits bool) {
	result = IntOf(1)
	for {
		if n.lo&1 == 1 {
			if result, fits = result.Mul(a); !fits {
				return result, false
			}
		}
		if n = (Int{n.hi >> 1, n.lo>>1 | uint64(n.hi)<<63}); n == (Int{}) {
			return result, true
		}
		if a, fits = a.Mul(a); !fits {
			return result, false
		}
	}
}

// shift returns a*10^places, and whether it fits.
func (a Int) shift(places int) (Int, bool) {
	fits := true
	for ; places > 0 && fits; places-- {
		a, fits = a.Mul(IntOf(10))
	}
	return a, fits
}

func (a Int) neg() Int {
	negated, _ := Int{}.Sub(a)
	return negated
}

func (a Int) abs() Int {
	if a.hi < 0 {
		return a.neg()
	}
	return a
}

// magnitude reads a as unsigned.
func (a Int) magnitude() *big.Int {
	n := new(big.Int).SetUint64(uint64(a.hi))
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(a.lo))
}

// Append appends a/10^decimals, with all of its decimals, as an input spells it.
func (a Int) Append(b []byte, decimals int) []byte {
	if a.hi < 0 {
		b, a = append(b, '-'), a.neg()
	}
	start := len(b)
	if a.hi == 0 {
		b = strconv.AppendUint(b, a.lo, 10)
	} else {
		b = a.magnitude().Append(b, 10)
	}
	if decimals == 0 {
		return b
	}
	digits := strings.Repeat("0", max(0, decimals+1-(len(b)-start))) + string(b[start:])
	point := len(digits) - decimals
	return append(append(append(b[:start], digits[:point]...), '.'), digits[point:]...)
}

func (a Int) String() string { return a.format(0) }

func (a Int) format(decimals int) string { return string(a.Append(nil, decimals)) }

// parseDigits reads decimal digits, skipping a point, and reports whether they fit.
func parseDigits(digits string) (n Int, fits bool) {
	for _, c := range []byte(digits) {
		if c == '.' {
			continue
		}
		if n, fits = n.Mul(IntOf(10)); !fits {
			return n, false
		}
		if n, fits = n.Add(IntOf(int64(c - '0'))); !fits {
			return n, false
		}
	}
	return n, true
}
