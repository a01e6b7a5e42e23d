package checker

import (
	"math"
	"strconv"
)

const (
	// maxDigits exceeds the 768 significant digits that can decide how a
	// decimal rounds to a float64. Of the rest, only "all zero or not" matters.
	maxDigits = 780
	// maxExponent caps the exponent. It exceeds the length of any stream, so no number of
	// digits can bring a capped exponent back into range.
	maxExponent = 1 << 58
)

type numberState uint8

const (
	atStart numberState = iota
	inWhole
	inFraction
	afterE
	afterExponentSign
	inExponent
	notNumber
)

// A number parses a token of any length, in pieces, as 0.DIGITS × 10^(point ± exponent).
type number struct {
	numberHead
	digits [maxDigits]byte
}

// numberHead is the part of a number that needs clearing between tokens.
type numberHead struct {
	state                      numberState
	negative, negativeExponent bool
	sawDigit                   bool
	dropped                    bool // a digit other than 0 came after maxDigits
	count                      int
	point, exponent            int64
}

func (n *number) reset() { n.numberHead = numberHead{} }

func (n *number) write(piece []byte) {
	for _, c := range piece {
		digit, sign := c-'0' < 10, c == '+' || c == '-'
		switch s := n.state; {
		case s == notNumber:
			return
		case digit && s <= inFraction:
			n.digit(c)
		case digit:
			n.state = inExponent
			n.exponent = min(n.exponent*10+int64(c-'0'), maxExponent)
		case sign && s == atStart:
			n.state, n.negative = inWhole, c == '-'
		case sign && s == afterE:
			n.state, n.negativeExponent = afterExponentSign, c == '-'
		case c == '.' && s <= inWhole:
			n.state = inFraction
		case c|0x20 == 'e' && s <= inFraction && n.sawDigit:
			n.state = afterE
		default:
			n.state = notNumber
		}
	}
}

func (n *number) digit(c byte) {
	n.state, n.sawDigit = max(n.state, inWhole), true
	if c == '0' && n.count == 0 {
		if n.state == inFraction {
			n.point--
		}
		return
	}
	if n.state == inWhole {
		n.point++
	}
	if n.count < maxDigits {
		n.digits[n.count] = c
		n.count++
	} else if c != '0' {
		n.dropped = true
	}
}

// finish reads the rest of the token from s and returns the nearest float64.
// It returns false for text, and false with an infinity on overflow.
func (n *number) finish(s *stream) (float64, bool) {
	for n.state != notNumber && isWord(s.peek()) {
		end := span(s.buf, s.pos, word)
		n.write(s.buf[s.pos:end])
		s.pos = end
	}
	if !n.sawDigit || n.state > inFraction && n.state != inExponent {
		return 0, false
	}
	exponent := n.point + n.exponent
	if n.negativeExponent {
		exponent = n.point - n.exponent
	}
	text := append(append(make([]byte, 0, 64), "0."...), n.digits[:n.count]...)
	if n.dropped {
		text = append(text, '1')
	}
	text = strconv.AppendInt(append(text, 'e'), min(max(exponent, -999), 999), 10)
	v, err := strconv.ParseFloat(string(text), 64)
	if n.negative {
		v = math.Copysign(v, -1)
	}
	return v, err == nil
}
