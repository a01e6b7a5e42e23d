package guess

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

const (
	maxPlaces  = 6         // at which one column's range is asked for
	maxCount   = 2_000_000 // a count or a length that may be this large is taken as unchecked
	exactCount = 2000      // a limit on a count that is larger is taken to be a round number
	drawsTried = 3         // before a size is taken as refused
)

// Widen is [Spec] for examples that a validator accepts, with the ranges that the validator has.
// refusal returns its message for an input, or "" if it accepts that. A range is read from the
// message where it states one, and is otherwise found by a search. One that the validator does not
// check stays as it was guessed. The spec may still allow inputs that the validator refuses.
func Widen(ctx context.Context, examples [][]byte, refusal func(input []byte) string) (*spec.Spec, error) {
	d, err := find(ctx, examples)
	if err != nil {
		return nil, err
	}
	p := &prober{draft: d, refusal: refusal}
	var scalars, unstated []*column
	for _, c := range d.columns() {
		if c.number == nil || len(c.values) == 0 {
			continue
		}
		if !p.widenNumber(c, scalars) && c.isSize {
			unstated = append(unstated, c)
		}
		if c.isScalar() && c.line.block != d.caseCount {
			scalars = append(scalars, c)
		}
	}
	for _, c := range unstated {
		p.widenSize(ctx, c)
	}
	for _, c := range d.columns() {
		if c.number == nil {
			p.widenText(ctx, c)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return d.parse()
}

func (d *draft) parse() (*spec.Spec, error) {
	return spec.Parse("the guessed spec", []byte(d.String()))
}

// limits are the ends of a column's range, by the index of the value at which they were found.
type limits map[int]int

// widenNumber sets the range of c, and reports whether the validator states it.
func (p *prober) widenNumber(c *column, scalars []*column) (stated bool) {
	earlier := slices.Clone(scalars)
	for _, e := range c.line.columns[:slices.Index(c.line.columns, c)] {
		if e.isWhole() && !e.isScalar() && !e.literal {
			earlier = append(earlier, e)
		}
	}
	if !c.isWhole() {
		earlier = nil
	}
	_, _, stated = p.declared(c, 0)
	if !stated && c.isSize { // another count alone makes the example invalid
		return false
	}
	lows, highs := limits{}, limits{}
	for i := range c.values {
		if i > 0 && i < len(c.values)-1 && (len(highs) >= maxPlaces || !lows.inDoubt(c, earlier, i) && !highs.inDoubt(c, earlier, i)) {
			continue
		}
		lo, hi, ok := 0, 0, false
		if stated {
			lo, hi, ok = p.declared(c, i)
		} else if lo, hi, ok = p.search(c, i); !ok {
			return false
		}
		if ok {
			lows[i], highs[i] = lo, hi
		}
	}
	if len(highs) == 0 {
		return false
	}
	lo, hi := slices.Min(slices.Collect(maps.Values(lows))), slices.Max(slices.Collect(maps.Values(highs)))
	lower, upper := lows.relations(c, earlier), highs.relations(c, earlier)
	if !lows.constant() && lower == nil {
		lower = c.lower
	}
	if !highs.constant() && upper == nil {
		upper = c.upper
	}
	// Where a constant explains the limits too, it is likelier than all but the last index of a list.
	if lows.constant() {
		lower = nil
	}
	if highs.constant() {
		upper = slices.DeleteFunc(upper, func(b bound) bool { return c.isScalar() || !b.isSize || b.add != lo-1 || b.least < b.most })
	}
	c.lo, c.hi, c.lower, c.upper = min(lo, c.least), max(hi, c.most), lower[:min(1, len(lower))], upper[:min(1, len(upper))]
	if len(c.upper) > 0 {
		c.hi = maxMagnitude
	}
	if len(c.lower) > 0 {
		c.lo = min(c.lo, c.lower[0].lo+c.lower[0].add)
	}
	if stated && c.isScalar() {
		p.widenScalar(c, earlier)
	}
	return stated
}

// search finds how far value i of c may go, if the validator checks that.
func (p *prober) search(c *column, i int) (lo, hi int, ok bool) {
	if hi, ok = furthest(c.values[i], maxMagnitude, maxMagnitude, func(v int) bool { return p.askWith(c, i, c.constant(v)) == "" }); !ok {
		return 0, 0, false
	}
	lo, ok = furthest(-c.values[i], maxMagnitude, maxMagnitude, func(v int) bool { return p.askWith(c, i, c.constant(-v)) == "" })
	if !ok {
		lo = -c.lo
	}
	return -lo, hi, true
}

// widenScalar asks for the range of c where the numbers before it on its line are at their
// greatest. That shows the constant in a bound such as min(n*(n-1)/2, 100000).
func (p *prober) widenScalar(c *column, earlier []*column) {
	for _, e := range earlier {
		if e.line == c.line && e.hi < maxMagnitude {
			defer func(old string) { *e.places[0] = old }(*e.places[0])
			*e.places[0] = strconv.Itoa(e.hi)
		}
	}
	if _, hi, ok := p.declared(c, 0); ok {
		c.hi = max(hi, c.most)
	}
}

func (l limits) constant() bool { return len(slices.Compact(slices.Collect(maps.Values(l)))) == 1 }

// relations returns each earlier number that, give or take 1, is the limit of c wherever that is known.
func (l limits) relations(c *column, earlier []*column) (found []bound) {
	for _, e := range earlier {
		adds := limits{}
		for i, limit := range l {
			adds[i] = limit - e.valueAt(c, i)
		}
		for _, add := range adds {
			if adds.constant() && -1 <= add && add <= 1 {
				found = append(found, bound{e, add})
			}
			break
		}
	}
	return found
}

// inDoubt reports whether the bounds that explain the limits so far disagree about value i.
func (l limits) inDoubt(c *column, earlier []*column, i int) bool {
	predicted := limits{}
	for j, b := range l.relations(c, earlier) {
		predicted[j] = b.valueAt(c, i) + b.add
	}
	if l.constant() {
		predicted[-1] = slices.Collect(maps.Values(l))[0]
	}
	return len(predicted) > 0 && !predicted.constant()
}

// widenSize raises a count as far as the validator accepts inputs that are drawn with it.
func (p *prober) widenSize(ctx context.Context, c *column) {
	guessed := c.hi
	limit, ok := furthest(c.most, maxCount, exactCount, func(v int) bool {
		c.hi = v
		return p.acceptsDraw(ctx, fmt.Sprintf("%s == %d", c.name, v))
	})
	if c.hi = guessed; ok {
		c.hi = limit
	}
}

// acceptsDraw reports whether the validator accepts one of a few small inputs of the draft that keep some rules.
func (p *prober) acceptsDraw(ctx context.Context, rules ...string) bool {
	s, err := p.parse()
	if err == nil {
		s, err = s.With("a probe", rules)
	}
	for i := 0; i < drawsTried && err == nil; i++ {
		var input strings.Builder
		if _, err = generate.Input(ctx, s, kit.NewRand(strconv.Itoa(i)), generate.Small, &input); err == nil && p.ask(input.String()) == "" {
			return true
		}
	}
	return false
}

// runPattern splits a pattern such as [a-z]{1,8} into its class and its counts.
var runPattern = lazy.Regexp(`^(\[(?:[^\]\\]|\\.)*\])(\{[\d,]+\})?$`)

// widenText widens a pattern that is one class of characters, repeated.
func (p *prober) widenText(ctx context.Context, c *column) {
	m := runPattern().FindStringSubmatch(c.pattern)
	if m == nil || len(c.tokens) == 0 {
		return
	}
	class, counts := m[1], m[2]
	last := len(c.tokens) - 1
	token := []rune(c.tokens[last])
	if len(token) == 0 {
		return
	}
	if c.length.of == nil {
		accepts := func(n int) bool { return p.askWith(c, last, string(slices.Repeat(token, n/len(token)+1)[:n])) == "" }
		lo, hi := lengthRange(c.tokens)
		if longest, ok := furthest(len(token), maxCount, maxCount, accepts); ok {
			shortest, _ := furthest(-len(token), 0, 0, func(n int) bool { return n < 0 && accepts(-n) })
			counts = times(min(lo, -shortest), max(hi, longest))
		}
	}
	// A validator that accepts a stray character does not check the class.
	if p.askWith(c, last, "`"+string(token[1:])) != "" {
		seen := c.tokens
		for _, letters := range []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"} {
			if p.takesLast(ctx, c, letters, counts) {
				seen = append(slices.Clip(seen), letters)
			}
		}
		class = alphabet(seen)
	}
	c.pattern = class + counts
}

// takesLast reports whether c, which has had some of the letters, may have the last of them.
// That may take large counts, as when a letter names one of k things.
func (p *prober) takesLast(ctx context.Context, c *column, letters, counts string) bool {
	i := slices.IndexFunc(c.tokens, func(token string) bool { return strings.ContainsAny(token, letters[:2]) })
	if i < 0 {
		return false
	}
	token, last := c.tokens[i], letters[len(letters)-1:]
	at := strings.IndexAny(token, letters[:2])
	if p.askWith(c, i, token[:at]+last+token[at+1:]) == "" {
		return true
	}
	var rules []string
	for _, n := range p.columns() {
		if n.isSize && n.isScalar() {
			rules = append(rules, fmt.Sprintf("%s >= %d", n.name, min(n.hi, len(letters))))
		}
	}
	c.pattern = last + counts
	return rules != nil && p.acceptsDraw(ctx, rules...)
}
