package shrink

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/choices"
	"github.com/judge/judge/internal/spec/infer"
)

type digest = [sha256.Size]byte

// A search holds the best input so far, and what earlier tries have shown.
type search struct {
	ctx  context.Context
	jobs int
	try  func(context.Context, []byte) Outcome

	spec *spec.Spec // or nil

	best        string
	bestChoices *choices.Choices   // see choices
	bestDoc     *infer.Document    // see doc
	schema      *schema            // the one that has worked best
	rejected    map[fieldValue]int // see lower

	// outcomes includes speculative tries, which depend on jobs. Decisions may
	// depend only on visited, the candidates that a single job would have tried.
	outcomes map[digest]Outcome
	visited  map[digest]bool
}

func newSearch(ctx context.Context, input string, jobs int, try func(context.Context, []byte) Outcome) *search {
	return &search{
		ctx: ctx, jobs: max(jobs, 1), try: try, best: input, rejected: map[fieldValue]int{},
		outcomes: map[digest]Outcome{sha256.Sum256([]byte(input)): Fails}, visited: map[digest]bool{},
	}
}

func (s *search) stopped() bool { return s.ctx.Err() != nil }

// doc returns the best input, tokenized.
func (s *search) doc() *infer.Document {
	if s.bestDoc == nil {
		s.bestDoc = infer.Tokenize(s.best)
	}
	return s.bestDoc
}

func smaller(a, b string) bool { return len(a) < len(b) || len(a) == len(b) && a < b }

// candidates is a list of n candidates, which are built on demand.
type candidates struct {
	n           int
	build       func(i int) string                 // "" for none; must not depend on outcomes
	skip        func(i int) bool                   // optional; may depend on what observe has seen
	observe     func(i int, o Outcome, isNew bool) // optional; isNew is false for a text visited before
	allowLarger bool                               // also try those that are not smaller than the best
}

// firstFailing returns the index of the first candidate that fails, or -1. That
// candidate becomes the best if it is smaller. Spare jobs try later candidates
// speculatively.
func (s *search) firstFailing(list candidates) int {
	type candidate struct {
		text string
		id   digest
	}
	built := map[int]*candidate{}
	get := func(i int) *candidate {
		if list.skip != nil && list.skip(i) {
			return nil
		}
		c, ok := built[i]
		if !ok {
			if text := list.build(i); text != "" && (list.allowLarger || smaller(text, s.best)) {
				c = &candidate{text, sha256.Sum256([]byte(text))}
			}
			built[i] = c
		}
		return c
	}
	tried := func(c *candidate) bool { _, ok := s.outcomes[c.id]; return ok }
	for i := 0; i < list.n && !s.stopped(); i++ {
		c := get(i)
		delete(built, i)
		if c == nil {
			continue
		}
		if !tried(c) {
			texts := map[digest]string{c.id: c.text}
			for j := i + 1; j < list.n && len(texts) < s.jobs && !s.stopped(); j++ {
				if next := get(j); next != nil && !tried(next) {
					texts[next.id] = next.text
				}
			}
			s.tryAll(texts)
		}
		if list.observe != nil {
			list.observe(i, s.outcomes[c.id], !s.visited[c.id])
		}
		s.visited[c.id] = true
		if s.outcomes[c.id] == Fails {
			if smaller(c.text, s.best) {
				s.best, s.bestDoc, s.bestChoices = c.text, nil, nil
			}
			return i
		}
	}
	return -1
}

// tryAll tries texts in parallel. Each try gets a copy that it may keep or change.
func (s *search) tryAll(texts map[digest]string) {
	var wg sync.WaitGroup
	var mu sync.Mutex
	for id, text := range texts {
		wg.Go(func() {
			outcome := s.try(s.ctx, []byte(text))
			mu.Lock()
			defer mu.Unlock()
			s.outcomes[id] = outcome
		})
	}
	wg.Wait()
}
