package shrink

import (
	"slices"
	"strconv"
	"strings"
)

// A row is the tokens of a line. Rows are shared, so copy one to change it.
type row = []string

// A page is a text split into rows.
type page struct {
	rows []row
	style
	// How many rows from each on have as many tokens, and are one word as long.
	sameWidth, sameLength []int32
}

// A style is how lines end.
type style struct {
	eol  string
	open bool // the last line has no ending
}

func splitPage(text string) *page {
	p := &page{style: style{eol: "\n", open: !strings.HasSuffix(text, "\n")}}
	lines := strings.Count(text, "\n")
	for _, eol := range []string{"\r\n", " \n"} {
		if lines > 0 && strings.Count(text, eol) == lines {
			p.eol = eol
		}
	}
	p.rows = make([]row, 0, lines+1)
	for line := range strings.SplitSeq(strings.TrimSuffix(text, p.eol), p.eol) {
		var r row
		if line != "" {
			r = strings.Split(line, " ")
		}
		p.rows = append(p.rows, r)
	}
	n := len(p.rows)
	p.sameWidth, p.sameLength = make([]int32, n), make([]int32, n)
	for i := n - 1; i >= 0; i-- {
		r := p.rows[i]
		p.sameWidth[i] = 1
		if len(r) == 1 {
			p.sameLength[i] = 1
		}
		if i+1 < n && len(r) == len(p.rows[i+1]) {
			p.sameWidth[i] += p.sameWidth[i+1]
			if len(r) == 1 && len(r[0]) == len(p.rows[i+1][0]) {
				p.sameLength[i] += p.sameLength[i+1]
			}
		}
	}
	return p
}

func (st style) join(blocks ...[]row) string {
	var b strings.Builder
	for _, rows := range blocks {
		for _, r := range rows {
			for i, token := range r {
				if i > 0 {
					b.WriteByte(' ')
				}
				b.WriteString(token)
			}
			b.WriteString(st.eol)
		}
	}
	if st.open {
		return strings.TrimSuffix(b.String(), st.eol)
	}
	return b.String()
}

// with returns the text with one row replaced.
func (p *page) with(at int, r row) string { return p.join(p.rows[:at], []row{r}, p.rows[at+1:]) }

// integer reads a plain whole number of up to 18 digits.
func integer(token string) (int, bool) {
	digits := strings.TrimPrefix(token, "-")
	if digits == "" || len(digits) > 18 || digits[0] == '0' && len(token) > 1 {
		return 0, false
	}
	v := 0
	for i := range len(digits) {
		if digits[i] < '0' || digits[i] > '9' {
			return 0, false
		}
		v = v*10 + int(digits[i]-'0')
	}
	if len(digits) < len(token) {
		v = -v
	}
	return v, true
}

func replaced(r row, at int, token string) row {
	r = slices.Clone(r)
	r[at] = token
	return r
}

func withCount(r row, at, n int) row { return replaced(r, at, strconv.Itoa(n)) }

func pick[T any](items []T, at []int) []T {
	out := make([]T, 0, len(at))
	for _, i := range at {
		if i < len(items) {
			out = append(out, items[i])
		}
	}
	return out
}

// A span is the items from lo up to hi, or with keep set, all the others.
type span struct {
	lo, hi int
	keep   bool
}

// survivors lists those of n items that are left when the span is cut.
func (sp span) survivors(n int) []int {
	lo, hi := min(sp.lo, n), min(sp.hi, n)
	if sp.keep {
		return appendRange(nil, lo, hi)
	}
	return appendRange(appendRange(nil, 0, lo), hi, n)
}

func appendRange(to []int, lo, hi int) []int {
	to = slices.Grow(to, max(hi-lo, 0))
	for i := lo; i < hi; i++ {
		to = append(to, i)
	}
	return to
}
