// Package suggest finds the word that a mistyped one was meant to be.
package suggest

import (
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Nearest returns the known word that word most likely stands for, or "" if
// none is near. Letter case and width, hyphens and underscores do not count,
// two swapped letters are one slip, and a word is near one that it begins or
// ends. Of equally near words the first wins.
func Nearest(word string, known []string) string {
	best, least := "", math.MaxInt
	w := fold(word)
	for _, k := range known {
		if k == word {
			return k
		}
		if c, near := cost(w, fold(k)); near && c < least {
			best, least = k, c
		}
	}
	return best
}

func fold(s string) []rune {
	return []rune(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(norm.NFKC.String(s))))
}

// cost ranks a prefix after one slip and before two, and a suffix after both.
func cost(a, b []rune) (c int, near bool) {
	const slip = 100
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 0 {
		return 0, false
	}
	extra := len(b) - len(a)
	allowed := min((len(b)+1)/3, 3)
	if len(a) == 1 && len(b) == 2 && a[0] != b[0] {
		allowed = 0
	}
	c = math.MaxInt
	if extra <= allowed {
		if d := distance(a, b); d <= allowed && d*2 <= len(a)+1 {
			c = d * slip
		}
	}
	switch {
	case len(a) >= 2 && string(b[:len(a)]) == string(a) && (len(a) >= 3 || extra <= 4):
		c = min(c, slip+min(extra, slip-1))
	case len(a) >= 4 && string(b[extra:]) == string(a):
		c = min(c, 2*slip+min(extra, slip-1))
	}
	return c, c != math.MaxInt
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := 1
			if a[i] == b[j] {
				change = 0
			}
			row[j+1] = min(old[j+1]+1, row[j]+1, old[j]+change)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
