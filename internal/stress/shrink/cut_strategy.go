package shrink

import (
	"maps"
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

const (
	maxSampledCases = 200 // enough to tell which fields fit an axis
	// A field probably indexes an axis if its values reach this share of the length.
	// One with few values may miss the high indices by chance, so it needs less.
	likelyReach, likelyReachOfFew, fewValues = 0.5, 0.1, 6
)

// A mode says what happens to an index of an item that was cut.
type mode int

const (
	dropRow        mode = iota // its row is deleted
	moveToNeighbor             // it becomes the index of an adjacent kept item
	contractEdge               // its row is an edge, and the two ends are merged
	resizeRange                // it starts a range, whose length in a later column is adjusted too
	capValue                   // nothing is renumbered, but values stay within the count
)

// A strategy is one guess at which fields index an axis, and how to renumber them.
type strategy struct {
	indexFields map[field]bool
	mode        mode
	base        int // the index of the first item

	invalid, valid, failing int // candidates so far; valid includes failing
}

func (st *strategy) record(o Outcome) {
	switch o {
	case Fails:
		st.failing++
		st.valid++
	case Passes:
		st.valid++
	case Invalid:
		st.invalid++
	}
}

// score is a smoothed rate of valid candidates, in which failing ones count triple.
func (st *strategy) score() int {
	return 100 * (1 + 2*st.failing + st.valid) / (2 + st.valid + 2*st.invalid)
}

// ruledOut allows three more invalid candidates for each valid one.
func (st *strategy) ruledOut(maxInvalid int) bool { return st.invalid >= maxInvalid+3*st.valid }

// rankedStrategies returns the strategies of an axis, the most promising first.
func (sc *schema) rankedStrategies(a axis) []*strategy {
	return slices.SortedStableFunc(slices.Values(sc.strategies[a]), func(x, y *strategy) int { return y.score() - x.score() })
}

// axes lists everything that might be an axis, last first: queries come after
// the data that they refer to, and are best cut before it.
func (sc *schema) axes() (out []axis) {
	add := func(a axis) {
		if !slices.Contains(out, a) {
			out = append(out, a)
		}
	}
	for _, r := range slices.Backward(sc.Rules) {
		for _, z := range []infer.Size{r.Rows, r.Cols} {
			if !z.Fixed() {
				add(z.Of)
			}
			if z.Product {
				add(z.By)
			}
		}
	}
	// An early header may count items that have no rows, like the vertices of an edge list.
	for ri, r := range sc.Rules {
		for col := 0; r.Header && col < r.Cols.Add && ri < 2; col++ {
			add(axis{Rule: ri, Col: col})
		}
	}
	return out
}

// analyze gives the schema its field statistics and strategies, unless it has them.
func (in *parsedInput) analyze() {
	if in.Stats != nil {
		return
	}
	fields, axes := in.LearnFields(in.Input), in.axes()
	reach := in.measureReach(axes)
	for _, a := range axes {
		fitting := filter(fields, func(f field) bool {
			r, ok := reach[a][f]
			isCount := in.inHeader(f) && (f.Axis() == a || in.Uses(f.Axis()))
			isTag := in.Tagged[f.Rule] && f.Col == 0
			return ok && r <= 1 && !isCount && !isTag
		})
		likely := filter(fitting, func(f field) bool {
			return reach[a][f] > likelyReach || in.inHeader(f) || in.Stats[f].N < fewValues && reach[a][f] > likelyReachOfFew
		})
		closest := filter(fitting, func(f field) bool {
			return !slices.ContainsFunc(axes, func(b axis) bool { return in.Uses(b) && reach[b][f] > reach[a][f] && reach[b][f] <= 1 })
		})
		in.addStrategies(a, fitting, likely, closest)
	}
}

// measureReach returns each field's largest value as a share of each axis's
// length. It is above 1 if the field cannot index the axis.
func (in *parsedInput) measureReach(axes []axis) map[axis]map[field]float64 {
	reach := map[axis]map[field]float64{}
	for _, a := range axes {
		reach[a] = map[field]float64{}
	}
	for _, blocks := range in.Cases[:min(len(in.Cases), maxSampledCases)] {
		stats := in.Stats
		if len(in.Cases) > 1 {
			_, stats = in.CollectStats(blocks)
		}
		for _, a := range axes {
			n := in.Length(blocks, a)
			for f, st := range stats {
				share := 2.0
				if st.Numeric && st.Lo >= -1 && n > 0 {
					share = float64(st.Hi) / float64(n)
				} else if st.Letter != 0 && st.Hi < n && n <= 26 {
					share = float64(st.Hi+1) / float64(n)
				}
				reach[a][f] = max(reach[a][f], share)
			}
		}
	}
	return reach
}

// addStrategies lists the strategies of an axis, likeliest first. It is given the
// fields whose values fit the axis, those of them that come near its length, and
// those that fit no other axis better.
func (in *parsedInput) addStrategies(a axis, fitting, likely, closest []field) {
	add := func(fields []field, modes ...mode) { in.addStrategy(a, fields, modes) }
	inBody := func(f field) bool { return !in.inHeader(f) }
	// A block with a row for each item describes the items, and seldom indexes them.
	elsewhere := func(f field) bool {
		rows := in.Rules[f.Rule].Rows
		return inBody(f) && (!rows.Uses(a) || rows.Add != 0)
	}
	// Indices come first in a record; weights, lengths and directions follow.
	leading := func(fields []field, n int) []field {
		return filter(fields, func(f field) bool { return elsewhere(f) && f.Col >= 0 && (f.Col < n || f.Tag != "" && f.Col == n) })
	}
	ofRule := func(ri int) []field { return filter(fitting, func(f field) bool { return f.Rule == ri }) }
	headers := filter(fitting, in.inHeader)

	if in.Uses(a) {
		in.strategies[a] = []*strategy{{}} // nothing indexes the axis
	} else if len(headers) == len(fitting) {
		return
	}
	if slices.ContainsFunc(in.Rules, func(r infer.Rule) bool { return r.Rows.Uses(a) && !r.Cols.Fixed() || r.Cols.Uses(a) && !r.Rows.Fixed() }) {
		// The axis is a side of a grid, so records may hold rectangles or coordinate pairs.
		for ri := range in.Rules {
			add(leading(ofRule(ri), 2), resizeRange, moveToNeighbor)
		}
		for parity := range 2 {
			add(filter(fitting, func(f field) bool { return f.Col >= 0 && f.Col%2 == parity }), moveToNeighbor)
		}
	}
	if in.Uses(a) {
		add(headers, capValue)
	}
	add(append(leading(likely, 2), headers...), contractEdge, dropRow, moveToNeighbor)
	// The items' own words may fit by chance, as a pattern of R and U does among 21 letters.
	add(filter(likely, elsewhere), dropRow, moveToNeighbor)
	add(likely, dropRow, moveToNeighbor)
	add(filter(likely, inBody), contractEdge, dropRow, moveToNeighbor)
	for ri := range slices.Backward(in.Rules) {
		add(leading(ofRule(ri), 1), dropRow)
	}
	add(leading(fitting, 2), contractEdge, dropRow, moveToNeighbor)
	add(closest, dropRow, moveToNeighbor)
	add(fitting, contractEdge, moveToNeighbor, capValue)
}

// addStrategy adds a strategy for each mode and possible base, unless the axis has it.
func (in *parsedInput) addStrategy(a axis, fields []field, modes []mode) {
	set, hasZero, hasLength := map[field]bool{}, false, false
	for _, f := range fields {
		set[f] = true
		if st := in.Stats[f]; st.Numeric {
			hasZero = hasZero || st.Lo <= 0
			hasLength = hasLength || len(in.Cases) == 1 && st.Hi == in.Length(in.Cases[0], a)
		}
	}
	bases := []int{1}
	if hasZero && !hasLength {
		bases = []int{0, 1}
	}
	for _, base := range bases {
		for _, m := range modes {
			same := func(st *strategy) bool { return st.mode == m && st.base == base && maps.Equal(st.indexFields, set) }
			if len(set) > 0 && (m != contractEdge || in.edgeRule(set) >= 0) && !slices.ContainsFunc(in.strategies[a], same) {
				in.strategies[a] = append(in.strategies[a], &strategy{indexFields: set, mode: m, base: base})
			}
		}
	}
}

func (sc *schema) inHeader(f field) bool { return sc.Rules[f.Rule].Header }

// edgeRule returns the first rule whose rows start with two indices, or -1.
func (sc *schema) edgeRule(indexFields map[field]bool) int {
	for ri, r := range sc.Rules {
		if !r.Rows.Fixed() && !r.Ragged && r.Cols.Fixed() && r.Cols.Add >= 2 &&
			indexFields[field{Rule: ri, Col: 0}] && indexFields[field{Rule: ri, Col: 1}] {
			return ri
		}
	}
	return -1
}
