package supply

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec/generate"
	"github.com/judge/judge/internal/stress/shrink"
)

const (
	// So many tests are edited, if they are no larger than this.
	maxOriginals, maxOriginalBytes = 12, 32 << 10
	// So many edits are made to get one that is valid, and one that has also grown.
	editsTried, growthsTried = 8, 400
)

// An original is a valid input to edit.
type original struct {
	text []byte
	name string
	from provenance
}

// findOriginals loads the smallest stored tests, if their edits can be validated. They are the visible
// ones, or if there are none the hidden ones, and never both: an edit may join parts of several.
func (s *Supply) findOriginals(ctx context.Context) error {
	if !s.Validates() {
		return nil
	}
	p := s.suite.Problem
	tests := suite.StoredUpTo(slices.Concat(p.Tests, p.Unanswered), maxOriginalBytes)
	if visible := slices.DeleteFunc(slices.Clone(tests), func(t problem.Test) bool { return p.Group(t.Group).Hidden }); len(visible) > 0 {
		tests = visible
	}
	for _, t := range tests[:min(len(tests), maxOriginals)] {
		tc, err := s.suite.Input(ctx, t)
		if err != nil {
			return err
		}
		if tc, reason, err := s.suite.ValidateTyped(ctx, tc, t.Group); reason == "" && err == nil {
			text, err := tc.Input.ReadAll(ctx)
			if err != nil {
				return err
			}
			s.originals = append(s.originals, original{text, "test " + t.Name, provenance{group: t.Group, rules: &t.Rules}})
		}
	}
	return ctx.Err()
}

// Near returns edit k, from 0, of an input. There is none of a large input, or
// if nothing can tell which edits are valid.
func (s *Supply) Near(ctx context.Context, in Input, k int) (Input, bool, error) {
	if !s.Validates() || in.Case.Input.Size() > maxOriginalBytes {
		return Input{}, false, nil
	}
	text, err := in.Case.Input.ReadAll(ctx)
	if err != nil {
		return Input{}, false, err
	}
	edits, err := s.near.Get(ctx, in.Group+"/"+string(text), func(context.Context) (source, error) {
		return s.edited([]original{{text, "an earlier candidate", provenance{group: in.Group, rules: &in.Case.Rules}}}, generate.Small), nil
	})
	if err != nil {
		return Input{}, false, err
	}
	return edits(ctx, k)
}

// edited returns the source of the edits of some inputs. Those of a size above Small have grown to it.
func (s *Supply) edited(originals []original, size generate.Size) source {
	if len(originals) == 0 {
		return inTurn()
	}
	texts := textsOf(originals)
	least, most, tries := 0, smallBytes+2*len(texts[len(texts)-1]), editsTried
	switch size {
	case generate.Medium:
		least, most, tries = smallBytes, mediumBytes, growthsTried
	case generate.Max:
		least, most, tries = mediumBytes, math.MaxInt, growthsTried
	}
	editor := sync.OnceValue(func() *shrink.Editor {
		return shrink.NewEditor(texts, uint64(s.rand(0, "edits", size.String()).Int(0, math.MaxInt32)))
	})
	return series(func(ctx context.Context, _ int) (in Input, ok bool, err error) {
		for i := 0; i < tries && !ok && err == nil; i++ {
			editor().Next(func(i int, text []byte) bool {
				if len(text) <= least { // the editor learns from this to make it grow
					return false
				}
				if len(text) <= most {
					in, ok, err = s.placeText(ctx, text, "an edit of "+originals[i].name, originals[i].from)
				}
				return ok
			})
		}
		return in, ok, err
	})
}
