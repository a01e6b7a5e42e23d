package standalone

import (
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/spec"
)

// formats holds the Python of each operation, given its arguments at the right scale.
var formats = map[spec.Op]string{
	spec.Neg: "fit(-%s)", spec.Not: "(not %s)", spec.Abs: "fit(abs(%s))", spec.Length: "len(%s)",
	spec.Add: "fit(%s + %s)", spec.Sub: "fit(%s - %s)", spec.Mul: "fit(%s * %s)",
	spec.Div: "div(%s, %s)", spec.Mod: "mod(%s, %s)", spec.Pow: "power(%s, %s)",
	spec.Min: "min(%s, %s)", spec.Max: "max(%s, %s)",
	spec.Eq: "(%s == %s)", spec.Ne: "(%s != %s)", spec.Lt: "(%s < %s)", spec.Le: "(%s <= %s)", spec.Gt: "(%s > %s)", spec.Ge: "(%s >= %s)",
	spec.And: "bool(%s and %s)", spec.Or: "bool(%s or %s)",
}

// expr translates x. The names in row stand for one of their values each.
func (t *translator) expr(x *spec.Expr, row []*spec.Var) string {
	switch {
	case x.Op == spec.Const:
		return x.Value.String()
	case x.Op == spec.Quote:
		return quote(x.Quoted)
	case x.Op == spec.Name && slices.Contains(row, x.Var):
		return parameter(x.Var)
	case x.Op == spec.Name:
		return variable(x.Var) + ".value"
	case x.Op >= spec.Sum:
		return t.total(x)
	}
	var args []any
	for i, arg := range x.Args {
		decimals := arg.Decimals
		switch x.Op {
		case spec.Div:
			if i == 0 {
				decimals = x.Decimals + x.Args[1].Decimals
			}
		case spec.Add, spec.Sub, spec.Mod, spec.Min, spec.Max, spec.Eq, spec.Ne, spec.Lt, spec.Le, spec.Gt, spec.Ge:
			decimals = max(x.Args[0].Decimals, x.Args[1].Decimals)
		}
		args = append(args, t.scaled(arg, decimals, row))
	}
	return fmt.Sprintf(formats[x.Op], args...)
}

// scaled translates x to at least as many decimals as it has.
func (t *translator) scaled(x *spec.Expr, decimals int, row []*spec.Var) string {
	if decimals == x.Decimals {
		return t.expr(x, row)
	}
	return fmt.Sprintf("fit(%s * 10**%d)", t.expr(x, row), decimals-x.Decimals)
}

// bounds returns the two ends of a number's range, rounded inwards to its decimals.
func (t *translator) bounds(it *spec.Item) string {
	bound := func(x *spec.Expr, rounding string) string {
		if extra := x.Decimals - it.Var.Decimals; extra > 0 {
			return fmt.Sprintf(rounding, t.expr(x, nil), extra)
		}
		return t.scaled(x, it.Var.Decimals, nil)
	}
	return bound(it.Lo, "-(-%s // 10**%d)") + ", " + bound(it.Hi, "%s // 10**%d")
}

// total translates a sum, min, max or len of many values.
func (t *translator) total(x *spec.Expr) string {
	rows, names := t.rows(x.Args[0])
	if x.Op != spec.Count {
		rows = fmt.Sprintf("[%s for %s in %s]", t.expr(x.Args[0], names), parameters(names), rows)
	}
	var used []string
	x.Walk(func(x *spec.Expr) {
		if x.Op == spec.Name {
			used = append(used, variable(x.Var))
		}
	})
	t.totals++
	combine := map[spec.Op]string{spec.Sum: "sum", spec.Least: "min", spec.Most: "max", spec.Count: "len"}[x.Op]
	return fmt.Sprintf("total(%d, [%s], %s, lambda: %s)", t.totals, strings.Join(used, ", "), combine, rows)
}

// A table records the values of a List's names, with a row for each value of some items.
type table struct {
	list      *spec.Expr
	items     []*spec.Item
	name, row string
}

// rows returns the tuples for which a List is evaluated, and the names in each.
func (t *translator) rows(list *spec.Expr) (rows string, names []*spec.Var) {
	var lists []*spec.Expr
	var visit func(x *spec.Expr)
	visit = func(x *spec.Expr) {
		if x.Op == spec.Name && x.List && !slices.Contains(names, x.Var) {
			lists, names = append(lists, x), append(names, x.Var)
		}
		for _, arg := range x.Args {
			if x.Op < spec.Sum {
				visit(arg)
			}
		}
	}
	visit(list)
	items := t.spec.Feeders(list)
	if len(items) == 0 || len(lists) == 1 {
		return t.paired(lists), names
	}
	i := slices.IndexFunc(t.tables, func(table table) bool { return table.list == list })
	if i < 0 {
		i = len(t.tables)
		t.tables = append(t.tables, table{list: list, items: items, name: fmt.Sprint("table", i)})
		for _, v := range names {
			t.tables[i].row += variable(v) + ".value, "
		}
	}
	return fmt.Sprintf("%s.since(%d)", t.tables[i].name, lists[0].Depth), names
}

// paired returns the values of names, joined by position.
func (t *translator) paired(names []*spec.Expr) string {
	var lists []string
	for _, x := range names {
		t.kept[x.Var] = true
		lists = append(lists, fmt.Sprintf("%s.since(%d)", variable(x.Var), x.Depth))
	}
	return "paired(" + strings.Join(lists, ", ") + ")"
}

func parameter(v *spec.Var) string { return fmt.Sprint("value", v.ID) }

// parameters ends with a comma, so that even one name unpacks a tuple.
func parameters(names []*spec.Var) (list string) {
	for _, v := range names {
		list += parameter(v) + ", "
	}
	return strings.TrimSpace(list)
}
