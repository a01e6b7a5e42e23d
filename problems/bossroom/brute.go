package bossroom

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// brute decides every room from the room it leads to, in O(NM). It uses
// no intervals and shares no code with solve.
func brute(in io.Reader, out io.Writer) error {
	r := bufio.NewReader(in)
	var n, m, k int
	if _, err := fmt.Fscan(r, &n, &m, &k); err != nil {
		return fmt.Errorf("reading N M K: %w", err)
	}
	patterns := map[byte]string{}
	for i := range k {
		var marks string
		if _, err := fmt.Fscan(r, &marks); err != nil {
			return fmt.Errorf("reading a pattern: %w", err)
		}
		patterns[byte('A'+i)] = marks
	}
	var letters string
	if _, err := fmt.Fscan(r, &letters); err != nil {
		return fmt.Errorf("reading the pattern letters: %w", err)
	}
	if len(letters) != n || m < 1 || len(patterns['A']) != m {
		return errors.New("the dungeon is not N by M")
	}

	// A column holds the result of the row above until it is overwritten. Column m
	// is outside the dungeon.
	wins := make([]bool, m+1)
	var count int64
	for row := n - 1; row >= 0; row-- {
		marks := patterns[letters[row]]
		if len(marks) != m {
			return fmt.Errorf("there is no pattern %q of M marks", letters[row])
		}
		for col := m - 1; col >= 0; col-- {
			switch {
			case row == n-1 && col == m-1:
				wins[col] = true
			case marks[col] == 'R':
				wins[col] = wins[col+1]
			}
			if wins[col] {
				count++
			}
		}
	}
	_, err := fmt.Fprintln(out, count)
	return err
}
