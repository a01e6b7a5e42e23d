package bossroom

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/program/kit"
)

// spelled makes a dungeon from run-length encoded lines (see expand): K patterns,
// then the letters, bottom row first.
func (d *dungeon) spelled(r *kit.Rand, lines []string) error {
	k := len(d.patterns)
	if len(lines) != k+1 {
		return fmt.Errorf("expected %d patterns and the letters, found %d arguments", k, len(lines))
	}
	for p := range d.patterns {
		pattern, err := expand(lines[p], d.m, "RU?")
		if err != nil {
			return err
		}
		if bytes.IndexByte(pattern, '?') >= 0 {
			for col, mark := range d.randomPattern(r, 0) {
				if pattern[col] == '?' {
					pattern[col] = mark
				}
			}
		}
		d.patterns[p] = pattern
	}
	letters, err := expand(lines[k], d.n, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:k])
	for _, letter := range slices.Backward(letters) {
		d.rows = append(d.rows, letter-'A')
	}
	return err
}

// expand decodes a line of n characters. In "U RU*3 R*", RU is repeated three
// times and R fills the rest; exactly one piece must be such a filler. In a
// pattern, ? is a random mark.
func expand(line string, n int, alphabet string) ([]byte, error) {
	var text []byte
	filler, gap := "", 0
	for piece := range strings.FieldsSeq(line) {
		unit, count, repeated := strings.Cut(piece, "*")
		if unit == "" || strings.Trim(unit, alphabet) != "" {
			return nil, fmt.Errorf("%q must be made of %s", piece, alphabet)
		}
		if repeated && count == "" && filler == "" {
			filler, gap = unit, len(text)
			continue
		}
		if !repeated {
			count = "1"
		}
		times, err := strconv.Atoi(count)
		if err != nil || times < 0 || times > (n-len(text))/len(unit) {
			return nil, fmt.Errorf("%q needs a count that fits a line of %d", piece, n)
		}
		text = append(text, strings.Repeat(unit, times)...)
	}
	if filler == "" {
		return nil, fmt.Errorf("%q needs a piece that fills the line, such as %c*", line, alphabet[0])
	}
	left := n - len(text)
	return slices.Insert(text, gap, bytes.Repeat([]byte(filler), left/len(filler)+1)[:left]...), nil
}
