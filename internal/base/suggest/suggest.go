// Package suggest finds the word that a mistyped one was meant to be.
package suggest

import (
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Nearest returns the known word that word was most likely meant to be, or "" if
// none is near. A word is near one that is a few typos away, or of which it is
// a prefix or a suffix. Letter case and width, hyphens, underscores and spaces
// are ignored. The first of equally near words wins.
func Nearest(word string, known []string) string {
	best, bestCost := "", math.MaxInt
	w := normalize(word)
	for _, k := range known {
		if k == word {
			return k
		}
		if c, near := cost(w, normalize(k)); near && c < bestCost {
			best, bestCost = k, c
		}
	}
	return best
}

func normalize(s string) []rune {
	return []rune(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(norm.NFKC.String(s))))
}

// cost ranks a prefix after one typo and before two, and a suffix after both.
func cost(a, b []rune) (c int, near bool) {
	const typo = 100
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
		if d := editDistance(a, b); d <= allowed && d*2 <= len(a)+1 {
			c = d * typo
		}
	}
	switch {
	case len(a) >= 2 && string(b[:len(a)]) == string(a) && (len(a) >= 3 || extra <= 4):
		c = min(c, typo+min(extra, typo-1))
	case len(a) >= 4 && string(b[extra:]) == string(a):
		c = min(c, 2*typo+min(extra, typo-1))
	}
	return c, c != math.MaxInt
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b []rune) int {
	prev2, prev, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		prev2, prev, row = prev, row, prev2
		row[0] = i + 1
		for j := range b {
			change := 1
			if a[i] == b[j] {
				change = 0
			}
			row[j+1] = min(prev[j+1]+1, row[j]+1, prev[j]+change)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], prev2[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
