package bossroom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/kit"
)

// A span is the columns lo+1 to hi, counted from 1.
type span struct{ lo, hi int }

// A route says where the winning interval should go from the top row down. Most
// patterns are random, and the interval is steered by the choice of rows.
type route struct {
	from, to span
	blank    span // only R here, in every pattern
	bias     int  // see randomPattern
	run      int  // a pattern is repeated up to this many times
	life     int  // how many rows have a winning room
	jumps    int  // 1: the top row moves lo to from.lo; 2: the next also moves hi to from.hi
	smooth   bool // adjust the patterns so that an end can always move, and can stop at its goal
}

// lasting draws a route of any kind, so that small dungeons show every way in
// which an interval starts, moves, stays and ends.
func (d *dungeon) lasting(r *kit.Rand) {
	k := len(d.patterns)
	rt := route{from: span{d.m - 1, d.m}, life: d.n, run: 1, bias: kit.Pick(r, 0, 1, -1, 0, 2, -2)}
	if d.m > 100 && r.Chance(1, 4) {
		rt.bias = kit.Pick(r, -4, -6, 4)
	}
	rt.jumps = r.Int(0, min(2, k-1))
	if rt.jumps > 0 {
		rt.from.lo = r.Int(0, d.m-1)
	}
	if rt.jumps > 1 {
		rt.from.hi = r.Int(rt.from.lo+1, d.m)
	}
	if r.Chance(1, 4) {
		rt.from = span{} // the interval may move left at any speed
		rt.jumps = 0
	} else if r.Chance(1, 2) {
		rt.to.lo = r.Int(0, rt.from.lo)
		rt.to.hi = r.Int(rt.to.lo+1, rt.from.hi)
	}
	if k > rt.jumps+1 && d.n > 2 && r.Chance(2, 5) {
		rt.life = r.Int(d.n/2, d.n-1)
	}
	if r.Chance(1, 5) {
		rt.run = 2 + d.n/20
	}
	d.follow(r, rt)
}

// steered follows the route that its options give: from, to and blank
// (each =FIRST-LAST, in columns), bias=B, run=ROWS and life=ROWS.
func (d *dungeon) steered(r *kit.Rand, options []string) error {
	rt := route{from: span{0, d.m}, to: span{0, 1}, life: d.n, run: 1, jumps: 2, smooth: true}
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		var err error
		switch key {
		case "from":
			rt.from, err = parseSpan(value, d.m)
		case "to":
			rt.to, err = parseSpan(value, d.m)
		case "blank":
			rt.blank, err = parseSpan(value, d.m)
		case "run":
			rt.run, _, err = parseSize(value, d.n)
		case "life":
			rt.life, _, err = parseSize(value, d.n)
		case "bias":
			if _, err = fmt.Sscan(value, &rt.bias); err == nil && (rt.bias < -16 || rt.bias > 16) {
				err = fmt.Errorf("expected -16 to 16, found %d", rt.bias)
			}
		default:
			return fmt.Errorf("unknown option %q: use from, to, blank, bias, run or life", option)
		}
		if err != nil {
			return fmt.Errorf("option %s: %w", key, err)
		}
	}
	if rt.from.hi == d.m {
		rt.jumps = 1
	}
	need := rt.jumps + 1
	if rt.life < d.n {
		need++
	}
	if len(d.patterns) < need {
		return fmt.Errorf("this route needs a K of at least %d", need)
	}
	d.follow(r, rt)
	return nil
}

func parseSpan(arg string, m int) (span, error) {
	first, last, err := parseSize(arg, m)
	return span{first - 1, last}, err
}

