package supply

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

// For one input, at most so many are drawn and validated, or fewer if they reach this many bytes.
const drawsTried, drawnBytes = 6, 8 << 20

// drawnForSubtasks returns the source of draws for the groups that narrow the spec.
func (s *Supply) drawnForSubtasks(f format, size generate.Size) source {
	var sources []source
	for _, g := range s.groups[1:] {
		if len(g.Constraints) > 0 {
			sources = append(sources, s.drawn(f, g, size))
		}
	}
	return inTurn(sources...)
}

// drawSize returns the size to draw for input k of a size. Most of the largest inputs are extreme.
func drawSize(size generate.Size, k int) generate.Size {
	if size == generate.Max && k%4 != 3 {
		return generate.Extreme
	}
	return size
}

// drawn returns the source of a group's draws. They are made as a [[generator]] makes them, unless the
// spec is a guess, or the validator is so strict that such an entry would take hundreds of draws.
func (s *Supply) drawn(f format, g group, size generate.Size) source {
	rules := s.specOf(f, g)
	return func(ctx context.Context, k int) (Input, bool, error) {
		if f.guessed || f.strict[size] {
			return s.drawFrom(ctx, rules, drawSize(size, k), k, f.name(), provenance{group: g.Name})
		}
		entry := problem.SpecGenerator(rules, g.Name, drawSize(size, k))
		entry.Seed, entry.Count = s.rand(k, g.Name, size.String()).Int(1, maxSeed), 1
		input, warmed, err := s.generate(ctx, entry)
		if errors.As(err, new(suite.DrawError)) {
			return Input{}, false, nil
		} else if err != nil {
			return Input{}, false, s.generatorError(ctx, entry, err)
		}
		origin := fmt.Sprintf("the spec, size %s, seed %d", entry.Size, entry.Seed)
		return Input{testcase.Case{Input: input, Rules: g.rules}, g.Name, origin, entry, warmed}, true, nil
	}
}

// drawFrom draws from any spec until a group accepts the input. No [[generator]] gives the same.
func (s *Supply) drawFrom(ctx context.Context, rules *spec.Spec, size generate.Size, k int, origin string, from provenance) (in Input, ok bool, err error) {
	for i, drawn := 0, 0; i < drawsTried && drawn < drawnBytes && !ok && err == nil; i++ {
		var text bytes.Buffer
		if _, err := generate.Input(ctx, rules, s.rand(k, origin, size.String(), strconv.Itoa(i)), size, &text); err != nil {
			return Input{}, false, ctx.Err()
		}
		drawn += text.Len()
		in, ok, err = s.placeText(ctx, text.Bytes(), origin, from)
	}
	return in, ok, err
}

// placeText is place for a text, which goes to a file if it is large.
func (s *Supply) placeText(ctx context.Context, text []byte, origin string, from provenance) (Input, bool, error) {
	in, ok, err := s.place(ctx, testcase.Bytes(text), origin, from)
	if ok && len(text) > mediumBytes {
		in.Case.Input, err = s.suite.Read(ctx, bytes.NewReader(text))
	}
	return in, ok && err == nil, err
}
