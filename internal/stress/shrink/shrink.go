package shrink

import (
	"bytes"
	"context"
	"strings"

	"github.com/judge/judge/internal/spec"
)

// Outcome is the result of trying a candidate.
type Outcome int

// The outcomes of a try.
const (
	Invalid Outcome = iota // the validator rejects it
	Passes                 // valid, but does not fail in the same way
	Fails                  // valid, and fails in the same way
)

// Sizes of the best input, in bytes, that decide which passes are worth their tries.
const (
	tinyInput  = 400    // up to here, words and numbers are edited a character at a time
	smallInput = 3000   // up to here, cuts are thorough and the random walk runs
	largeInput = 20_000 // from here, tries are slow, so the boldest cuts go first
)

// How many schemas are tried: more at the start, when a right one gains most.
const firstSchemas, laterSchemas = 6, 3

// Text returns the smallest failing input it finds, the best so far if ctx
// ends. Inputs are ordered by length, then lexicographically, and input itself
// is assumed to fail. try is called from up to jobs goroutines. If rules is not nil,
// it guides the edits, and try gets only texts that it accepts.
func Text(ctx context.Context, input []byte, rules *spec.Spec, jobs int, try func(ctx context.Context, candidate []byte) Outcome) []byte {
	s := newSearch(ctx, string(input), jobs, func(ctx context.Context, text []byte) Outcome {
		if rules != nil && rules.Validate(ctx, bytes.NewReader(text)) != nil {
			return Invalid
		}
		return try(ctx, text)
	})
	s.spec = rules
	s.normalizeSpace()
	if rules != nil && len(s.best) > quickToReplay {
		s.cutBulk()
	}
	s.cutLists()
	s.cutBulk()
	s.repeatPasses()
	reduced := s.best
	for s.randomWalk() {
		s.repeatPasses()
		reduced = s.best
	}
	s.bisectNumbers()
	if s.best != reduced { // even a walk without progress can leave random values behind
		s.lowerEach()
	}
	return []byte(s.best)
}

// normalizeSpace removes odd spacing, if the failure does not depend on it.
func (s *search) normalizeSpace() {
	if !strings.ContainsAny(s.best, "\t\r") && !strings.Contains(s.best, "  ") &&
		!strings.Contains(s.best, " \n") && !strings.HasSuffix(s.best, "\n\n") {
		return
	}
	var b strings.Builder
	for line := range strings.Lines(s.best) {
		b.WriteString(strings.Join(strings.Fields(line), " "))
		b.WriteByte('\n')
	}
	texts := []string{strings.TrimRight(b.String(), "\n") + "\n", b.String()}
	s.firstFailing(candidates{n: len(texts), build: func(i int) string { return texts[i] }})
}

// cutBulk makes the big cuts, and keeps the schema that made the biggest.
func (s *search) cutBulk() {
	bestRatio := 0.0
	for again := true; again && !s.stopped(); {
		start := len(s.best)
		for _, sc := range s.likelySchemas(firstSchemas) {
			before := len(s.best)
			s.cutBy(sc, false)
			if ratio := float64(before+1) / float64(len(s.best)+1); ratio > bestRatio {
				bestRatio, s.schema = ratio, sc
			}
			if len(s.best) < start/4 {
				break
			}
		}
		s.cutInsideLines()
		again = len(s.best) > tinyInput && len(s.best) < start*3/4
	}
}

// repeatPasses runs the passes, cheap ones first, and starts over after any that makes progress.
func (s *search) repeatPasses() {
	cutAxes := func() { s.cutBy(s.parseBest().schema, len(s.best) <= smallInput) }
	passes := []func(){
		func() { s.lowerTogether(); cutAxes(); s.cutInsideLines() },
		func() { s.lowerEach(); s.simplifyWords(); cutAxes() },
		func() { s.cutLists(); s.simplifyChoices() },
		s.lowerPairs,
		s.cutByNewSchemas,
		s.cutWithoutSchema,
	}
	for i := 0; i < len(passes) && !s.stopped(); i++ {
		before := len(s.best)
		passes[i]()
		if s.madeProgress(before) {
			i = -1
		}
	}
}

// madeProgress asks for a gain of about 2%, or of any byte in a tiny input. A
// large input that loses a few bytes at a time would never finish.
func (s *search) madeProgress(before int) bool { return len(s.best) < before-before/tinyInput*8 }

// cutByNewSchemas infers again, in case the kept schema or its strategies are wrong.
func (s *search) cutByNewSchemas() {
	for i, sc := range s.likelySchemas(laterSchemas) {
		before := len(s.best)
		s.cutBy(sc, i == 0 && before > tinyInput/8 && before <= smallInput)
		if len(s.best) < before-before/4 {
			s.schema = sc
		}
	}
}

func (s *search) likelySchemas(n int) []*schema {
	if s.stopped() {
		return nil
	}
	return inferSchemas(s.doc(), n)
}

// parseBest parses the best input by the kept schema, or by a new one if that does not match.
func (s *search) parseBest() (in *parsedInput) {
	if s.schema != nil {
		in = s.schema.parse(s.doc())
	}
	if in == nil {
		s.schema = inferSchemas(s.doc(), 1)[0]
		in = s.schema.parse(s.doc())
	}
	in.analyze()
	return in
}
