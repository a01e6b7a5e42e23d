package bossroom

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
)

const (
	maxSide     = 200_000
	maxPatterns = 26
)

// solve follows the winning columns lo+1 to hi down from the top row. A room
// wins if the first U at or after it lies under a winner, so each end moves
// left to the last U at or before it. The ends never move right, which makes
// all the searches together O(M).
func solve(in io.Reader, out io.Writer) error {
	patterns, rows, m, err := read(in)
	if err != nil {
		return err
	}
	top := len(rows) - 1
	lo, hi := patterns[rows[top]-'A'].lastU(m-1), m // the boss's own mark does not matter
	total := int64(hi - lo)
	for i := top - 1; i >= 0 && lo < hi; i-- {
		row := patterns[rows[i]-'A']
		lo, hi = row.lastU(lo), row.lastU(hi)
		total += int64(hi - lo)
	}
	_, err = fmt.Fprintln(out, total)
	return err
}

// upBits is a pattern with a bit set for each U. Most of the time on a large
// input goes to touching fresh memory, and this needs an eighth of it.
type upBits []byte

func pack(marks []byte) upBits {
	// U is odd and R is even. The product gathers eight low bits in its top byte.
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	packed := make(upBits, len(marks)/8+1)
	i := 0
	for ; len(marks) >= 8; i, marks = i+1, marks[8:] {
		packed[i] = byte(binary.LittleEndian.Uint64(marks) & lowBits * gather >> 56)
	}
	for bit, mark := range marks {
		packed[i] |= mark & 1 << bit
	}
	return packed
}

// lastU is the last U at or before a column, counted from 1, or 0 for none.
func (u upBits) lastU(col int) int {
	i := col / 8
	b := u[i] & (1<<(col%8) - 1)
	for b == 0 && i > 0 {
		i--
		b = u[i]
	}
	return i*8 + bits.Len8(b)
}

// read accepts any spacing, but no other deviation from the format.
func read(in io.Reader) (patterns []upBits, rows []byte, m int, err error) {
	r := bufio.NewReader(in)
	var n, k int
	if _, err := fmt.Fscan(r, &n, &m, &k); err != nil {
		return nil, nil, 0, fmt.Errorf("reading N M K: %w", err)
	}
	if min(n, m, k) < 1 || max(n, m) > maxSide || k > maxPatterns {
		return nil, nil, 0, fmt.Errorf("the sizes N M K are out of range: %d %d %d", n, m, k)
	}
	buffer := make([]byte, max(n, m))
	for p := range k {
		marks := buffer[:m]
		if err := readWord(r, marks); err != nil {
			return nil, nil, 0, fmt.Errorf("reading pattern %c: %w", 'A'+p, err)
		}
		if bytes.Count(marks, []byte("R"))+bytes.Count(marks, []byte("U")) != m {
			return nil, nil, 0, fmt.Errorf("pattern %c must be %d marks, each R or U", 'A'+p, m)
		}
		patterns = append(patterns, pack(marks))
	}
	rows = buffer[:n]
	if err := readWord(r, rows); err != nil {
		return nil, nil, 0, fmt.Errorf("reading the pattern letters: %w", err)
	}
	for _, letter := range rows {
		if int(letter-'A') >= k {
			return nil, nil, 0, fmt.Errorf("the last line must be %d letters from A to %c, found %q", n, 'A'+k-1, letter)
		}
	}
	return patterns, rows, m, nil
}

// readWord skips whitespace and fills word. Whitespace or the end must follow.
func readWord(r *bufio.Reader, word []byte) (err error) {
	for word[0] = ' '; word[0] <= ' '; {
		if word[0], err = r.ReadByte(); err != nil {
			return err
		}
	}
	if _, err := io.ReadFull(r, word[1:]); err != nil {
		return err
	}
	if next, _ := r.Peek(1); len(next) > 0 && next[0] > ' ' {
		return fmt.Errorf("expected a word of length %d", len(word))
	}
	return nil
}
