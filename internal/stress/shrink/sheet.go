package shrink

import "slices"

// A cell is a token whose value can change without changing the layout.
type cell struct {
	line, col int
	field     field
	word      bool // digits in it are characters, not a number
}

// A sheet is a model laid out for changing values.
type sheet struct {
	*model
	rows  []row
	cells []cell
}

func (m *model) sheet() *sheet {
	sh := &sheet{model: m, rows: slices.Clone(m.top)}
	if m.numbered {
		sh.rows[0] = withCount(m.top[0], 0, len(m.cases))
	}
	for _, parts := range m.cases {
		for ri, rows := range parts {
			rl := m.rules[ri]
			for _, r := range rows {
				for col, token := range r {
					if token == "" || rl.header && m.governs(axis{ri, col}) || col == 0 && len(r) > 4 && !rl.cols.counted() && (rl.ragged || len(rows) == 1) && countsRest(r, 0) {
						continue
					}
					sh.cells = append(sh.cells, cell{len(sh.rows), col, m.fieldOf(ri, r, col), rl.chars})
				}
				sh.rows = append(sh.rows, r)
			}
		}
	}
	sh.rows = append(sh.rows, m.tail...)
	return sh
}

func (sh *sheet) at(c cell) string { return sh.rows[c.line][c.col] }

// changed returns the rows with new tokens in some cells.
func (sh *sheet) changed(cells []cell, to func(i int, old string) string) []row {
	rows, copied := slices.Clone(sh.rows), -1
	for i, c := range cells {
		if c.line != copied {
			rows[c.line], copied = slices.Clone(rows[c.line]), c.line
		}
		rows[c.line][c.col] = to(i, rows[c.line][c.col])
	}
	return rows
}

// A change gives the new token for the i-th of some cells.
type change = func(i int, old string) string

func constant(token string) change { return func(int, string) string { return token } }

// alter makes the first of some changes that fails and is smaller.
func (s *search) alter(sh *sheet, cells []cell, changes ...change) bool {
	i, _ := s.first(series{n: len(changes), build: func(i int) string { return sh.join(sh.changed(cells, changes[i])) }})
	if i >= 0 {
		sh.rows = sh.changed(cells, changes[i])
	}
	return i >= 0
}

// groups splits cells by a key, in order of appearance.
func groups[K comparable](cells []cell, key func(cell) K) [][]cell {
	var out [][]cell
	index := map[K]int{}
	for _, c := range cells {
		k := key(c)
		at, ok := index[k]
		if !ok {
			at, index[k], out = len(out), len(out), append(out, nil)
		}
		out[at] = append(out[at], c)
	}
	return out
}

func byField(c cell) field { return c.field }

func (sh *sheet) where(ok func(c cell, token string) bool) []cell {
	return slices.DeleteFunc(slices.Clone(sh.cells), func(c cell) bool { return !ok(c, sh.at(c)) })
}

func (sh *sheet) integers() []cell {
	return sh.where(func(c cell, token string) bool {
		_, ok := integer(token)
		return ok && !c.word
	})
}

func (sh *sheet) value(c cell) int {
	v, _ := integer(sh.at(c))
	return v
}
