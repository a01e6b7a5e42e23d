// Package generate writes inputs that a spec allows, in the shapes that a setter would try.
//
// It walks the spec once for each input (walk.go). Before it settles on a value, it looks
// ahead: interval arithmetic over the names that are still to come (estimate.go, total.go)
// tells whether a later range or rule would become impossible (check.go), and a search
// finds the values that remain (narrow.go). That is how h*w <= 1e5 narrows w, and a simple
// graph narrows m. Sizes are chosen in size.go, and other values follow a style (style.go),
// which in an extreme input follows a theme (extreme.go).
// The values of distinct tuples and of graphs are planned together (plan.go, graph.go).
// What looking ahead misses, a rule catches where it stands, and that round is drawn again.
package generate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// Version changes whenever a spec and a seed give other bytes than before.
const Version = "1"

// An input's weight stands for the time and memory that it takes. A character weighs 1.
const (
	numberWeight = 4
	textWeight   = 8             // besides its characters
	maxWeight    = 44_000_000    // sizes are chosen to stay under this
	refuseWeight = 3 * maxWeight // an input that must be heavier is refused
)

// Work is counted in steps of some nanoseconds, and never by the clock, so that a seed
// gives the same result on every machine.
const (
	baseWork      = 2_000_000   // any attempt may take this
	workPerWeight = 256         // and this for what it writes
	maxWork       = 300_000_000 // but no more than this
	retryWork     = 10_000_000  // for the failed attempts at one size
)

// A generator holds the state of one call of Input.
type generator struct {
	*outline
	ctx  context.Context
	spec *spec.Spec
	rand *kit.Rand
	env  *spec.Env
	mood

	out    []byte
	weight int64      // of out
	last   []spec.Int // by name.id: the latest number, length or count of rounds
	here   *block     // the innermost open block
	light  []*check   // the one check that sizes may break: that the input stays within its weight
	view
	wild bool // a round is being drawn again, so sizes vary even at Max
	cut  bool // the weight has kept a size below what the spec allows

	gaveUp error // why the size that was asked for was given up

	work, allowed int64
}

// Input writes one input that s allows. The same spec, size and state of r give the same
// bytes. If it finds none, it writes nothing, and the error names the rule in its way.
// If an input of size Max or Extreme is smaller than s allows, shortfall says why.
func Input(ctx context.Context, s *spec.Spec, r *kit.Rand, size Size, w io.Writer) (shortfall string, err error) {
	g := newGenerator(ctx, s, r)
	if err := g.search(size); err != nil {
		return "", err
	}
	if size >= Max {
		shortfall = g.shortfall()
	}
	_, err = w.Write(g.out)
	return shortfall, err
}

func (g *generator) shortfall() string {
	if g.gaveUp != nil {
		return g.gaveUp.Error()
	}
	// A round's share of the weight can cut a size though the whole input is far below it.
	if g.cut && g.weight > maxWeight/2 {
		return "drawing stops at about 11 million numbers or 44 million characters; write a generator for more"
	}
	return ""
}

func newGenerator(ctx context.Context, s *spec.Spec, r *kit.Rand) *generator {
	g := &generator{outline: newOutline(s), ctx: ctx, spec: s, rand: r}
	g.last = make([]spec.Int, g.ids)
	g.reset()
	g.allowed = retryWork
	g.light = []*check{{block: g.root, possible: g.isLight}}
	g.addChecks()
	g.narrowRanges()
	return g
}

func (g *generator) reset() {
	g.env, g.out, g.weight, g.here = g.spec.NewEnv(), g.out[:0], 0, g.root
	for _, v := range g.spec.Vars {
		if !g.listed[v.ID] {
			g.env.Drop(v)
		}
	}
	g.view = view{hidden: math.MaxInt}
	g.work, g.allowed, g.wild, g.cut = 0, baseWork, false, false
}

