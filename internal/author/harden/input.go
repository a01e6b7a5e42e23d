package harden

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/author/harden/supply"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/spec/generate"
)

// solveTime is how long a brute force may take over an input, if it is the only solver.
const solveTime = 3 * time.Second

// A stream is a series of new inputs, which is the same in every run.
type stream struct {
	name   string // it and the seed identify the series
	rank   int    // a test is rather taken from a stream of lower rank
	length int    // how many inputs a mutant is tried on
	draw   func(ctx context.Context, k int) (supply.Input, bool, error)

	// Submissions have a queue of their own, so that they come first however many mutants there are.
	queue, submissionQueue account

	places []place
}

// A place is a position in a stream. Its input is made when it is first needed, so a run
// that resumes makes only those that caught something.
type place struct {
	stream *stream
	k      int

	started, made     atomic.Bool
	drafting, loading once.Value[*input]
	input             atomic.Pointer[input] // the draft, and then what is loaded

	checked, refused atomic.Bool // by the final checks
}

// An input is a test case that a program may be tried on: a new one, or one of the problem's tests.
type input struct {
	supply.Input
	test   string // its name, if it is one of the problem's
	digest string
	answer string // its start
	goals  once.Value[bounds.Goals]

	bruteAgrees bool // set by the final checks
}

// newStream returns a stream that has places for at most this many inputs.
func newStream(name string, rank, length, most int, share float64, draw func(context.Context, int) (supply.Input, bool, error)) *stream {
	st := &stream{name: name, rank: rank, length: length, draw: draw, places: make([]place, most)}
	st.queue.share, st.submissionQueue.share = share, share*submissionShare
	for k := range st.places {
		st.places[k].stream, st.places[k].k = st, k
	}
	return st
}

// sizeStream returns the supply's inputs of one size.
func (s *session) sizeStream(size generate.Size, rank, length int) *stream {
	return newStream(fmt.Sprint(size), rank, length, length*submissionEffort, 1, func(ctx context.Context, k int) (supply.Input, bool, error) {
		return s.supply.Next(ctx, size, k)
	})
}

// addNearStream adds the edits of the chosen inputs. Those reach rare cases, so their neighbours
// often reach rarer ones.
func (s *session) addNearStream(ctx context.Context, plan []choice) {
	var parents []supply.Input
	digests := []string{"near"}
	for _, c := range plan {
		if in, _ := s.load(ctx, c.place); in != nil && !in.large() {
			parents, digests = append(parents, in.Input), append(digests, in.digest)
		}
	}
	if len(parents) == 0 {
		return
	}
	near := newStream(memo.Key(digests...), rankNear, nearInputs, nearInputs*submissionEffort, 2, func(ctx context.Context, k int) (supply.Input, bool, error) {
		return s.supply.Near(ctx, parents[k%len(parents)], k/len(parents))
	})
	near.queue.levelWith(&s.streams[0].queue)
	near.submissionQueue.levelWith(&s.streams[0].submissionQueue)
	s.addStream(near)
}

// large reports whether a run on the input is likely to cost more than starting the program.
func (in *input) large() bool { return in.Case.Input.Size() > 64<<10 }

// draft is load with runs that may be warm. It is only for screening, and for choosing what to load.
func (s *session) draft(ctx context.Context, p *place) (*input, error) {
	p.started.Store(true)
	return p.drafting.Get(warmly(ctx, s.pool, p.stream), func(ctx context.Context) (*input, error) {
		defer p.made.Store(true)
		drawn, ok, err := p.stream.draw(ctx, p.k)
		if err != nil && ctx.Err() == nil {
			s.warnOnce("input", "an input could not be made", s.hideAny("its generator or the validator failed", err))
			return nil, nil
		}
		if !ok || err != nil {
			return nil, ctx.Err()
		}
		digest, err := drawn.Case.Input.Digest()
		if err != nil || s.testDigests[digest] {
			return nil, err
		}
		in := &input{Input: drawn, digest: digest}
		answered, err := s.answers.Get(ctx, shared[string]{digest, warm.From(ctx) != nil}, func(ctx context.Context) (testcase.Case, error) {
			tc, err := s.solve(ctx, in)
			if err == nil && tc.NoAnswer == "" {
				s.count(&s.result.Inputs)
			}
			return tc, err
		})
		if err != nil || answered.NoAnswer != "" {
			return nil, err
		}
		in.Case = answered
		in.answer, _ = head(ctx, in.Case.Answer)
		p.input.Store(in)
		return in, nil
	})
}

// loadAhead makes a later input if another job is making that of p, which is better than waiting.
func (s *session) loadAhead(ctx context.Context, p *place, end int) {
	for k := p.k + 1; k < min(end, p.k+s.jobs) && p.started.Load() && !p.made.Load(); k++ {
		if next := &p.stream.places[k]; !next.started.Load() {
			_, _ = s.draft(ctx, next) // an error recurs when the input is needed
		}
	}
}

// solve returns the case of a new input with its answer.
func (s *session) solve(ctx context.Context, in *input) (testcase.Case, error) {
	solving := ctx
	if s.suite.BruteSolves() {
		var cancel context.CancelFunc
		solving, cancel = context.WithTimeout(ctx, solveTime)
		defer cancel()
	}
	tc, err := s.suite.Solve(solving, in.Case)
	switch {
	case ctx.Err() != nil:
		return tc, ctx.Err()
	case err == nil && tc.NoAnswer == "":
		return tc, nil
	case err == nil, solving.Err() != nil, errors.As(err, new(suite.BruteCrash)):
		s.note("The brute force gave no answer to some inputs, so they cannot become tests. A reference could answer them.")
		return testcase.Case{NoAnswer: "the brute force did not finish"}, nil
	case s.doubtful(ctx) && !s.confirmInput(ctx, in):
		return testcase.Case{NoAnswer: errUnconfirmed.Error()}, ctx.Err()
	}
	return tc, s.conflict(ctx, solverFailure(ctx, in, err))
}

func (s *session) hidden(in *input) bool { return s.suite.Problem.Group(in.Group).Hidden }

// hide marks an error for redaction, if it may quote a hidden input.
func (s *session) hide(in *input, err error) error {
	if s.hidden(in) {
		return suite.HiddenError("a run on a hidden input failed", err)
	}
	return err
}

// hideAny is hide for an input whose group is not known.
func (s *session) hideAny(failed string, err error) error {
	for _, g := range s.suite.Problem.Groups {
		if g.Hidden {
			return suite.HiddenError(failed, err)
		}
	}
	return err
}

// head returns the start of d, and whether there is more. A failed read only shortens it.
func head(ctx context.Context, d testcase.Data) (text string, cut bool) {
	const shownBytes = 4 << 10
	start, _ := d.Head(context.WithoutCancel(ctx), shownBytes)
	return string(start), int64(len(start)) < d.Size()
}
