package shrink

import (
	"context"
	"crypto/sha256"
	"sync"
)

type digest = [sha256.Size]byte

// A search holds the best input and everything learnt about other ones.
type search struct {
	ctx  context.Context
	jobs int
	try  func(context.Context, []byte) Outcome

	best    string
	split   *page // of best, made on demand
	trusted *schema
	floors  map[floor]int // how often a value was refused in a field

	// known includes tries made ahead of need, which depend on jobs. Decisions
	// may rest only on asked, the candidates that one job would have tried.
	known map[digest]Outcome
	asked map[digest]bool
}

func newSearch(ctx context.Context, input string, jobs int, try func(context.Context, []byte) Outcome) *search {
	return &search{
		ctx: ctx, jobs: max(jobs, 1), try: try, best: input, floors: map[floor]int{},
		known: map[digest]Outcome{sha256.Sum256([]byte(input)): Fails}, asked: map[digest]bool{},
	}
}

func (s *search) over() bool { return s.ctx.Err() != nil }

func (s *search) page() *page {
	if s.split == nil {
		s.split = splitPage(s.best)
	}
	return s.split
}

func smaller(a, b string) bool { return len(a) < len(b) || len(a) == len(b) && a < b }

// A series is a numbered list of candidates, built only when needed.
type series struct {
	n     int
	build func(i int) string                 // "" for none; must not depend on outcomes
	skip  func(i int) bool                   // optional; may depend on what note has seen
	note  func(i int, o Outcome, fresh bool) // optional
	loose bool                               // candidates need not be smaller than the best
}

type candidate struct {
	text []byte
	id   digest
}

// first returns the index and text of the first candidate that fails, or -1.
// It becomes the best if it is smaller.
func (s *search) first(list series) (int, string) {
	built := map[int]*candidate{}
	get := func(i int) *candidate {
		if list.skip != nil && list.skip(i) {
			return nil
		}
		c, ok := built[i]
		if !ok {
			if text := list.build(i); text != "" && (list.loose || smaller(text, s.best)) {
				c = &candidate{text: []byte(text)}
				c.id = sha256.Sum256(c.text)
			}
			built[i] = c
		}
		return c
	}
	for i := 0; i < list.n && !s.over(); i++ {
		c := get(i)
		delete(built, i)
		if c == nil {
			continue
		}
		text := string(c.text)
		if _, ok := s.known[c.id]; !ok {
			batch := map[digest][]byte{c.id: c.text}
			for j := i + 1; j < list.n && len(batch) < s.jobs && !s.over(); j++ {
				if next := get(j); next != nil {
					if _, ok := s.known[next.id]; !ok {
						batch[next.id] = next.text
					}
				}
			}
			s.run(batch)
		}
		outcome, fresh := s.known[c.id], !s.asked[c.id]
		s.asked[c.id] = true
		if list.note != nil {
			list.note(i, outcome, fresh)
		}
		if outcome == Fails {
			if smaller(text, s.best) {
				s.best, s.split = text, nil
			}
			return i, text
		}
	}
	return -1, ""
}

// run tries a batch at once. Each try gets a copy that it may keep or change.
func (s *search) run(batch map[digest][]byte) {
	var wg sync.WaitGroup
	var mu sync.Mutex
	for id, text := range batch {
		wg.Go(func() {
			outcome := s.try(s.ctx, append([]byte(nil), text...))
			mu.Lock()
			defer mu.Unlock()
			s.known[id] = outcome
		})
	}
	wg.Wait()
}

// among takes the first of n candidates that is smaller and fails.
func (s *search) among(n int, build func(i int) string) bool {
	i, _ := s.first(series{n: n, build: build})
	return i >= 0
}

func (s *search) offer(texts ...string) bool {
	return s.among(len(texts), func(i int) string { return texts[i] })
}
