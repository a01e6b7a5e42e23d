package shrink

import "slices"

// maxCount keeps products of counts from overflowing.
const maxCount = 1 << 30

// An axis is a list of items that can be cut. It is named by the header token
// that counts it, or by a rule whose rows or columns nothing counts.
type axis struct{ rule, col int }

const (
	freeRows = -1
	freeCols = -2
)

// A size is a number of rows or columns: mul*of+add, or of*by. With mul 0 it
// is the constant add.
type size struct {
	of, by   axis
	mul, add int
	product  bool
}

func fixed(n int) size { return size{add: n} }

func (z size) follows(a axis) bool { return z.mul > 0 && (z.of == a || z.product && z.by == a) }
func (z size) counted() bool       { return z.mul > 0 && z.of.col >= 0 }

// value is negative if the headers read so far do not give the size.
func (z size) value(parts [][]row) int {
	if z.mul == 0 {
		return z.add
	}
	n := count(parts, z.of)
	if n >= 0 && z.product {
		return n * count(parts, z.by)
	}
	if n < 0 {
		return -1
	}
	return n*z.mul + z.add
}

func count(parts [][]row, a axis) int {
	if v, ok := integer(parts[a.rule][0][a.col]); ok && v >= 0 && v < maxCount {
		return v
	}
	return -1
}

// A rule describes some consecutive lines.
type rule struct {
	rows, cols size
	header     bool // one line, whose numbers may be counts
	chars      bool // the columns are the characters of one word
	ragged     bool // the lines may differ in width
}

// match returns how many lines from at on the rule takes, or -1.
func (r rule) match(p *page, at, end int, parts [][]row) int {
	var n int
	switch {
	case r.rows.mul == 0 || r.rows.counted():
		n = r.rows.value(parts)
	case r.ragged || at == end:
		n = end - at
	case r.chars:
		n = min(int(p.sameLength[at]), end-at)
	default:
		n = min(int(p.sameWidth[at]), end-at)
	}
	if n < 0 || n > end-at {
		return -1
	}
	if n == 0 || r.ragged {
		return n
	}
	run, width := p.sameWidth[at], len(p.rows[at])
	if r.chars && width > 0 {
		run, width = p.sameLength[at], len(p.rows[at][0])
	}
	if int(run) < n || (r.cols.mul == 0 || r.cols.counted()) && r.cols.value(parts) != width {
		return -1
	}
	return n
}

// A schema is a guess at a format: the rules of one case, and how it repeats.
type schema struct {
	rules      []rule
	numbered   bool // the first line starts with the number of cases
	repeats    bool
	terminated bool // the last line only marks the end
	cost       int  // how unlikely the guess is

	// These are learnt from the input that the schema was guessed from.
	tagged []bool // by rule: a line's first token says what the others mean
	plans  map[axis][]*plan
	seen   map[field]*values
}

// A model is an input read by a schema.
type model struct {
	*schema
	style
	top, tail []row
	cases     [][][]row // by case and rule
}

// read returns nil if the page does not follow the schema.
func (sc *schema) read(p *page) *model {
	m := &model{schema: sc, style: p.style}
	at, end, want := 0, len(p.rows), -1
	if sc.terminated {
		end--
		m.tail = p.rows[end:]
	}
	if sc.numbered {
		if end < 1 || len(p.rows[0]) == 0 {
			return nil
		}
		if want, _ = integer(p.rows[0][0]); want < 1 {
			return nil
		}
		at, m.top = 1, p.rows[:1]
	} else if !sc.repeats {
		want = 1
	}
	for at < end && len(m.cases) != want {
		start, parts := at, make([][]row, 0, len(sc.rules))
		for _, r := range sc.rules {
			n := r.match(p, at, end, parts)
			if n < 0 {
				return nil
			}
			parts, at = append(parts, p.rows[at:at+n]), at+n
		}
		if at == start {
			return nil
		}
		m.cases = append(m.cases, parts)
	}
	if at != end || len(m.cases) == 0 || want >= 0 && len(m.cases) != want {
		return nil
	}
	return m
}

func (m *model) text() string {
	blocks := [][]row{m.top}
	if m.numbered {
		blocks[0] = []row{withCount(m.top[0], 0, len(m.cases))}
	}
	for _, parts := range m.cases {
		blocks = append(blocks, parts...)
	}
	return m.join(append(blocks, m.tail)...)
}

func (m *model) withCases(cases [][][]row) *model {
	next := *m
	next.cases = cases
	return &next
}

// withCase returns nil if parts is nil.
func (m *model) withCase(c int, parts [][]row) *model {
	if parts == nil {
		return nil
	}
	cases := slices.Clone(m.cases)
	cases[c] = parts
	return m.withCases(cases)
}

func textOf(m *model) string {
	if m == nil {
		return ""
	}
	return m.text()
}

// governs reports whether the axis sizes any rule.
func (sc *schema) governs(a axis) bool {
	return slices.ContainsFunc(sc.rules, func(r rule) bool { return r.rows.follows(a) || r.cols.follows(a) })
}

// length is the number of items on an axis in one case.
func (sc *schema) length(parts [][]row, a axis) int {
	rows := parts[a.rule]
	switch {
	case a.col >= 0:
		return count(parts, a)
	case a.col == freeRows || len(rows) == 0:
		return len(rows)
	case sc.rules[a.rule].chars && len(rows[0]) > 0:
		return len(rows[0][0])
	}
	return len(rows[0])
}
