package shrink

import "strings"

// maxMergedLetters is the largest alphabet whose letters each get a try at being replaced.
const maxMergedLetters = 8

// simplifyWords makes words use fewer distinct characters, and earlier ones.
func (s *search) simplifyWords() {
	if s.stopped() {
		return
	}
	g := s.parseBest().valueGrid()
	words := filter(g.cells, func(c cell) bool { return c.chars || !isNumber(g.token(c)) })
	if len(words) == 0 {
		return
	}
	s.tryEdits(g, words, compactLetters(g.alphabet(words)))
	// Words that must match each other can only lose characters together.
	long := filter(words, func(c cell) bool { return len(g.token(c)) > 1 })
	for again := len(long) > 1 && len(s.best) <= tinyInput; again; {
		again = s.tryEdits(g, long, func(_ int, old string) string { return old[min(1, len(old)-1):] },
			func(_ int, old string) string { return old[:max(1, len(old)-1)] })
	}
	for _, cells := range groupBy(words, byField) {
		s.tryEdits(g, cells, compactLetters(g.alphabet(cells)))
		letters := g.alphabet(cells)
		for i := len(letters) - 1; i > 0 && len(letters) <= maxMergedLetters; i-- {
			s.tryEdits(g, cells, func(_ int, old string) string { return strings.ReplaceAll(old, letters[i:i+1], letters[:1]) })
		}
		if len(s.best) <= tinyInput {
			for _, c := range cells {
				s.simplifyWord(g, c, letters[:1])
			}
		}
	}
}

// simplifyWord tries the other keywords for a keyword, and otherwise letter at each position.
func (s *search) simplifyWord(g *valueGrid, c cell, letter string) {
	if st := g.Stats[c.field]; st != nil && !c.chars && st.Keywords() {
		for _, keyword := range st.Samples {
			s.tryEdits(g, []cell{c}, setTo(keyword))
		}
		return
	}
	for i := range len(g.token(c)) {
		s.tryEdits(g, []cell{c}, func(_ int, old string) string { return old[:i] + letter + old[i+1:] })
	}
}

// alphabet returns the bytes that the cells use, sorted.
func (g *valueGrid) alphabet(cells []cell) string {
	var used [256]bool
	for _, c := range cells {
		for _, ch := range []byte(g.token(c)) {
			used[ch] = true
		}
	}
	var out []byte
	for ch, ok := range used {
		if ok {
			out = append(out, byte(ch))
		}
	}
	return string(out)
}

// compactLetters maps the letters of an alphabet to a, b, c... and A, B, C..., in order.
func compactLetters(alphabet string) edit {
	var to [256]byte
	lower, upper := byte('a'), byte('A')
	for _, ch := range []byte(alphabet) {
		switch to[ch] = ch; {
		case ch >= 'a' && ch <= 'z':
			to[ch], lower = lower, lower+1
		case ch >= 'A' && ch <= 'Z':
			to[ch], upper = upper, upper+1
		}
	}
	return func(_ int, old string) string {
		out := []byte(old)
		for i, ch := range out {
			out[i] = to[ch]
		}
		return string(out)
	}
}
