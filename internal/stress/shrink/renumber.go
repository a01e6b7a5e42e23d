package shrink

import (
	"slices"
	"strconv"
)

// renumber rewrites the fields that name items of the axis, in parts that have
// already been cut. edges is the rule to contract, or -1.
func (c cut) renumber(parts [][]row, edges int) bool {
	var merged []int
	if edges >= 0 {
		merged = c.merge(parts[edges])
	}
	for ri, rl := range c.rules {
		if !c.touches(ri) {
			continue
		}
		own := rl.rows.follows(c.axis) || rl.cols.follows(c.axis)
		// Lines can go only if their count governs nothing else.
		droppable := rl.rows.mul == 1 && rl.rows.add == 0 && !rl.rows.product && !own && c.soleUser(ri)
		if own && ri != edges && c.renumberOwn(parts, ri) {
			continue
		}
		out := make([]row, 0, min(len(parts[ri]), 1024))
		pairs := map[[2]string]bool{}
		for _, r := range parts[ri] {
			next := c.renumberRow(ri, r, merged, droppable && c.mode == drop)
			if next == nil && len(r) > 0 {
				continue
			}
			if ri == edges && (next[0] != r[0] || next[1] != r[1] || r[0] != r[1]) {
				pair := [2]string{min(next[0], next[1]), max(next[0], next[1])}
				if next[0] == next[1] || pairs[pair] {
					continue
				}
				pairs[pair] = true
			}
			out = append(out, next)
		}
		parts[ri] = out
		if droppable {
			c.setCount(parts, rl.rows.of, len(out))
		} else if rl.rows.counted() && rl.rows.value(parts) != len(out) {
			return false
		}
	}
	return true
}

func (c cut) touches(ri int) bool {
	for f := range c.refs {
		if f.rule == ri {
			return true
		}
	}
	return false
}

func (c cut) soleUser(ri int) bool {
	a := c.rules[ri].rows.of
	for i, r := range c.rules {
		if i != ri && r.rows.follows(a) || r.cols.follows(a) {
			return false
		}
	}
	return true
}

// renumberRow returns nil if the row names an item that is gone and may go too.
func (c cut) renumberRow(ri int, r row, merged []int, mayDrop bool) row {
	out := slices.Clone(r)
	names, firstCol, firstAt := 0, -1, 0
	for col, token := range r {
		f := c.fieldOf(ri, r, col)
		if !c.refs[f] || col == 0 && c.rules[ri].ragged && !c.tagged[ri] && countsRest(r, 0) {
			continue
		}
		if letter := c.seen[f].letter; letter != 0 {
			out[col] = c.renumberLetters(token, letter)
			continue
		}
		v, ok := integer(token)
		if v -= c.base; !ok || v < 0 || v > c.n {
			continue
		}
		kept := c.kept
		if names++; names%2 == 0 {
			kept = c.cols
		}
		at, found := slices.BinarySearch(kept, v)
		switch {
		case c.mode == bound:
			at = min(v, len(kept)-1)
		case v == c.n:
		case merged != nil && merged[v] >= 0:
			at = merged[v]
		case c.mode == extent:
			at = min(at, len(kept)-1)
			c.resize(r, out, col+len(c.refs), kept, v, at)
		case found:
		case mayDrop:
			return nil
		case names == 1 && f.col >= 0 && !c.rules[ri].header:
			// A range keeps what is left of it: its start moves up, its end down.
			at = min(at, len(kept)-1)
			firstCol, firstAt = col, at
		default:
			at = max(at-1, 0)
		}
		if before, _ := integer(r[max(firstCol, 0)]); names == 2 && firstCol >= 0 && firstAt > at && before-c.base <= v && !c.square(c.axis) {
			at = firstAt
		}
		out[col] = strconv.Itoa(at + c.base)
	}
	return out
}

