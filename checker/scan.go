package checker

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A class is a set of byte values.
type class uint8

const (
	word    class = 1 << iota // part of a token
	blank                     // whitespace within a line
	newline                   // the line feed
	space   = blank | newline
)

// spaceClass is indexed by byte. Word bytes are 0, so that a literal can define it.
var spaceClass = [256]class{' ': blank, '\t': blank, '\v': blank, '\f': blank, '\r': blank, '\n': newline}

func isSpace(b byte) bool { return spaceClass[b] != 0 }

// isWord reports whether c, a byte or eof, is part of a token.
func isWord(c int) bool { return c != eof && !isSpace(byte(c)) }

// span returns the index of the first byte from b[i] on that is not of class c.
func span(b []byte, i int, c class) int {
	if c == word {
		for i < len(b) && !isSpace(b[i]) {
			i++
		}
		return i
	}
	for i < len(b) && spaceClass[b[i]]&c != 0 {
		i++
	}
	return i
}

// sameLetter reports whether x and y are the two cases of one ASCII letter.
func sameLetter(x, y byte) bool { return x^y == 0x20 && (x|0x20)-'a' < 26 }

func load(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }

// commonPrefix returns how many leading bytes a and b share.
func commonPrefix(a, b []byte, ignoreCase bool) int {
	// Near differences are found a word at a time, far ones with vector code.
	const near, block = 64, 1024
	n, i := min(len(a), len(b)), 0
	for i+8 <= n {
		if x := load(a, i) ^ load(b, i); x != 0 {
			i += bits.TrailingZeros64(x) / 8
			if !ignoreCase || !sameLetter(a[i], b[i]) {
				return i
			}
			i++
			continue
		}
		if i += 8; i%block < near || i%block >= near+8 {
			continue
		}
		for i+block <= n && bytes.Equal(a[i:i+block], b[i:i+block]) {
			i += block
		}
	}
	for i < n && (a[i] == b[i] || ignoreCase && sameLetter(a[i], b[i])) {
		i++
	}
	return i
}
