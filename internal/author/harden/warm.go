package harden

import (
	"context"
	"errors"

	"github.com/judge/judge/internal/program/warm"
)

// errUnconfirmed is the error of an original that failed where a warm run may be to blame.
var errUnconfirmed = errors.New("fresh runs have yet to confirm this")

// A shared is the key of a result that many jobs use. What may come from warm runs is kept
// apart from what must not.
type shared[K comparable] struct {
	key  K
	warm bool
}

// openPools makes the pools, and returns the function that closes them. A closed pool runs everything fresh.
func (s *session) openPools() (closeAll func()) {
	s.pool, s.mutantPool = warm.NewPool(s.jobs), warm.NewPool(s.jobs)
	closeAll = func() { s.pool.Close(); s.mutantPool.Close() }
	if s.Cold {
		closeAll()
	}
	return closeAll
}

// warmly returns a context under which the runs on a stream's inputs may be warm. On large
// inputs, which bounds often need too, starting a program is little of the cost.
func warmly(ctx context.Context, pool *warm.Pool, st *stream) context.Context {
	if st.rank >= rankLargest {
		return ctx
	}
	return warm.With(ctx, pool)
}

// doubtful reports whether what was found under ctx may rest on a warm run. The run may be
// an earlier one, since inputs and baselines are shared.
func (s *session) doubtful(ctx context.Context) bool {
	return warm.From(ctx) != nil && s.pool.Served()+s.mutantPool.Served() > 0
}

// screen returns what the input of p does to t. It tries the draft with runs that may be warm,
// and believes them only if t passes. Whatever catches t has done so in fresh runs.
func (s *session) screen(ctx context.Context, t *target, p *place, draft *input) (outcome, error) {
	pool := s.pool
	if t.kind == KindMutant {
		pool = s.mutantPool
	}
	quick := warmly(ctx, pool, p.stream)
	if o, err := t.try(quick, draft); err == nil && !o.Caught || !s.doubtful(quick) {
		return o, err
	}
	in, err := s.load(ctx, p)
	if in == nil {
		return outcome{}, err
	}
	return t.try(ctx, in)
}

// load returns the input of a place with its answer, both from fresh runs, or nil if there
// is none to be had.
func (s *session) load(ctx context.Context, p *place) (*input, error) {
	return p.loading.Get(ctx, func(ctx context.Context) (*input, error) {
		draft, err := s.draft(ctx, p)
		if draft == nil || !s.doubtful(warmly(ctx, s.pool, p.stream)) {
			return draft, err
		}
		if !s.confirmInput(ctx, draft) {
			return nil, ctx.Err()
		}
		in := &input{Input: draft.Input, digest: draft.digest}
		if in.Case, err = s.solve(ctx, in); err != nil || in.Case.NoAnswer != "" {
			return nil, err
		}
		in.answer, _ = head(ctx, in.Case.Answer)
		p.input.Store(in)
		return in, nil
	})
}

// confirmInput reports whether fresh runs make and accept a draft's input too. If not, there
// are no more warm ones.
func (s *session) confirmInput(ctx context.Context, draft *input) bool {
	ok := s.supply.Confirm(warm.Without(ctx), draft.Input)
	if !ok && ctx.Err() == nil {
		s.pool.Refute()
	}
	return ok
}