// follow fills the dungeon. The first rt.jumps patterns make the jumps. If the
// interval is to end early, the last pattern is reserved for ending it.
func (d *dungeon) follow(r *kit.Rand, rt route) {
	usable := len(d.patterns)
	if rt.life < d.n {
		usable--
	}
	d.drawPatterns(r, rt, usable)
	lastU := make([][]int32, usable)
	for p := range lastU {
		lastU[p] = lastUTable(d.patterns[p])
	}

	d.rows = make([]byte, 1, d.n)
	at := span{int(lastU[0][d.m-1]), d.m}
	for len(d.rows) < rt.life && at.lo < at.hi {
		p, repeat := 1, 1
		if len(d.rows) > 1 || rt.jumps < 2 {
			p = choosePattern(lastU, r.Int(0, usable-1), at, rt.goal(len(d.rows)))
		}
		if rt.run > 1 {
			repeat = r.Int(1, min(rt.run, rt.life-len(d.rows)))
		}
		at = at.below(lastU[p])
		for range repeat {
			d.rows = append(d.rows, byte(p))
		}
	}
	if rt.life < d.n {
		// Only the marks under the interval change, so there is often a U just
		// beside it, from which a wrong solution restarts it in the rows below.
		setR(d.patterns[usable][at.lo:at.hi])
		d.rows = append(d.rows, byte(usable))
	}
	for len(d.rows) < d.n {
		d.rows = append(d.rows, byte(r.Int(0, len(d.patterns)-1)))
	}
	d.relabel(r)
}

func (d *dungeon) drawPatterns(r *kit.Rand, rt route, usable int) {
	for p := range d.patterns {
		d.patterns[p] = d.randomPattern(r, rt.bias)
		setR(d.patterns[p][rt.blank.lo:rt.blank.hi])
	}
	if rt.jumps > 0 {
		setR(d.patterns[0][rt.from.lo : d.m-1])
		setU(d.patterns[0], rt.from.lo)
	}
	if rt.jumps > 1 {
		setR(d.patterns[1][rt.from.hi:])
		setU(d.patterns[1], rt.from.lo)
		setU(d.patterns[1], rt.from.hi)
	}
	if !rt.smooth {
		return
	}
	free := d.patterns[rt.jumps:usable]
	for col := range d.m {
		// An end would stay for ever in a column of only U.
		if len(free) > 1 && !slices.ContainsFunc(free, func(p []byte) bool { return p[col] == 'R' }) {
			free[col%len(free)][col] = 'R'
		}
	}
	for _, pattern := range free {
		setU(pattern, rt.to.lo)
		setU(pattern, rt.to.hi)
	}
}

// goal is the leftmost that the interval should be in a row, counted from the top.
func (rt route) goal(row int) span {
	along := func(a, b int) int { return a + (b-a)*(row+1)/rt.life }
	return span{along(rt.from.lo, rt.to.lo), along(rt.from.hi, rt.to.hi)}
}

// choosePattern returns the first pattern from start on that keeps the interval
// non-empty and does not pass the goal, or else the one that passes it least.
func choosePattern(lastU [][]int32, start int, at, goal span) int {
	goal = span{min(goal.lo, at.lo), min(goal.hi, at.hi)}
	best, least := start, 2*maxSide+1
	for i := 0; i < len(lastU) && least > 0; i++ {
		p := start + i
		if p >= len(lastU) {
			p -= len(lastU)
		}
		next := at.below(lastU[p])
		if past := max(0, goal.lo-next.lo) + max(0, goal.hi-next.hi); next.lo < next.hi && past < least {
			best, least = p, past
		}
	}
	return best
}

// below is the interval in the next row down, given that row's table.
func (s span) below(lastU []int32) span { return span{int(lastU[s.lo]), int(lastU[s.hi])} }

// lastUTable gives for each column the last U at or before it, or 0.
func lastUTable(pattern []byte) []int32 {
	table := make([]int32, len(pattern)+1)
	var last int32
	for i, mark := range pattern {
		if col := int32(i + 1); mark == 'U' {
			last = col
		}
		table[i+1] = last
	}
	return table
}

// relabel shuffles the letters, so that the special patterns are not always A and B.
func (d *dungeon) relabel(r *kit.Rand) {
	label := make([]byte, len(d.patterns))
	for p := range label {
		label[p] = byte(p)
	}
	kit.Shuffle(r, label)
	for p, pattern := range slices.Clone(d.patterns) {
		d.patterns[label[p]] = pattern
	}
	for i, p := range d.rows {
		d.rows[i] = label[p]
	}
}

func setR(marks []byte) {
	for i := range marks {
		marks[i] = 'R'
	}
}

// setU marks a column, counted from 1. Column 0 is the wall and needs no mark.
func setU(pattern []byte, col int) {
	if col > 0 {
		pattern[col-1] = 'U'
	}
}
