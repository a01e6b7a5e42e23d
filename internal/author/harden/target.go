package harden

import (
	"context"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

const (
	// enoughCatches from one stream end a target's search in it. More than one gives a choice
	// of tests, and shows how hard the target is to catch.
	enoughCatches = 6

	// maxStale is after how many inputs in a row that are repeats, or missing, a stream counts as used up.
	maxStale = 40

	// caughtShare is the share of a target that has been caught, where any other has 1.
	caughtShare = 0.125

	// stepTime is about how long a search runs before the schedule chooses again.
	// Once runs are warm it is longer, since a server pays only if it gets many inputs in a row.
	stepTime, warmStepTime = 10 * time.Millisecond, 300 * time.Millisecond
)

// An outcome is what an input did to a target.
type outcome struct {
	Caught  bool           `json:",omitempty"`
	Verdict result.Verdict `json:",omitempty"` // of a program that is caught
	Credit  float64        `json:",omitempty"`
}

func outcomeOf(c result.Case) outcome {
	if c.Verdict == result.AC {
		return outcome{}
	}
	return outcome{true, c.Verdict, c.Credit}
}

// A subject is what a target tries an input on.
type subject interface {
	// try is quick, and may be wrong in saying that the input catches the subject.
	try(context.Context, *input) (outcome, error)
	// confirm says so only if that is certain. lead says that the test would be named for the subject.
	confirm(ctx context.Context, in *input, lead bool) (outcome, error)
}

// A target is something that a new test should catch: a program that passes the tests, or a
// bound that they do not reach. It ends as a gap or a survivor.
type target struct {
	subject
	kind       Kind
	what, slug string
	edit       *Edit
	key        string // for the cache
	order      [2]int // among targets of its kind
	importance float64
	extras     float64 // above 0 if it may get extra tests, and more if it is quick to try
	urgent     bool    // it gets a submission's share of the search

	mu        sync.Mutex
	searches  map[*stream]*search
	tried     map[[2]string]outcome // by an input's digest and group
	confirmed map[*place]outcome
}

// A search is how far a target has got in a stream. It is cached for the next run.
type search struct {
	Next     int             // all places before it have been tried
	Fresh    int             // how many of them held an input that was new to the target
	Stale    int             // how many in a row have not
	Catches  []int           // the places with such an input that caught it
	Outcomes map[int]outcome // of the places that caught it, and of any that were tried out of turn

	account account
	over    bool
}

// addTarget starts the search for inputs that catch t.
func (s *session) addTarget(t *target) {
	t.searches, t.tried, t.confirmed = map[*stream]*search{}, map[[2]string]outcome{}, map[*place]outcome{}
	s.mu.Lock()
	s.targets = append(s.targets, t)
	streams := slices.Clone(s.streams)
	s.mu.Unlock()
	for _, st := range streams {
		s.startSearch(t, st)
	}
}

// addStream has every target try the inputs of st.
func (s *session) addStream(st *stream) {
	s.mu.Lock()
	s.streams = append(s.streams, st)
	targets := slices.Clone(s.targets)
	s.mu.Unlock()
	for _, t := range targets {
		s.startSearch(t, st)
	}
}

// searchKey keeps a cold search from skipping the inputs that a warm one has passed.
func (s *session) searchKey(t *target, st *stream) string {
	return memo.Key("search", s.inputsKey, strconv.FormatBool(s.Cold), st.name, t.key)
}

func (s *session) startSearch(t *target, st *stream) {
	se := &search{Outcomes: map[int]outcome{}, account: account{share: 1}}
	s.table.Get(s.searchKey(t, st), se)
	t.mu.Lock()
	t.searches[st] = se
	t.mu.Unlock()
	queue, end := &st.queue, st.length
	if t.urgent {
		queue, end = &st.submissionQueue, len(st.places)
	}
	s.schedule.add(&task{queue: queue, owner: &se.account, step: func(ctx context.Context) bool {
		done := s.advance(ctx, t, st, se, end)
		if len(t.catchers()) > 0 {
			s.schedule.setShare(&se.account, caughtShare)
		}
		return done
	}})
}

// isWhole reports whether t is a program that somebody wrote.
func (t *target) isWhole() bool { return t.kind == KindSubmission || t.kind == KindSolution }

// advance tries t on the next inputs of a stream, and reports whether its search there is over.
func (s *session) advance(ctx context.Context, t *target, st *stream, se *search, end int) (done bool) {
	defer s.showProgress()
	usedUp := func() bool { return se.Next >= end || se.Stale >= maxStale && st.rank != rankBounds } // each bound has a place of its own
	step := stepTime
	if s.doubtful(warmly(ctx, s.pool, st)) && len(t.catchers()) == 0 {
		step = warmStepTime
	}
	for start := time.Now(); !usedUp() && len(se.Catches) < enoughCatches; {
		if time.Since(start) > step {
			return false
		}
		p := &st.places[se.Next]
		s.loadAhead(ctx, p, end)
		o, fresh, err := s.try(ctx, t, p)
		if err != nil && ctx.Err() != nil { // after any other error, the place counts as empty
			return false
		}
		t.mu.Lock()
		if _, known := se.Outcomes[p.k]; o.Caught && !known { // a check may have refuted it
			se.Outcomes[p.k] = o
		}
		if se.Next, se.Stale = se.Next+1, se.Stale+1; fresh != nil {
			t.tried[keyOf(fresh)] = o
			se.Fresh, se.Stale = se.Fresh+1, 0
			if o.Caught {
				se.Catches = append(se.Catches, p.k)
			}
		}
		t.mu.Unlock()
	}
	se.over = true
	return true
}

// try returns what the input of p does to t. fresh is that input, unless there is none or
// a search has tried it already.
func (s *session) try(ctx context.Context, t *target, p *place) (o outcome, fresh *input, err error) {
	in, err := s.draft(ctx, p)
	if in == nil {
		return o, nil, s.targetError(ctx, t, err)
	}
	t.mu.Lock()
	o, repeat := t.tried[keyOf(in)]
	t.mu.Unlock()
	if repeat {
		return o, nil, nil
	}
	if o, err = s.screen(ctx, t, p, in); err != nil {
		return o, nil, s.targetError(ctx, t, s.hide(in, err))
	}
	return o, in, nil
}

func keyOf(in *input) [2]string { return [2]string{in.digest, in.Group} }

// targetError returns err, and warns of it unless the time is up. It may be a checker that
// fails on one wrong output, which is no reason to give up other inputs or programs.
func (s *session) targetError(ctx context.Context, t *target, err error) error {
	if err != nil && ctx.Err() == nil {
		s.warnOnce(string(t.kind), t.what+" could not be judged on some input", err)
	}
	return err
}

// catches reports whether the input of p catches t. It tries that if it is not known, until ctx ends.
func (s *session) catches(ctx context.Context, t *target, p *place) bool {
	o, known := t.outcomeAt(p)
	if !known && ctx.Err() == nil {
		var err error
		if o, _, err = s.try(ctx, t, p); err != nil {
			return false
		}
		t.setOutcome(p, o)
	}
	return o.Caught
}

func (t *target) outcomeAt(p *place) (o outcome, known bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	se := t.searches[p.stream]
	o, known = se.Outcomes[p.k]
	return o, known || p.k < se.Next
}

func (t *target) verdictAt(p *place) result.Verdict {
	o, _ := t.outcomeAt(p)
	return o.Verdict
}

// searched reports whether the search for t has ended by itself. For a bound, it is enough
// that the input which is made for it has been tried.
func (t *target) searched() bool {
	over := true
	for st, se := range t.searches {
		if t.kind == KindBound && st.rank == rankBounds && se.Next > t.order[1] {
			return true
		}
		over = over && se.over
	}
	return over
}

func (t *target) setOutcome(p *place, o outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.searches[p.stream].Outcomes[p.k] = o
}

// catchers returns the places at which its searches have caught t, the preferred ones first.
// If there are none, it returns those that caught it out of turn.
func (t *target) catchers() (places []*place) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var others []*place
	for st, se := range t.searches {
		for k, o := range se.Outcomes {
			switch p := &st.places[k]; {
			case !o.Caught, p.refused.Load():
			case slices.Contains(se.Catches, k):
				places = append(places, p)
			case k >= se.Next:
				others = append(others, p)
			}
		}
	}
	if len(places) == 0 {
		places = others
	}
	slices.SortFunc(places, comparePlaces)
	return places
}

// counts returns how many inputs its searches have tried on t, and how many of them caught it.
func (t *target) counts() (tried, caught int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, se := range t.searches {
		tried, caught = tried+se.Fresh, caught+len(se.Catches)
	}
	return tried, caught
}

// weight is what catching t is worth.
func (t *target) weight() float64 { return t.importance * t.hardness() }

// hardness grows from 1 as fewer inputs catch t. An input that catches a hard mutant is likely
// to catch wrong programs that nobody has written yet.
func (t *target) hardness() float64 {
	tried, caught := t.counts()
	return 1 + math.Log2(float64(tried+1)/float64(caught+1))
}

// saveSearches lets the next run go on from here.
func (s *session) saveSearches() {
	for _, t := range s.targets {
		for st, se := range t.searches {
			if se.Next > 0 || len(se.Outcomes) > 0 {
				s.table.Put(s.searchKey(t, st), se)
			}
		}
	}
	s.table.Save()
}
