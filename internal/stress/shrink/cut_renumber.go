package shrink

import (
	"slices"
	"strconv"

	"github.com/judge/judge/internal/spec/infer"
)

// renumber rewrites the index fields in blocks that have already been cut, and
// reports whether the counts still match. edges is the rule to contract, or -1.
func (c cut) renumber(blocks [][]row, edges int) bool {
	var merged []int
	if edges >= 0 {
		merged = c.contract(blocks[edges])
	}
	for ri, rl := range c.Rules {
		perItem := rl.Rows.Uses(c.axis) || rl.Cols.Uses(c.axis)
		if !c.hasIndexField(ri) || perItem && ri != edges && c.renumberPerItem(blocks, ri) {
			continue
		}
		canDrop := !perItem && c.hasOwnCount(ri)
		out := make([]row, 0, min(len(blocks[ri]), 1024))
		seenEdges := map[[2]string]bool{}
		for _, r := range blocks[ri] {
			next := c.renumberRow(ri, r, merged, canDrop && c.mode == dropRow)
			if next == nil && len(r) > 0 {
				continue
			}
			// Delete loops and parallel edges, except for an unchanged loop.
			if ri == edges && (next[0] != r[0] || next[1] != r[1] || r[0] != r[1]) {
				edge := [2]string{min(next[0], next[1]), max(next[0], next[1])}
				if next[0] == next[1] || seenEdges[edge] {
					continue
				}
				seenEdges[edge] = true
			}
			out = append(out, next)
		}
		blocks[ri] = out
		if canDrop {
			setCount(blocks, rl.Rows.Of, len(out))
		} else if rl.Rows.Counted() && rl.Rows.Value(blocks) != len(out) {
			return false
		}
	}
	return true
}

func (c cut) hasIndexField(ri int) bool {
	for f := range c.indexFields {
		if f.Rule == ri {
			return true
		}
	}
	return false
}

// hasOwnCount reports whether a rule's rows are an axis that no other size uses,
// so that any of them can be deleted.
func (c cut) hasOwnCount(ri int) bool {
	z := c.Rules[ri].Rows
	for i, r := range c.Rules {
		if i != ri && r.Rows.Uses(z.Of) || r.Cols.Uses(z.Of) {
			return false
		}
	}
	return z.Mul == 1 && z.Add == 0 && !z.Product
}

// renumberRow returns nil if drop is set and the row refers to an item that was cut.
func (c cut) renumberRow(ri int, r row, merged []int, drop bool) row {
	out := slices.Clone(r)
	nth, startCol, newStart := 0, -1, 0
	for col, token := range r {
		f := c.FieldOf(ri, r, col)
		if !c.indexFields[f] || col == 0 && c.Rules[ri].Ragged && !c.Tagged[ri] && infer.StartsWithCount(r) {
			continue
		}
		if letter := c.Stats[f].Letter; letter != 0 {
			out[col] = c.renumberLetters(token, letter)
			continue
		}
		item, ok := infer.ParseInt(token)
		if item -= c.base; !ok || item < 0 || item > c.n {
			continue
		}
		kept := c.kept
		if nth++; nth%2 == 0 { // in a square grid, indices are pairs of row and column
			kept = c.keptCols
		}
		index, found := slices.BinarySearch(kept, item)
		switch {
		case c.mode == capValue:
			index = min(item, len(kept)-1)
		case item == c.n: // one past the end stays so
		case merged != nil && merged[item] >= 0:
			index = merged[item]
		case c.mode == resizeRange:
			index = min(index, len(kept)-1)
			if lengthCol := col + len(c.indexFields); lengthCol < len(r) {
				if length := infer.IntOrZero(r[lengthCol]); length > 0 && item+length <= c.n {
					end, _ := slices.BinarySearch(kept, item+length)
					out[lengthCol] = strconv.Itoa(max(end-index, 1))
				}
			}
		case found:
		case drop:
			return nil
		case nth == 1 && f.Col >= 0 && !c.Rules[ri].Header:
			// Two indices may be a range, so the first moves up and the second down.
			index = min(index, len(kept)-1)
			startCol, newStart = col, index
		default:
			index = max(index-1, 0)
		}
		if nth == 2 && startCol >= 0 && infer.IntOrZero(r[startCol])-c.base <= item && !c.square(c.axis) {
			index = max(index, newStart) // a range must not end before it starts
		}
		out[col] = strconv.Itoa(index + c.base)
	}
	return out
}

