package spec

import "slices"

// An edge joins two vertices, which are numbered from 0.
type edge struct{ from, to int32 }

// checkGraph checks a Tree or a Graph of m edges. Its cost does not depend on the number of vertices.
func (e *Env) checkGraph(r *Rule, m int) error {
	first, n, err := e.Vertices(r)
	if err != nil {
		return err
	}
	us, vs := e.Values(r.Names[0].Var, r.Names[0].Depth), e.Values(r.Names[1].Var, r.Names[1].Depth)
	last, _ := first.Add(IntOf(n - 1))
	size, number := int(n), func(v Int) int32 { return int32(v.Above(first)) }
	if n > 2*int64(m)+1 { // number only the vertices that have an edge
		used := slices.Concat(us, vs)
		slices.SortFunc(used, Int.Cmp)
		size, number = len(used), func(v Int) int32 {
			i, _ := slices.BinarySearchFunc(used, v, Int.Cmp)
			return int32(i)
		}
	}
	edges := make([]edge, m)
	for i, u := range us {
		v := vs[i]
		switch {
		case u.Less(first) || last.Less(u) || v.Less(first) || last.Less(v):
			return e.breaks(r, i, ", which is outside the vertices %v..%v", first, last)
		case u == v && (r.Simple || r.Acyclic):
			return e.breaks(r, i, ", a loop")
		case v.Less(u) && !r.Directed:
			u, v = v, u
		}
		edges[i] = edge{number(u), number(v)}
	}

	forest := r.Acyclic && !r.Directed
	if r.Simple && !forest { // in a forest, a second edge shows as a cycle
		hash := func(i int) uint64 { return mix(uint64(edges[i].from)<<32 | uint64(edges[i].to)) }
		if i := firstRepeat(m, hash, func(i, j int) bool { return edges[i] == edges[j] }); i >= 0 {
			return e.breaks(r, i, ", a repeated edge")
		}
	}
	if r.Acyclic && r.Directed {
		if i := onDirectedCycle(size, edges); i >= 0 {
			return e.breaks(r, i, ", which is on a cycle")
		}
	}
	if forest || r.Connected {
		joins, closing := join(size, edges)
		if forest && closing >= 0 {
			return e.breaks(r, closing, ", which closes a cycle")
		}
		if parts := n - int64(joins); r.Connected && parts > 1 {
			return e.breaks(r, -1, "the graph has %d components", parts)
		}
	}
	return nil
}

// join returns how many edges join two components, and the first that does not, or -1.
func join(size int, edges []edge) (joins, closing int) {
	parent := make([]int32, size)
	for v := range parent {
		parent[v] = int32(v)
	}
	find := func(v int32) int32 {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	closing = -1
	for i, edge := range edges {
		if a, b := find(edge.from), find(edge.to); a != b {
			parent[max(a, b)] = min(a, b)
			joins++
		} else if closing < 0 {
			closing = i
		}
	}
	return joins, closing
}

// onDirectedCycle returns an edge that is on a cycle, or -1.
func onDirectedCycle(size int, edges []edge) int {
	// Each vertex has a linked list of the edges still to follow, by position plus one.
	head, next := make([]int32, size), make([]int32, len(edges))
	for i, edge := range edges {
		next[i], head[edge.from] = head[edge.from], int32(i+1)
	}
	onPath := make([]bool, size)
	var path []int32
	for root := range int32(size) {
		for path = append(path, root); len(path) > 0; {
			v := path[len(path)-1]
			i := head[v] - 1
			if onPath[v] = i >= 0; i < 0 {
				path = path[:len(path)-1]
				continue
			}
			if onPath[edges[i].to] {
				return int(i)
			}
			head[v], path = next[i], append(path, edges[i].to)
		}
	}
	return -1
}
