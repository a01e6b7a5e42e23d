package shrink

import (
	"context"
	"strings"
)

// Outcome is what became of one candidate.
type Outcome int

// The outcomes of a try.
const (
	Invalid Outcome = iota // the validator refuses it
	Passes                 // valid, but does not fail in the same way
	Fails                  // valid, and fails in the same way
)

// The sizes in bytes up to which costly passes are worth their tries.
const (
	tiny  = 400
	small = 3000
)

// Text returns the smallest failing input it finds, the best so far if ctx
// ends. Inputs are ordered by length, then lexicographically, and input itself
// is taken to fail. try is called from up to jobs goroutines, never twice with
// the same text; the result does not depend on jobs or timing unless ctx ends.
func Text(ctx context.Context, input []byte, jobs int, try func(ctx context.Context, candidate []byte) Outcome) []byte {
	s := newSearch(ctx, string(input), jobs, try)
	s.tidy()
	s.coarse()
	s.settle()
	settled := s.best
	for s.wander() {
		s.settle()
		settled = s.best
	}
	s.polish()
	if s.best != settled { // a walk that gains no byte still leaves random values behind
		s.lowerEach()
	}
	return []byte(s.best)
}

// tidy drops odd spacing, if the failure does not depend on it.
func (s *search) tidy() {
	if !strings.ContainsAny(s.best, "\t\r") && !strings.Contains(s.best, "  ") &&
		!strings.Contains(s.best, " \n") && !strings.HasSuffix(s.best, "\n\n") {
		return
	}
	var b strings.Builder
	for line := range strings.Lines(s.best) {
		b.WriteString(strings.Join(strings.Fields(line), " "))
		b.WriteByte('\n')
	}
	s.offer(strings.TrimRight(b.String(), "\n")+"\n", b.String())
}

// coarse makes the big cuts, and keeps the schema that made the biggest.
func (s *search) coarse() {
	gain := 0.0
	for again := true; again && !s.over(); {
		start := len(s.best)
		for _, sc := range s.guesses(6) {
			before := len(s.best)
			s.cutAll(sc, false)
			if g := float64(before+1) / float64(len(s.best)+1); g > gain {
				gain, s.trusted = g, sc
			}
			if len(s.best) < start/4 {
				break
			}
		}
		s.cutInsideLines()
		again = len(s.best) > tiny && len(s.best) < start*3/4
	}
}

// settle repeats the passes until none shortens the input, cheap ones first.
func (s *search) settle() {
	passes := []func(){
		func() { s.lowerTogether(); s.cutTrusted(); s.cutInsideLines() },
		func() { s.lowerEach(); s.simplifyWords(); s.cutTrusted() },
		s.lowerPairs,
		s.guessAgain,
		s.cutBlindly,
	}
	for i := 0; i < len(passes) && !s.over(); i++ {
		// A large input that gives way only by crumbs would never settle.
		before := len(s.best)
		passes[i]()
		if len(s.best) < before-before/tiny*8 {
			i = -1
		}
	}
}

// guessAgain starts afresh, in case the trusted schema or its plans were wrong.
func (s *search) guessAgain() {
	for i, sc := range s.guesses(3) {
		before := len(s.best)
		s.cutAll(sc, i == 0 && before > tiny/8 && before <= small)
		if len(s.best) < before-before/4 {
			s.trusted = sc
		}
	}
}

func (s *search) cutTrusted() { s.cutAll(s.model().schema, len(s.best) <= small) }

func (s *search) guesses(n int) []*schema {
	if s.over() {
		return nil
	}
	return infer(s.page(), n)
}

// model reads the best input by the trusted schema, or else by a new guess.
func (s *search) model() *model {
	if s.trusted != nil {
		if m := s.trusted.read(s.page()); m != nil {
			m.study()
			return m
		}
	}
	s.trusted = infer(s.page(), 1)[0]
	m := s.trusted.read(s.page())
	m.study()
	return m
}