// resize makes a length that started at item from cover what is left of it.
func (c cut) resize(r, out row, col int, kept []int, from, at int) {
	if col >= len(r) {
		return
	}
	if length, ok := integer(r[col]); ok && length > 0 && from+length <= c.n {
		end, _ := slices.BinarySearch(kept, from+length)
		out[col] = strconv.Itoa(max(end-at, 1))
	}
}

func (c cut) renumberLetters(word string, first byte) string {
	out := []byte(word)
	for i, ch := range out {
		if v := int(ch) - int(first); v >= 0 && v < c.n {
			at, found := slices.BinarySearch(c.kept, v)
			if !found && c.mode == clamp {
				at = max(at-1, 0)
			}
			out[i] = first + byte(min(at, len(c.kept)-1))
		}
	}
	return string(out)
}

// renumberOwn handles a list with one name for each item: a permutation, whose
// ranks are kept, or parents, where a parent that is gone hands on to its own.
func (c cut) renumberOwn(parts [][]row, ri int) bool {
	rl := c.rules[ri]
	across := rl.rows.mul == 0
	if rl.chars || rl.ragged || c.mode == bound || !across && (rl.cols.mul > 0 || c.refs[field{rule: ri, col: 1}]) {
		return false
	}
	before, after := listOf(c.old[ri], across), listOf(parts[ri], across)
	offset := c.n - len(before)
	if offset != 0 && offset != 1 || len(after) == 0 {
		return false
	}
	ranks := slices.Sorted(slices.Values(after))
	distinct := offset == 0 && len(slices.Compact(slices.Sorted(slices.Values(before)))) == c.n
	if distinct && c.mode != drop {
		for i, v := range after {
			at, _ := slices.BinarySearch(ranks, v)
			after[i] = at + c.base
		}
	} else if c.mode == clamp {
		return false
	} else {
		c.followParents(before, after, offset)
	}
	rows := slices.Clone(parts[ri])
	if across {
		rows[0] = make(row, len(after))
	}
	for i, v := range after {
		if across {
			rows[0][i] = strconv.Itoa(v)
		} else {
			rows[i] = withCount(rows[i], 0, v)
		}
	}
	parts[ri] = rows
	return true
}

func (c cut) followParents(parent, names []int, offset int) {
	// Each item that is gone is walked through once, so cycles end too.
	answer := map[int]int{}
	for i, v := range names {
		var path []int
		result := c.base
		for {
			if known, ok := answer[v]; ok {
				result = known
				break
			}
			if v < c.base {
				result = v
				break
			}
			if at, found := slices.BinarySearch(c.kept, v-c.base); found {
				result = at + c.base
				break
			}
			entry := v - c.base - offset
			if entry < 0 || entry >= len(parent) {
				break
			}
			answer[v], path, v = c.base, append(path, v), parent[entry]
		}
		for _, gone := range path {
			answer[gone] = result
		}
		names[i] = result
	}
}

// listOf reads the numbers of a line, or the first number of each line.
func listOf(rows []row, across bool) []int {
	var out []int
	for _, r := range rows {
		if !across {
			r = r[:min(1, len(r))]
		}
		for _, token := range r {
			v, _ := integer(token)
			out = append(out, v)
		}
	}
	return out
}

// merge joins each vertex that is cut to a kept one along the edges, so a tree
// stays a tree and a connected graph connected. It returns the new numbers, -1
// for a vertex that reaches no kept one.
func (c cut) merge(edges []row) []int {
	parent := appendRange(nil, 0, c.n)
	number := slices.Repeat([]int{-1}, c.n)
	for at, v := range c.kept {
		number[v] = at
	}
	find := func(v int) int {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for _, e := range edges {
		u, _ := integer(e[0])
		v, _ := integer(e[1])
		if u, v = u-c.base, v-c.base; min(u, v) < 0 || max(u, v) >= c.n {
			continue
		}
		if u, v = find(u), find(v); number[u] < 0 {
			parent[u] = v
		} else if number[v] < 0 {
			parent[v] = u
		}
	}
	for v := range number {
		number[v] = number[find(v)]
	}
	return number
}
