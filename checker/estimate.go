package checker

import (
	"math"
	"math/bits"
)

const (
	// These bounds keep an estimate far from overflow and underflow, and to
	// fewer than 32 roundings of at most 2⁻⁵³ each.
	maxEstimateDigits = 64
	maxEstimateScale  = 200
	// estimateError bounds an estimate's relative error, with room to spare.
	estimateError = 0x1p-47
)

// pow10 holds the powers of ten that a float64 represents exactly.
var pow10 = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// estimate quickly parses a number of ordinary size, followed by whitespace, at the
// start of b, and returns its value and length. The length is 0 for anything else. If
// exact, v is the nearest float64; if not, it is within estimateError.
func estimate(b []byte) (v float64, length int, exact bool) {
	if len(b) == 0 {
		return 0, 0, false
	}
	start := 0
	if b[0] == '-' || b[0] == '+' {
		start = 1
	}
	v, i := appendDigits(0, b, start)
	count, scale := i-start, 0
	if i < len(b) && b[i] == '.' {
		start = i + 1
		v, i = appendDigits(v, b, start)
		count, scale = count+i-start, start-i
	}
	if i+1 < len(b) && b[i]|0x20 == 'e' {
		sign := b[i+1]
		if start = i + 1; sign == '-' || sign == '+' {
			start++
		}
		var e float64
		if e, i = appendDigits(0, b, start); i == start || e > maxEstimateScale {
			return 0, 0, false
		}
		if sign == '-' {
			e = -e
		}
		scale += int(e)
	}
	if count == 0 || count > maxEstimateDigits || i == len(b) || !isSpace(b[i]) {
		return 0, 0, false
	}
	// One operation on two exact operands is correctly rounded.
	exact = v < 1<<53
	switch {
	case scale <= 0 && -scale < len(pow10):
		v /= pow10[-scale]
	case scale > 0 && scale < len(pow10):
		v *= pow10[scale]
	default:
		v, exact = v*math.Pow10(scale), false
	}
	if b[0] == '-' {
		v = -v
	}
	return v, i, exact
}

// appendDigits extends v with the digits from b[i] on, eight at a time, and
// returns the index after them. It leaves unread what is within 8 bytes of the
// end of b.
func appendDigits(v float64, b []byte, i int) (float64, int) {
	const ones = 0x0101010101010101
	for i+8 <= len(b) {
		w := load(b, i) ^ '0'*ones
		// A byte above 9 has its top bit set already, or gains it from 0x76.
		n := bits.TrailingZeros64((w|(w+0x76*ones))&(0x80*ones)) / 8
		w <<= uint(64 - 8*n)
		w = (w*10 + w>>8) & 0x00FF00FF00FF00FF
		w = (w*100 + w>>16) & 0x0000FFFF0000FFFF
		v = v*pow10[n] + float64(uint32(w*10000+w>>32))
		if i += n; n < 8 {
			break
		}
	}
	return v, i
}