// search makes attempts until one is valid. Where those of the size asked for keep
// failing, it turns to other sizes.
func (g *generator) search(size Size) error {
	if size == Mixed {
		size = kit.Pick(g.rand, Small, Small, Small, Small, Small, Small, Small, Medium, Medium, Medium, large, Max)
	}
	g.reset()
	least := g.weigh(g.root, 0, lightest)
	if least > refuseWeight {
		return tooLarge(g.heaviestStep())
	}
	limit := int64(maxWeight)
	var spent, peak int64
	for tries := 1; ; tries++ {
		now := size
		if size < large && tries > 30 {
			now = kit.Pick(g.rand, Small, Small, Small, Medium)
		}
		m := g.newMood(now, least, limit)
		if size >= large && tries%2 == 0 { // smaller values may meet a rule such as sum(a*b) <= 1e9 at this size
			m.tame, m.reach = true, 1024>>(2*tries)
		}
		err := g.attempt(m)
		if err == nil && g.ambiguous {
			err = g.readBack()
		}
		if err == nil || g.ctx.Err() != nil {
			return g.ctx.Err()
		}
		spent, peak = spent+g.work+500, max(peak, g.weight)
		switch {
		case size < large && spent > retryWork:
			return err
		case size >= large && (spent > retryWork || tries >= 30):
			g.gaveUp = cmp.Or(g.gaveUp, err)
			if limit = min(limit, peak) / 8; limit < max(mediumWeight, least) {
				size = Medium
			}
			spent, peak, tries = 0, 0, 0
		}
	}
}

func (g *generator) attempt(m mood) error {
	g.reset()
	g.mood, g.root.limit = m, m.limit
	g.allow(min(m.limit, mediumWeight)) // choosing sizes comes before any output
	for _, n := range g.names {
		n.trade = trade{}
	}
	g.restyle(g.root)
	return g.steps(g.root)
}

// readBack validates the input, since a reader may split it otherwise than it was written.
func (g *generator) readBack() error {
	err := g.spec.Validate(g.ctx, bytes.NewReader(g.out))
	g.work += int64(len(g.out))
	if invalid, ok := errors.AsType[*spec.Invalid](err); ok {
		return fmt.Errorf("%v: the inputs drawn do not read back (%w); make branches, closing lines and texts differ from what can follow them", g.doubt, invalid)
	}
	return err
}

// spend counts work, and reports whether the attempt may go on.
func (g *generator) spend(work int64) bool {
	before := g.work
	if g.work += work; before>>16 != g.work>>16 && g.ctx.Err() != nil {
		g.allowed = -maxWork
	}
	return g.work <= g.allowed
}

// allow lets the attempt do the work that so much output needs.
func (g *generator) allow(weight int64) {
	if g.allowed > 0 {
		g.allowed = max(g.allowed, min(maxWork, baseWork+workPerWeight*weight))
	}
}

// charge accounts for output that is about to be written.
func (g *generator) charge(pos spec.Pos, weight int64) error {
	if g.weight += weight; g.weight > refuseWeight {
		return tooLarge(pos)
	}
	if need := int(min(4*weight, 1<<22)); cap(g.out)-len(g.out) < need { // append alone would copy five times as much
		g.out = slices.Grow(g.out, max(need, len(g.out)))
	}
	if g.allow(g.weight); !g.spend(weight) {
		return fmt.Errorf("%v: finding values takes too long; simplify the counts and rules here, or write a generator", pos)
	}
	return nil
}

func tooLarge(pos spec.Pos) error {
	return fmt.Errorf("%v: the input would have over 30 million numbers or 120 million characters; lower the counts, or write a generator", pos)
}

// unmet says that what was written at pos could not be met.
func unmet(pos spec.Pos, text string, why any) error {
	return &unmetError{pos, text, why}
}

// An unmetError is put into words only if it is the last of the many that retries make.
type unmetError struct {
	pos  spec.Pos
	text string
	why  any
}

func (e *unmetError) Error() string {
	return fmt.Sprintf("%v: cannot meet %q: %v; change it, or the ranges that it depends on", e.pos, e.text, e.why)
}
