package guess

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String returns the draft as a spec.
func (d *draft) String() string {
	d.nameColumns()
	var out, body []string
	if d.caseCount != nil {
		out = d.caseCount.print()
	}
	for _, b := range d.blocks {
		body = append(body, b.print()...)
	}
	out = append(out, d.cases.around(body, d.blocks[0].marksRound(false))...)
	if d.endMarker != "" {
		out = append(out, quote(d.endMarker))
	}
	return strings.Join(out, "\n") + "\n"
}

// nameColumns gives each column the first name that suits it and is free.
func (d *draft) nameColumns() {
	taken := map[string]bool{}
	for _, c := range d.columns() {
		names := strings.Fields(c.suitableNames(c == d.cases.count.of))
		c.name = names[0]
		for i := 1; taken[c.name]; i++ {
			if c.name = names[0] + strconv.Itoa(i-len(names)+2); i < len(names) {
				c.name = names[i]
			}
		}
		taken[c.name] = true
	}
}

func (c *column) suitableNames(countsCases bool) string {
	startsRange := func(next *column) bool {
		return next.number != nil && slices.ContainsFunc(next.lower, func(l bound) bool { return l.column == c })
	}
	switch {
	case countsCases:
		return "t"
	case c.number == nil:
		return "s"
	case c.role != "":
		return c.role
	case c.isSize && c.isScalar():
		return "n m q k"
	case c.isSize:
		return "k"
	case c.isArray() || len(c.line.columns) == 1 && !c.isScalar():
		return "a b c d"
	case c.isScalar() && c.order == 0:
		return "n"
	case c.isScalar():
		return "k x y z p"
	case len(c.lower) > 0 && len(c.upper) > 0:
		return "r"
	case len(c.upper) > 0 && slices.ContainsFunc(c.line.columns, startsRange):
		return "l"
	case c.line.columns[0].number != nil && c.line.columns[0].role != "":
		return "w c"
	}
	return "x y z w c d"
}

func (b *block) print() []string {
	var body []string
	for i, l := range b.lines {
		switch {
		case len(b.lines) == 1:
			body = l.print()
		case i == 0:
			body = enclose("either", l.print())
		default:
			body = append(body[:len(body)-1], enclose("} or", l.print())...)
		}
	}
	return append(b.around(body, b.marksRound(true)), printRules(b.rules)...)
}

// marksRound returns a column that has one number in each round of the block's own repeat, or else of the cases. It may be nil.
func (b *block) marksRound(own bool) *column {
	if l := b.lines[0]; (own || b.once()) && len(b.lines) == 1 && len(l.columns) > 0 && l.columns[0].number != nil && !l.columns[0].isArray() {
		return l.columns[0]
	}
	return nil
}

// around puts the repeat around body. Where no count limits the rounds, rules about the values of mark do.
func (r repeat) around(body []string, mark *column) []string {
	var limits []string
	if mark != nil && r.most > 0 {
		limits = []string{"require len(" + mark.name + ") >= 1", fmt.Sprintf("require len(%s) <= %d", mark.name, max(r.most, smallSize))}
	}
	switch {
	case r.once():
		return body
	case r.eof:
		return append(enclose("repeat until eof", body), limits...)
	case r.until != "":
		return append(enclose("repeat until "+quote(r.until), body), limits...)
	}
	return enclose("repeat "+r.count.String(), body)
}

func enclose(head string, body []string) []string {
	out := []string{head + " {"}
	for _, text := range body {
		out = append(out, "  "+text)
	}
	return append(out, "}")
}

func (l *line) print() []string {
	items := []string{`""`}
	for i, c := range l.columns {
		items = append(items[:i], c.item())
	}
	return append([]string{strings.Join(items, " ")}, printRules(l.rules)...)
}

func printRules(rules []rule) (out []string) {
	for _, r := range rules {
		var names []any
		for _, c := range r.columns {
			names = append(names, c.name)
		}
		out = append(out, fmt.Sprintf(r.text, names...))
	}
	return out
}

func quote(text string) string { return `"` + escape(text, `\"`) + `"` }

func (c *column) item() string {
	if c.literal {
		return quote(c.tokens[0])
	}
	name := c.name
	if c.isArray() {
		name += "[" + c.count.String() + "]"
	}
	if c.length.of != nil {
		return name + "=/" + c.pattern + "{" + c.length.String() + "}/"
	}
	if c.number == nil {
		return name + "=/" + c.pattern + "/"
	}
	var lows, highs []string
	if !slices.ContainsFunc(c.lower, func(l bound) bool { return l.lo+l.add >= c.lo }) {
		lows = append(lows, c.constant(c.lo))
	}
	for _, l := range c.lower {
		lows = append(lows, plus(l.name, l.add))
	}
	for _, u := range c.upper {
		highs = append(highs, plus(u.name, u.add))
	}
	if n := c.simpleOn; n != nil && c.directed {
		highs = append(highs, n.name+"*("+n.name+"-1)")
	} else if n != nil {
		highs = append(highs, n.name+"*("+n.name+"-1)/2")
	}
	if !slices.ContainsFunc(c.upper, func(u bound) bool { return u.hi+u.add <= c.hi }) {
		highs = append(highs, c.constant(c.hi))
	}
	return name + "=" + call("max", lows) + ".." + call("min", highs)
}

func call(function string, args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	return function + "(" + strings.Join(args, ",") + ")"
}

// constant prints a scaled number with all of its decimals.
func (n *number) constant(v int) string {
	if n.decimals == 0 {
		return strconv.Itoa(v)
	}
	sign, digits := "", fmt.Sprintf("%0*d", n.decimals+1, max(v, -v))
	if v < 0 {
		sign = "-"
	}
	return sign + digits[:len(digits)-n.decimals] + "." + digits[len(digits)-n.decimals:]
}

func (n count) String() string {
	switch {
	case n.of == nil:
		return strconv.Itoa(n.add)
	case n.by != nil:
		return n.of.name + "*" + n.by.name
	case n.mul > 1:
		return strconv.Itoa(n.mul) + "*" + n.of.name
	}
	return plus(n.of.name, n.add)
}

func plus(name string, add int) string {
	if add == 0 {
		return name
	}
	return fmt.Sprintf("%s%+d", name, add)
}
