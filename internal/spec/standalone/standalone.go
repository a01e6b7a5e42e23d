// Package standalone writes a spec as a validator that needs only Python 3.
//
// The program is runtime.py, which reads values and checks rules as package spec does,
// followed by a function for each spec that calls it node by node. A test holds the two
// to the same answers, so a change to the language needs one here too.
package standalone

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/spec"
)

//go:embed runtime.py
var runtime string

// Validator returns a program that exits with 42 if stdin is valid, and else with 43. It
// follows specs[NAME] when given --group NAME, and otherwise specs[""].
func Validator(specs map[string]*spec.Spec) []byte {
	out, table, totals := []byte(runtime), "", 0
	for i, group := range slices.Sorted(maps.Keys(specs)) {
		s := specs[group]
		out = append(out, "\n\n"...)
		for _, line := range strings.FieldsFunc(s.Source(), func(c rune) bool { return c == '\n' || c == '\r' }) {
			out = fmt.Appendf(out, "# %s\n", line)
		}
		t := &translator{spec: s, kept: map[*spec.Var]bool{}, totals: totals}
		// The first pass learns which values the rules need, so that the second keeps them.
		t.nodes(s.Body)
		t.blocks = nil
		body := t.nodes(s.Body)
		out = fmt.Appendf(out, "def spec%d() -> None:\n%s", i, indent(slices.Concat(t.declarations(), t.blocks, body)))
		table, totals = table+fmt.Sprintf("%s: spec%d, ", quote(group), i), t.totals
	}
	return fmt.Appendf(out, "\n\nSPECS = {%s}\n\nif __name__ == \"__main__\":\n    main(SPECS)\n", strings.TrimSuffix(table, ", "))
}

// A translator turns one spec into lines of Python.
type translator struct {
	spec   *spec.Spec
	kept   map[*spec.Var]bool // the names whose earlier values are needed
	tables []table
	blocks []string // the functions of repeats and branches; side by side, since Python limits nesting
	set    []string // the variables that the nodes so far have set
	totals int
}

func (t *translator) declarations() (lines []string) {
	for _, v := range t.spec.Vars {
		lines = append(lines, fmt.Sprintf("%s = Name(%s, %d, %s)", variable(v), quote(v.Name), v.Depth, boolean(t.kept[v])))
	}
	for _, table := range t.tables {
		depth := 0
		for _, it := range table.items {
			depth = max(depth, it.Var.Depth)
		}
		lines = append(lines, fmt.Sprintf(`%s = Name("", %d, True)`, table.name, depth))
	}
	return lines
}

func (t *translator) nodes(nodes []spec.Node) (lines []string) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *spec.Line:
			for i, it := range node.Items {
				lines = append(lines, t.item(it, node.Items[i+1:])...)
			}
			lines = append(lines, "end_line()")
		case *spec.Repeat:
			lines = append(lines, t.repeat(node))
		case *spec.Either:
			lines = append(lines, t.either(node))
		case *spec.Rule:
			lines = append(lines, fmt.Sprintf("check(%s, %s)", quote(node.Text), t.rule(node)))
		}
	}
	return lines
}

// block defines a function that reads nodes, and returns its name.
func (t *translator) block(nodes []spec.Node) string {
	body := t.nodes(nodes)
	if body == nil {
		body = []string{"pass"}
	}
	name := fmt.Sprint("block", len(t.blocks))
	t.blocks = append(t.blocks, "def "+name+"() -> None:\n"+indent(body))
	return name
}

// setSince returns a list of the variables that were set after the first n.
func (t *translator) setSince(n int) string {
	return "[" + strings.Join(slices.Compact(slices.Sorted(slices.Values(t.set[n:]))), ", ") + "]"
}

func (t *translator) repeat(r *spec.Repeat) string {
	before := len(t.set)
	body := t.block(r.Body)
	args := fmt.Sprintf("%s, %d, %s", body, r.Depth, t.setSince(before))
	switch {
	case r.Count != nil:
		return fmt.Sprintf("repeat(count(%s), %s)", t.expr(r.Count, nil), args)
	case r.EOF:
		return "repeat_to_eof(" + args + ")"
	}
	return fmt.Sprintf("repeat_until(%s, %s)", quote(r.Until), args)
}

