package shrink

import (
	"github.com/judge/judge/internal/spec/choices"
)

const (
	// A cut of choices takes several times as long as one of text, so an input over
	// quickToReplay is first cut as text. maxReplayed bounds their memory.
	quickToReplay, maxReplayed = 256 << 10, 4 << 20

	maxLists = 48 // only the first are cut; cutting those removes most others
)

// choices returns those of the best input, or nil.
func (s *search) choices() *choices.Choices {
	if s.bestChoices == nil && s.spec != nil && len(s.best) <= maxReplayed {
		s.bestChoices, _ = choices.Recover(s.ctx, s.spec, []byte(s.best)) // a stored test may be invalid as it stands
	}
	return s.bestChoices
}

// list returns list i of the best input. Past the last, its Len is 0.
func (s *search) list(i int) choices.List {
	if c := s.choices(); c != nil {
		return c.List(i)
	}
	return choices.List{}
}

// cutLists cuts the lists of the spec. Coarse cuts of all come before fine cuts of any.
func (s *search) cutLists() {
	for _, coarse := range []bool{true, false} {
		for again := true; again; {
			before := len(s.best)
			for i := 0; i < maxLists && s.list(i).Len > 0 && !s.stopped(); i++ {
				s.cutSpecList(i, coarse)
			}
			again = len(s.best) < before-before/8
		}
	}
}

// cutSpecList cuts the elements of list i: first all that no index refers to, then spans.
func (s *search) cutSpecList(i int, coarse bool) {
	// cutFirst keeps the elements of the first of n lists that it can, and returns its number.
	cutFirst := func(n int, kept func(j int) []int) int {
		l, modes := s.list(i), int(choices.Modes)
		if l.Len == 0 {
			return -1
		}
		j := s.firstFailing(candidates{n: n * modes, build: func(j int) string { return string(l.Cut(kept(j/modes), choices.Mode(j%modes))) }})
		return (j+modes)/modes - 1
	}
	length := func() int { return s.list(i).Len }
	if indexed := s.list(i).Indexed(); len(indexed) < length() && (len(indexed) > 0 || length() == 1) {
		cutFirst(1, func(int) []int { return indexed })
	}
	if length() > len(s.best) { // it only bounds values, which the passes for numbers lower
		return
	}
	s.cutSpans(coarse, length, func(spans []span) int {
		n := length()
		return cutFirst(len(spans), func(j int) []int { return spans[j].remaining(n) })
	})
}

// simplifyChoices makes each simplification of values and branches that still fails.
func (s *search) simplifyChoices() {
	for at := 0; s.choices() != nil; {
		edits := s.choices().Simplifications()
		edits = edits[min(at, len(edits)):]
		i := s.firstFailing(candidates{n: len(edits), build: func(i int) string { return string(edits[i]()) }})
		if i < 0 {
			return
		}
		at += i + 1
	}
}
