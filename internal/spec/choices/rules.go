package choices

import (
	"slices"

	"github.com/judge/judge/internal/spec"
)

// renumberPermutations closes the gaps that a cut has left in the permutations of a block.
func renumberPermutations(b *block) {
	for _, node := range b.body {
		rule, ok := node.(*spec.Rule)
		if !ok || rule.Kind != spec.Permutation {
			continue
		}
		name := rule.Names[0].Var
		if lo := rule.Names[0].Item.Lo; lo.Op == spec.Const {
			for v, rank := range ranks(b.values(name)) {
				v.number = lo.Value.Plus(rank)
			}
		}
	}
}

// findGraph returns the first tree or graph whose vertices are the list's elements, or nil.
func (l List) findGraph() (graph *spec.Rule) {
	spec.EachNode(l.scope.body, func(node spec.Node) {
		if r, ok := node.(*spec.Rule); ok && graph == nil && (r.Kind == spec.Tree || r.Kind == spec.Graph) && mentions(r.Expr, l.counter) {
			graph = r
		}
	})
	return graph
}

// ends returns the values that a block gives to the two names of the graph.
func (k *cut) ends(b *block) (u, v []*value) {
	return b.values(k.graph.Names[0].Var), b.values(k.graph.Names[1].Var)
}

// isEdge reports whether a round is one edge of the graph.
func (k *cut) isEdge(round *block) bool {
	holds := func(name *spec.Expr) bool {
		return slices.ContainsFunc(round.parts, func(p part) bool {
			it, ok := p.of.(*spec.Item)
			return ok && it.Var == name.Var && it.Count == nil
		})
	}
	return holds(k.graph.Names[0]) && holds(k.graph.Names[1])
}

// isSpareEdge reports whether renumbering has made an edge a loop, or in a simple graph the
// same as one that was seen.
func (k *cut) isSpareEdge(old, renumbered *block, seen map[[2]spec.Int]bool) bool {
	u, v := k.ends(renumbered)
	if len(u) == 0 || len(v) == 0 { // the round is another branch
		return false
	}
	edge := [2]spec.Int{u[0].number, v[0].number}
	if edge[0] == edge[1] {
		u, v = k.ends(old)
		return u[0].number != v[0].number
	}
	if !k.graph.Directed && edge[1].Less(edge[0]) {
		edge[0], edge[1] = edge[1], edge[0]
	}
	again := seen[edge]
	seen[edge] = k.graph.Simple
	return again
}

// contract returns, for each vertex that is cut, the nearest kept one that edges lead to.
// Merging those keeps a tree a tree, and a connected graph connected.
func (k *cut) contract() map[int]int {
	x := k.indices[k.graph.Names[0].Item]
	neighbours := map[int][]int{}
	us, vs := k.ends(k.scope)
	for i := range min(len(us), len(vs)) {
		u, v := x.element(*us[i]), x.element(*vs[i])
		neighbours[u], neighbours[v] = append(neighbours[u], v), append(neighbours[v], u)
	}
	merged := map[int]int{}
	for _, u := range k.kept {
		merged[u] = u
	}
	for queue := slices.Clone(k.kept); len(queue) > 0; queue = queue[1:] {
		for _, v := range neighbours[queue[0]] {
			if _, ok := merged[v]; !ok {
				merged[v], queue = merged[queue[0]], append(queue, v)
			}
		}
	}
	return merged
}
