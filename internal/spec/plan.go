package spec

import "slices"

// plan decides, for every List in nodes, whether an item feeds it or its values are kept.
func (s *Spec) plan(nodes []Node) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *Line:
			for _, it := range node.Items {
				s.planExprs(nil, it.Count, it.Lo, it.Hi)
				s.planPattern(it.Pattern)
			}
		case *Repeat:
			s.planExprs(nil, node.Count)
			s.plan(node.Body)
		case *Either:
			node.oneLine = true
			for _, branch := range node.Branches {
				node.oneLine = node.oneLine && isOneLine(branch)
				s.plan(branch)
			}
		case *Rule:
			switch {
			case node.Kind == Sorted:
				node.fold = s.planFold(&fold{arg: node.Names[0], rule: node}, nil)
			case node.Kind == Require && node.Expr.List:
				node.fold = s.planFold(&fold{arg: node.Expr, rule: node}, nil)
			default:
				s.planExprs(nil, node.Expr)
				keep(node.Names)
			}
		}
	}
}

func (s *Spec) planPattern(p *Pattern) {
	if p != nil {
		s.planExprs(nil, p.Min, p.Max)
		for _, sub := range p.Subs {
			s.planPattern(sub)
		}
	}
}

// planExprs plans each sum, min, max and len in xs, which are inside outer if it is not nil.
func (s *Spec) planExprs(outer *fold, xs ...*Expr) {
	for _, x := range xs {
		switch {
		case x == nil || x.fold != nil:
		case x.Op >= Sum:
			x.fold = s.planFold(&fold{arg: x.Args[0], op: x.Op}, outer)
		default:
			s.planExprs(outer, x.Args...)
		}
	}
}

func (s *Spec) planFold(f, outer *fold) *fold {
	f.id = s.folds
	s.folds++
	s.planExprs(f, f.arg)

	var names, lists []*Expr
	nested := false
	var visit func(x *Expr)
	visit = func(x *Expr) {
		switch {
		case x.Op >= Sum:
			nested = true
		case x.Op == Name:
			if names = append(names, x); x.List {
				lists = append(lists, x)
			}
		default:
			for _, arg := range x.Args {
				visit(arg)
			}
		}
	}
	visit(f.arg)

	if !nested && attach(f, names, lists) {
		if round := lists[0].round; round != nil {
			round.folds = append(round.folds, f)
		}
		return f
	}
	f.kept = lists
	keep(lists)
	if outer != nil {
		outer.inner, f.isInner = append(outer.inner, f), true
	}
	return f
}

// attach gives f to the items at which each of names has one value, and reports whether it did.
func attach(f *fold, names, lists []*Expr) bool {
	names = uniqueVars(names)
	var feeders []*Item
	for _, list := range uniqueVars(lists) {
		for _, it := range list.Var.Items {
			lacks := func(x *Expr) bool {
				if x.Var == it.Var {
					return false
				}
				there := it.place.use(x.Var)
				return there == nil || there.List
			}
			switch {
			case !slices.ContainsFunc(names, lacks):
				feeders = append(feeders, it)
			case slices.ContainsFunc(names, func(x *Expr) bool { return !x.List && lacks(x) }):
				return false // a name that these values need comes after them
			}
		}
	}
	for _, it := range feeders {
		it.folds = append(it.folds, f)
	}
	return len(feeders) > 0
}

// Feeders returns the items at whose every value a List is evaluated, with the latest
// values of its names. There are none if its names are paired by position.
func (s *Spec) Feeders(list *Expr) (items []*Item) {
	for _, v := range s.Vars {
		for _, it := range v.Items {
			if slices.ContainsFunc(it.folds, func(f *fold) bool { return f.arg == list }) {
				items = append(items, it)
			}
		}
	}
	return items
}

func uniqueVars(names []*Expr) []*Expr {
	names = slices.SortedFunc(slices.Values(names), func(a, b *Expr) int { return a.Var.ID - b.Var.ID })
	return slices.CompactFunc(names, func(a, b *Expr) bool { return a.Var == b.Var })
}

func keep(names []*Expr) {
	for _, x := range names {
		if x.kept = true; x.Var.keep < 0 || x.Depth < x.Var.keep {
			x.Var.keep = x.Depth
		}
	}
}