// renumberLetters renumbers a word in which each letter is an index, counted from first.
func (c cut) renumberLetters(word string, first byte) string {
	out := []byte(word)
	for i, ch := range out {
		if item := int(ch) - int(first); item >= 0 && item < c.n {
			index, found := slices.BinarySearch(c.kept, item)
			if !found && c.mode == moveToNeighbor {
				index = max(index-1, 0)
			}
			out[i] = first + byte(min(index, len(c.kept)-1))
		}
	}
	return string(out)
}

// renumberPerItem renumbers a block that has one index for each item, as either a
// permutation or a list of parents. It returns false if the block is neither.
func (c cut) renumberPerItem(blocks [][]row, ri int) bool {
	rl := c.Rules[ri]
	oneRow := rl.Rows.Fixed()
	if rl.Chars || rl.Ragged || c.mode == capValue || !oneRow && (!rl.Cols.Fixed() || c.indexFields[field{Rule: ri, Col: 1}]) {
		return false
	}
	before, after := intList(c.old[ri], oneRow), intList(blocks[ri], oneRow)
	offset := c.n - len(before) // 1 if the root has no entry
	if offset != 0 && offset != 1 || len(after) == 0 {
		return false
	}
	switch isPermutation := offset == 0 && len(slices.Compact(slices.Sorted(slices.Values(before)))) == c.n; {
	case isPermutation && c.mode != dropRow:
		sorted := slices.Sorted(slices.Values(after))
		for i, v := range after {
			rank, _ := slices.BinarySearch(sorted, v)
			after[i] = rank + c.base
		}
	case c.mode == moveToNeighbor:
		return false
	default:
		c.toKeptAncestors(after, before, offset)
	}
	rows := slices.Clone(blocks[ri])
	if oneRow {
		rows[0] = make(row, len(after))
	}
	for i, v := range after {
		if oneRow {
			rows[0][i] = strconv.Itoa(v)
		} else {
			rows[i] = infer.WithInt(rows[i], 0, v)
		}
	}
	blocks[ri] = rows
	return true
}

// toKeptAncestors replaces each index by the new index of its nearest kept
// ancestor, itself included, or else by that of the first item.
func (c cut) toKeptAncestors(indices, parent []int, offset int) {
	ancestor := map[int]int{} // set on the first visit, so that a cycle ends too
	for i, v := range indices {
		var path []int
		for {
			if known, ok := ancestor[v]; ok {
				v = known
			} else if index, found := slices.BinarySearch(c.kept, v-c.base); found {
				v = index + c.base
			} else if entry := v - c.base - offset; entry >= 0 && entry < len(parent) {
				ancestor[v], path, v = c.base, append(path, v), parent[entry]
				continue
			} else {
				v = min(v, c.base) // a value below the base means "no parent"
			}
			break
		}
		for _, visited := range path {
			ancestor[visited] = v
		}
		indices[i] = v
	}
}

// intList reads the numbers of a single row, or the first number of each row.
func intList(rows []row, oneRow bool) (out []int) {
	for _, r := range rows {
		if !oneRow {
			r = r[:min(1, len(r))]
		}
		for _, token := range r {
			out = append(out, infer.IntOrZero(token))
		}
	}
	return out
}

// contract merges each vertex that is cut into a kept one along the edges, so that
// a tree stays a tree and a connected graph connected. It returns each vertex's
// new index, or -1 if it reaches no kept vertex.
func (c cut) contract(edges []row) []int {
	parent := appendRange(nil, 0, c.n)
	index := slices.Repeat([]int{-1}, c.n)
	for i, v := range c.kept {
		index[v] = i
	}
	find := func(v int) int {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for _, e := range edges {
		u, v := infer.IntOrZero(e[0])-c.base, infer.IntOrZero(e[1])-c.base
		if min(u, v) < 0 || max(u, v) >= c.n {
			continue
		}
		if u, v = find(u), find(v); index[u] < 0 {
			parent[u] = v
		} else if index[v] < 0 {
			parent[v] = u
		}
	}
	for v := range index {
		index[v] = index[find(v)]
	}
	return index
}
