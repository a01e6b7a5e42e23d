package supply

import (
	"context"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/spec/generate"
	"github.com/judge/judge/internal/stress/shrink"
)

const (
	// So many tests are edited, if they are no larger than this.
	maxOriginals, maxOriginalBytes = 12, 32 << 10
	// editsTried is how many edits are made, to get one that is valid.
	editsTried = 6
)

// An original is a valid input to edit.
type original struct {
	text []byte
	name string
	from provenance
}

// originals returns the smallest stored tests. They are the visible ones, or if there are none
// the hidden ones: an edit may join parts of several.
func (s *Supply) originals(ctx context.Context) (found []original, _ error) {
	p := s.suite.Problem
	tests := suite.StoredUpTo(slices.Concat(p.Tests, p.Unanswered), maxOriginalBytes)
	for _, hidden := range []bool{false, true} {
		for _, t := range tests {
			if p.Group(t.Group).Hidden != hidden || len(found) == maxOriginals {
				continue
			}
			tc, err := s.suite.Input(ctx, t)
			if err != nil {
				return nil, err
			}
			if tc, reason, err := s.suite.ValidateTyped(ctx, tc, t.Group); reason == "" && err == nil {
				text, err := tc.Input.ReadAll(ctx)
				if err != nil {
					return nil, err
				}
				found = append(found, original{text, "test " + t.Name, provenance{group: t.Group, rules: &t.Rules}})
			}
		}
		if found != nil {
			break
		}
	}
	return found, ctx.Err()
}

func (s *Supply) addEdits(ctx context.Context) error {
	if !s.validates {
		return nil
	}
	originals, err := s.originals(ctx)
	if len(originals) > 0 {
		s.add(generate.Small, s.edited(originals, mediumBytes))
	}
	return err
}

// Near returns edit k, from 0, of an input. There is none of a large input, or
// if nothing can tell which edits are valid.
func (s *Supply) Near(ctx context.Context, in Input, k int) (Input, bool, error) {
	if !s.validates || in.Case.Input.Size() > maxOriginalBytes {
		return Input{}, false, nil
	}
	text, err := in.Case.Input.ReadAll(ctx)
	if err != nil {
		return Input{}, false, err
	}
	edits, err := s.near.Get(ctx, in.Group+"/"+string(text), func(context.Context) (source, error) {
		return s.edited([]original{{text, "an earlier candidate", provenance{group: in.Group, rules: &in.Case.Rules}}}, mediumBytes), nil
	})
	if err != nil {
		return Input{}, false, err
	}
	return edits(ctx, k)
}

// edited returns the source of the edits of some inputs, of at most maxBytes each.
func (s *Supply) edited(originals []original, maxBytes int) source {
	var editor *shrink.Editor
	return series(func(ctx context.Context) (in Input, ok bool, err error) {
		if editor == nil {
			texts := make([][]byte, len(originals))
			for i, o := range originals {
				texts[i] = o.text
			}
			editor = shrink.NewEditor(texts, uint64(s.rand(0, "edits", strconv.Itoa(maxBytes)).Int(0, math.MaxInt32)))
		}
		for i := 0; i < editsTried && !ok && err == nil; i++ {
			editor.Next(func(i int, text []byte) bool {
				if len(text) <= maxBytes {
					in, ok, err = s.place(ctx, testcase.Bytes(text), "an edit of "+originals[i].name, originals[i].from)
				}
				return ok
			})
		}
		return in, ok, err
	})
}

// series makes a source of inputs that each build on those before, and so are made in order.
func series(next func(context.Context) (Input, bool, error)) source {
	var mu sync.Mutex
	var made []*Input
	return func(ctx context.Context, k int) (Input, bool, error) {
		mu.Lock()
		defer mu.Unlock()
		for len(made) <= k {
			in, ok, err := next(ctx)
			if err != nil {
				return Input{}, false, err
			}
			if made = append(made, nil); ok {
				made[len(made)-1] = &in
			}
		}
		if made[k] == nil {
			return Input{}, false, nil
		}
		return *made[k], true, nil
	}
}
