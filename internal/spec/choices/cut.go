package choices

import (
	"slices"

	"github.com/judge/judge/internal/spec"
)

// A Mode says what happens to an index of an element that is cut.
type Mode int

// The modes.
const (
	Merge Mode = iota // it names a neighbour, so a tree or a graph is contracted
	Drop              // its round is cut too, where the spec allows that
	Modes             // how many there are
)

// A cut copies the choices, without some elements of a list.
type cut struct {
	List
	kept   []int
	mode   Mode
	graph  *spec.Rule           // whose vertices the list is, or nil
	merged map[int]int          // see contract
	latest map[*spec.Var]*value // in the copy
	lost   bool                 // the current round has an index of an element that was cut
	inside bool                 // the copy is past the counter, and within its scope
}

// Cut returns a valid text that has only the kept elements of the list, or nil. kept is ascending.
func (l List) Cut(kept []int, mode Mode) []byte {
	k := cut{List: l, kept: kept, mode: mode, latest: map[*spec.Var]*value{}}
	if k.graph = l.findGraph(); k.graph != nil && mode == Merge {
		k.merged = k.contract()
	}
	root := k.copy(l.root)
	return replayer{Choices: l.Choices}.replay(&root)
}

func (k *cut) copy(b *block) block {
	out := block{b.body, b.branch, make([]part, len(b.parts))}
	for i := range b.parts {
		p := &b.parts[i]
		if it, ok := p.of.(*spec.Item); ok {
			out.parts[i] = part{of: it, values: k.copyValues(it, p)}
		} else {
			out.parts[i] = part{of: p.of, blocks: k.copyBlocks(p)}
		}
	}
	if b == k.scope {
		k.inside = false
	}
	renumberPermutations(&out)
	return out
}

func (k *cut) copyValues(it *spec.Item, p *part) []value {
	values := slices.Clone(remaining(k, it.Count, p.values))
	x, isIndex := k.indexOf(p)
	for i := range values {
		switch v := &values[i]; {
		case p == k.part && k.counter != nil:
			v.number, k.inside = spec.IntOf(int64(len(k.kept))), true
		case p == k.part:
			v.text = string(pick([]rune(v.text), k.kept))
		case !k.inside:
		case isIndex && !k.permuted[it.Var]:
			v.number = spec.IntOf(int64(k.renumber(x.element(*v)) + x.first))
		case it.Kind == spec.Text && isRun(it.Pattern) && fixedLength(it.Pattern):
			v.text = string(remaining(k, it.Pattern.Max, []rune(v.text)))
		}
	}
	if it.Count == nil && k.counters[it.Var] {
		k.latest[it.Var] = &values[0]
	}
	return values
}

// renumber returns the new number of an element, or that of a neighbour if it was cut.
func (k *cut) renumber(element int) int {
	if to, ok := k.merged[element]; ok {
		element = to
	}
	i, kept := slices.BinarySearch(k.kept, element)
	switch {
	case element < 0:
		return element
	case kept || element >= k.Len:
		return i
	}
	k.lost = true
	return max(i-1, 0)
}

// copyBlocks copies the rounds of a repeat, or the branch of an either.
func (k *cut) copyBlocks(p *part) (out []block) {
	repeat, _ := p.of.(*spec.Repeat)
	blocks, edges := p.blocks, k.inside && k.graph != nil && len(p.blocks) > 0 && k.isEdge(&p.blocks[0])
	if p == k.part {
		blocks = pick(blocks, k.kept)
	} else if repeat != nil && !edges {
		blocks = remaining(k, repeat.Count, blocks)
	}
	// Rounds can be dropped if nothing counts them, or a number that can be lowered to match.
	var count *value
	if repeat != nil && repeat.Count != nil && repeat.Count.Op == spec.Name && repeat.Count.Var != k.counter {
		count = k.latest[repeat.Count.Var]
	}
	droppable := k.inside && (edges || count != nil || repeat != nil && repeat.Count == nil)
	lostBefore, seen := k.lost, map[[2]spec.Int]bool{}
	for i := range blocks {
		if droppable {
			k.lost = false
		}
		b := k.copy(&blocks[i])
		if droppable && k.mode == Drop && k.lost || edges && k.isSpareEdge(&blocks[i], &b, seen) {
			continue
		}
		out = append(out, b)
	}
	if droppable {
		if k.lost = lostBefore; count != nil {
			count.number = spec.IntOf(int64(len(out)))
		}
	}
	return out
}

// remaining returns those of some entries that belong to the kept elements. count is what
// counts them, and may be nil. If it does not use the list's counter, that is all of them.
func remaining[T any](k *cut, count *spec.Expr, entries []T) (out []T) {
	if !k.inside || !mentions(count, k.counter) {
		return entries
	}
	switch n := k.Len; {
	case len(entries) == n-1: // the first element has no entry, as a root has no parent
		for _, i := range k.kept[min(1, len(k.kept)):] {
			out = append(out, entries[i-1])
		}
	case len(entries) == n+1:
		return append(pick(entries, k.kept), entries[n])
	case len(entries)%n != 0:
		return entries
	case count.Op == spec.Mul && count.Args[0].Op != spec.Const && mentions(count.Args[1], k.counter): // the w of h*w
		for row := range slices.Chunk(entries, n) {
			out = append(out, pick(row, k.kept)...)
		}
	default:
		for _, i := range k.kept {
			out = append(out, entries[i*(len(entries)/n):][:len(entries)/n]...)
		}
	}
	return out
}

func pick[T any](list []T, indices []int) []T {
	out := make([]T, len(indices))
	for i, at := range indices {
		out[i] = list[at]
	}
	return out
}
