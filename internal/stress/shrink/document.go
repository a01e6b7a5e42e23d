package shrink

import (
	"slices"
	"strconv"
	"strings"
)

// A row is the tokens of a line. Rows are shared, so copy one to change it.
type row = []string

// A document is a text split into rows.
type document struct {
	rows []row
	lineEnding
	// How many consecutive rows, from each on, have the same number of tokens, and how
	// many are single words of the same length. They let a rule match in O(1).
	sameWidth, sameLength []int32
}

type lineEnding struct {
	eol        string
	noFinalEOL bool
}

func tokenize(text string) *document {
	d := &document{lineEnding: lineEnding{"\n", !strings.HasSuffix(text, "\n")}}
	lines := strings.Count(text, "\n")
	for _, eol := range []string{"\r\n", " \n"} {
		if lines > 0 && strings.Count(text, eol) == lines {
			d.eol = eol
		}
	}
	d.rows = make([]row, 0, lines+1)
	for line := range strings.SplitSeq(strings.TrimSuffix(text, d.eol), d.eol) {
		var r row
		if line != "" {
			r = strings.Split(line, " ")
		}
		d.rows = append(d.rows, r)
	}
	n := len(d.rows)
	d.sameWidth, d.sameLength = make([]int32, n), make([]int32, n)
	for i, r := range slices.Backward(d.rows) {
		d.sameWidth[i] = 1
		if len(r) == 1 {
			d.sameLength[i] = 1
		}
		if i+1 < n && len(r) == len(d.rows[i+1]) {
			d.sameWidth[i] += d.sameWidth[i+1]
			if len(r) == 1 && len(r[0]) == len(d.rows[i+1][0]) {
				d.sameLength[i] += d.sameLength[i+1]
			}
		}
	}
	return d
}

// join is the inverse of tokenize.
func (e lineEnding) join(blocks ...[]row) string {
	var b strings.Builder
	for _, rows := range blocks {
		for _, r := range rows {
			for i, token := range r {
				if i > 0 {
					b.WriteByte(' ')
				}
				b.WriteString(token)
			}
			b.WriteString(e.eol)
		}
	}
	if e.noFinalEOL {
		return strings.TrimSuffix(b.String(), e.eol)
	}
	return b.String()
}

func (d *document) textWithRow(at int, r row) string {
	return d.join(d.rows[:at], []row{r}, d.rows[at+1:])
}

// maxDigits is the longest number that always fits in an int.
const maxDigits = 18

// parseInt reads an integer in canonical form. It returns 0 for any other token.
func parseInt(token string) (int, bool) {
	digits := strings.TrimPrefix(token, "-")
	if digits == "" || len(digits) > maxDigits || digits[0] == '0' && len(token) > 1 {
		return 0, false
	}
	v := 0
	for i := range len(digits) { // strconv would allocate an error for every word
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

func intOrZero(token string) int { v, _ := parseInt(token); return v }
func isInt(token string) bool    { _, ok := parseInt(token); return ok }

func withToken(r row, col int, token string) row {
	r = slices.Clone(r)
	r[col] = token
	return r
}

func withInt(r row, col, v int) row { return withToken(r, col, strconv.Itoa(v)) }

// filter returns a new slice of the items for which keep is true.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