func (t *translator) either(e *spec.Either) string {
	before := len(t.set)
	var branches []string
	for _, branch := range e.Branches {
		first := "None"
		if len(branch) > 0 {
			if line, ok := branch[0].(*spec.Line); ok && line.Items[0].Kind == spec.Literal {
				first = quote(line.Items[0].Literal)
			}
		}
		branches = append(branches, "("+first+", "+t.block(branch)+")")
	}
	return fmt.Sprintf("either([%s], %s)", strings.Join(branches, ", "), t.setSince(before))
}

// item reads an item. later are the items after it on its line.
func (t *translator) item(it *spec.Item, later []*spec.Item) []string {
	if it.Kind == spec.Literal {
		return []string{"literal(" + quote(it.Literal) + ")"}
	}
	name, last := variable(it.Var), "True"
	if it.Count != nil {
		last = "left == 0"
	}
	var lines []string
	if it.Kind == spec.Number {
		lines = append(lines, fmt.Sprintf("number(%s, %d, %s, %s)", name, it.Var.Decimals, t.bounds(it), quote(it.Lo.Text+".."+it.Hi.Text)))
	} else {
		words := "None"
		if len(later) > 0 {
			words = fmt.Sprint(spec.LeastWords(later))
		}
		p := it.Pattern
		lines = append(lines, fmt.Sprintf("text(%s, %s, %s, %s, %s, %s)", name, t.pattern(p), quote(p.Text), boolean(p.HasSpaces()), last, words))
	}
	t.set = append(t.set, name)
	for _, table := range t.tables {
		if slices.Contains(table.items, it) {
			lines, t.set = append(lines, table.name+".set(("+table.row+"))"), append(t.set, table.name)
		}
	}
	if it.Count == nil {
		return lines
	}
	return []string{fmt.Sprintf("for left in reversed(range(count(%s))):\n%s", t.expr(it.Count, nil), indent(lines))}
}

// rule returns the condition that r holds.
func (t *translator) rule(r *spec.Rule) string {
	if r.Kind == spec.Require {
		if !r.Expr.List {
			return fmt.Sprintf("holds_for_all(lambda: %s, [()])", t.expr(r.Expr, nil))
		}
		rows, names := t.rows(r.Expr)
		return fmt.Sprintf("holds_for_all(lambda %s: %s, %s)", parameters(names), t.expr(r.Expr, names), rows)
	}
	rows := t.paired(r.Names)
	switch r.Kind {
	case spec.Distinct:
		return "is_distinct(" + rows + ")"
	case spec.Sorted:
		return fmt.Sprintf("is_sorted(%s, %s)", rows, boolean(r.Strictly))
	case spec.Permutation:
		return fmt.Sprintf("is_permutation(%s, %s)", rows, t.bounds(r.Names[0].Item))
	}
	return fmt.Sprintf("is_graph(%s, %s, count(%s), %s, %s, %s, %s)", rows, t.expr(r.FirstVertex(), nil), t.expr(r.Expr, nil),
		boolean(r.Simple), boolean(r.Connected), boolean(r.Acyclic), boolean(r.Directed))
}

// pattern returns an expression whose value is p in the syntax of Python's re.
func (t *translator) pattern(p *spec.Pattern) string {
	var subs []string
	for _, sub := range p.Subs {
		subs = append(subs, t.pattern(sub))
	}
	switch p.Op {
	case spec.Class:
		if len(p.Ranges) == 0 {
			return `"(?:(?!))"`
		}
		class := ""
		for _, r := range p.Ranges {
			class += fmt.Sprintf(`\U%08x-\U%08x`, r.Lo, r.Hi)
		}
		return `r"[` + class + `]"`
	case spec.Sequence:
		return `"(?:%s)" % "".join([` + strings.Join(subs, ", ") + "])"
	case spec.Choice:
		return `"(?:%s)" % "|".join([` + strings.Join(subs, ", ") + "])"
	}
	most := "None"
	if p.Max != nil {
		most = t.expr(p.Max, nil)
	}
	return fmt.Sprintf(`"(?:%%s)" %% times(%s, %s, %s)`, subs[0], t.expr(p.Min, nil), most)
}

func variable(v *spec.Var) string { return fmt.Sprint("name", v.ID) }

// quote returns a Python string. For UTF-8 text, Go's escapes are Python's too.
func quote(text string) string { return strconv.QuoteToASCII(text) }

func boolean(b bool) string {
	if b {
		return "True"
	}
	return "False"
}

func indent(statements []string) string {
	var text strings.Builder
	for _, statement := range statements {
		for line := range strings.Lines(statement) {
			text.WriteString("    " + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return text.String()
}
