package shrink

import (
	"slices"
	"strings"
)

// simplifyWords brings words down to few and early characters.
func (s *search) simplifyWords() {
	if s.over() {
		return
	}
	sh := s.model().sheet()
	words := sh.where(func(c cell, token string) bool { return c.word || !isNumber(token) })
	if len(words) == 0 {
		return
	}
	s.alter(sh, words, translation(sh.alphabet(words)))
	// Words that must match each other can only lose characters together.
	long := slices.DeleteFunc(slices.Clone(words), func(c cell) bool { return len(sh.at(c)) < 2 })
	for again := len(long) > 1 && len(s.best) <= tiny; again; {
		again = s.alter(sh, long, func(_ int, old string) string { return old[min(1, len(old)-1):] },
			func(_ int, old string) string { return old[:max(1, len(old)-1)] })
	}
	for _, cells := range groups(words, byField) {
		letters := sh.alphabet(cells)
		s.alter(sh, cells, translation(letters))
		letters = sh.alphabet(cells)
		for i := len(letters) - 1; i > 0 && len(letters) <= 8; i-- {
			s.alter(sh, cells, func(_ int, old string) string { return strings.ReplaceAll(old, letters[i:i+1], letters[:1]) })
		}
		if len(s.best) > tiny {
			continue
		}
		for _, c := range cells {
			s.simplifyWord(sh, c, letters)
		}
	}
}

func (s *search) simplifyWord(sh *sheet, c cell, letters string) {
	one := []cell{c}
	if v := sh.seen[c.field]; v != nil && !c.word && len(v.samples) < maxSamples && v.n > 2*len(v.samples) {
		for _, keyword := range v.samples {
			s.alter(sh, one, constant(keyword))
		}
		return
	}
	for i := range len(sh.at(c)) {
		s.alter(sh, one, func(_ int, old string) string { return old[:i] + letters[:1] + old[i+1:] })
	}
}

// alphabet returns the bytes that the cells use, in order.
func (sh *sheet) alphabet(cells []cell) string {
	var used [256]bool
	for _, c := range cells {
		for _, ch := range []byte(sh.at(c)) {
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

// translation moves the letters in use to the start of the alphabet.
func translation(letters string) change {
	var to [256]byte
	lower, upper := byte('a'), byte('A')
	for _, ch := range []byte(letters) {
		switch to[ch] = ch; {
		case ch >= 'a' && ch <= 'z':
			to[ch], lower = lower, lower+1
		case ch >= 'A' && ch <= 'Z':
			to[ch], upper = upper, upper+1
		}
	}
	return func(_ int, old string) string {
		out := slices.Clone([]byte(old))
		for i, ch := range out {
			out[i] = to[ch]
		}
		return string(out)
	}
}
