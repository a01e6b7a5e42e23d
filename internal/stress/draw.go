package stress

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

const (
	// A draw gets a fifth of the budget, but at least minDrawTime. One takes that long if a
	// validator refuses nearly all that the spec allows.
	minDrawTime = 3 * time.Second

	// A stream is retired after maxMisses seeds that gave no input, and missesPerInput more for
	// each that gave one. It is also retired after maxStale inputs in a row that were not new.
	maxMisses, missesPerInput, maxStale = 3, 8, 500
)

// drawnSizes are the sizes that a search draws from a spec, and where in the order each starts.
// The larger ones find crashes and broken limits even where a brute force cannot answer.
var drawnSizes = []struct {
	size  generate.Size
	start float64
}{{generate.Small, 0}, {generate.Medium, maxTestSpan}, {generate.Max, 2 * maxTestSpan}}

// A drawing is a generator that the search adds to the problem's, to draw from a spec.
type drawing struct {
	*problem.Generator
	start float64
}

// addDrawings has the search draw inputs of each size from a spec, for a group.
func (s *session) addDrawings(rules *spec.Spec, group string, start float64) {
	for _, d := range drawnSizes {
		s.drawings = append(s.drawings, drawing{problem.SpecGenerator(rules, group, d.size), start + d.start})
	}
}

// drawFromSpec adds the drawings of the problem's spec, and of each group that narrows it.
func (s *session) drawFromSpec() {
	p := s.suite.Problem
	if p.InputSpec == nil {
		return
	}
	s.addDrawings(p.InputSpec, "", 0)
	for i, g := range p.Groups {
		same := func(earlier problem.Group) bool {
			return slices.Equal(earlier.Constraints, g.Constraints) && (g.Hidden || !earlier.Hidden)
		}
		if len(g.Constraints) > 0 && !slices.ContainsFunc(p.Groups[:i], same) {
			s.addDrawings(p.SpecOf(g.Name), g.Name, 0)
		}
	}
}

// isDrawing reports whether g is the search's, and not one of the problem's.
func (s *session) isDrawing(g *problem.Generator) bool {
	return slices.ContainsFunc(s.drawings, func(d drawing) bool { return d.Generator == g })
}

// drawingName is what a result calls an input of a drawing.
func (src source) drawingName() string {
	name := "the spec"
	if src.guessed {
		name = "the guessed spec"
	}
	if src.group != "" {
		name += " for group " + src.group
	}
	return fmt.Sprintf("a %s input of %s", src.generator.Size, name)
}

// A miss is the error of a seed for which a spec gave no input.
type miss struct{ error }

// draw generates a test whose generator has a spec.
func (s *session) draw(parent context.Context, t problem.Test) (testcase.Data, error) {
	limit := max(minDrawTime, s.Budget/5)
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	input, err := s.suite.Generate(ctx, t)
	switch {
	case err == nil || parent.Err() != nil:
	case ctx.Err() != nil:
		err = miss{fmt.Errorf("no valid one was found in %s", units.Duration(limit))}
	case errors.As(err, new(suite.DrawError)):
		err = miss{err}
	}
	return input, err
}

// missed reports whether err is a miss. If so it counts it, and retires a stream that has little else.
func (x *searcher) missed(st *stream, err error) bool {
	if !errors.As(err, new(miss)) {
		return false
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	st.misses, st.lastMiss = st.misses+1, err
	st.done = st.done || st.misses >= maxMisses+missesPerInput*st.generated
	return true
}

// checkDraws notes the first stream of a spec that gave no input. If the spec alone is to
// blame and there was no other new input, it returns a JE instead.
func (x *searcher) checkDraws() *attempt {
	i := slices.IndexFunc(x.streams, func(st *stream) bool { return st.misses > 0 && st.generated == 0 })
	if i < 0 {
		return nil
	}
	st, p := x.streams[i], x.suite.Problem
	src := x.generatorSource(st.generator, 0)
	switch {
	case !src.guessed && len(p.Validators) == 0 && x.tally.newInputs == 0:
		return judgeError(src, testcase.Case{}, st.lastMiss)
	case !x.hidden(src):
		x.note("The search could not make %s: %s", src.drawingName(), firstAndLastLine(st.lastMiss.Error()))
	}
	return nil
}
