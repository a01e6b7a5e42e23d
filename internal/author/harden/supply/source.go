package supply

import (
	"context"
	"slices"
	"sync"

	"github.com/judge/judge/internal/program/once"
)

// A source whose first few inputs are all missing is dropped.
const firstFew = 3

// A source returns input k of its series, or false if it has none for that k.
type source func(ctx context.Context, k int) (Input, bool, error)

// inTurn returns a source that takes from each of some in turn. There may be none.
func inTurn(sources ...source) source {
	return func(ctx context.Context, k int) (Input, bool, error) {
		if len(sources) == 0 {
			return Input{}, false, nil
		}
		return sources[k%len(sources)](ctx, k/len(sources))
	}
}

// A share is a source, and how many turns it gets in each round of a mix.
type share struct {
	source
	turns int
}

// mix returns a source that takes from those that have inputs, each by its share.
func mix(ctx context.Context, shares []share) (source, error) {
	var rounds [][]source
	for _, sh := range shares {
		first, ok := remembered(sh.source), false
		for k := 0; k < firstFew && !ok; k++ {
			var err error
			if _, ok, err = first(ctx, k); err != nil {
				return nil, err
			}
		}
		for turn := 0; ok && turn < sh.turns; turn++ {
			if turn == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[turn] = append(rounds[turn], func(ctx context.Context, k int) (Input, bool, error) {
				if k = k*sh.turns + turn; k < firstFew {
					return first(ctx, k)
				}
				return sh.source(ctx, k)
			})
		}
	}
	return inTurn(slices.Concat(rounds...)...), nil
}

// remembered returns a source that makes each input of from only once.
func remembered(from source) source {
	var made once.Map[int, *Input]
	return func(ctx context.Context, k int) (Input, bool, error) {
		in, err := made.Get(ctx, k, func(ctx context.Context) (*Input, error) {
			in, ok, err := from(ctx, k)
			if !ok {
				return nil, err
			}
			return &in, err
		})
		if in == nil {
			return Input{}, false, err
		}
		return *in, true, err
	}
}

// series makes a source of inputs that each build on those before, and so are made in order.
func series(next source) source {
	var mu sync.Mutex
	made, count := remembered(next), 0
	return func(ctx context.Context, k int) (Input, bool, error) {
		mu.Lock()
		defer mu.Unlock()
		for ; count < k; count++ {
			if _, _, err := made(ctx, count); err != nil {
				return Input{}, false, err
			}
		}
		return made(ctx, k)
	}
}
