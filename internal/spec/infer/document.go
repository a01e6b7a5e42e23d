package infer

import (
	"slices"
	"strconv"
	"strings"
)

// A Row is the tokens of a line. Rows are shared, so copy one to change it.
type Row = []string

// A Document is a text split into rows.
type Document struct {
	Rows []Row
	LineEnding
	// How many consecutive rows, from each on, have the same number of tokens, and how
	// many are single words of the same length. They let a rule match in O(1).
	sameWidth, sameLength []int32
}

type LineEnding struct {
	eol        string
	noFinalEOL bool
}

func Tokenize(text string) *Document {
	d := &Document{LineEnding: LineEnding{"\n", !strings.HasSuffix(text, "\n")}}
	lines := strings.Count(text, "\n")
	for _, eol := range []string{"\r\n", " \n"} {
		if lines > 0 && strings.Count(text, eol) == lines {
			d.eol = eol
		}
	}
	d.Rows = make([]Row, 0, lines+1)
	for line := range strings.SplitSeq(strings.TrimSuffix(text, d.eol), d.eol) {
		var r Row
		if line != "" {
			r = strings.Split(line, " ")
		}
		d.Rows = append(d.Rows, r)
	}
	n := len(d.Rows)
	d.sameWidth, d.sameLength = make([]int32, n), make([]int32, n)
	for i, r := range slices.Backward(d.Rows) {
		d.sameWidth[i] = 1
		if len(r) == 1 {
			d.sameLength[i] = 1
		}
		if i+1 < n && len(r) == len(d.Rows[i+1]) {
			d.sameWidth[i] += d.sameWidth[i+1]
			if len(r) == 1 && len(r[0]) == len(d.Rows[i+1][0]) {
				d.sameLength[i] += d.sameLength[i+1]
			}
		}
	}
	return d
}

// Join is the inverse of Tokenize.
func (e LineEnding) Join(blocks ...[]Row) string {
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

func (d *Document) TextWithRow(at int, r Row) string {
	return d.Join(d.Rows[:at], []Row{r}, d.Rows[at+1:])
}

// maxDigits is the longest number that always fits in an int.
const maxDigits = 18

// ParseInt reads an integer in canonical form. It returns 0 for any other token.
func ParseInt(token string) (int, bool) {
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

func IntOrZero(token string) int { v, _ := ParseInt(token); return v }
func IsInt(token string) bool    { _, ok := ParseInt(token); return ok }

func WithToken(r Row, col int, token string) Row {
	r = slices.Clone(r)
	r[col] = token
	return r
}

func WithInt(r Row, col, v int) Row { return WithToken(r, col, strconv.Itoa(v)) }
