package shrink

import (
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

// A cell is a token that is not a count, so its value can change on its own.
type cell struct {
	row, col int
	field    field
	chars    bool // it is a string, even if made of digits
}

// A valueGrid is a parsed input as plain rows, for changing values in place.
type valueGrid struct {
	*parsedInput // as it was before any edit
	rows         []row
	cells        []cell
}

func (in *parsedInput) valueGrid() *valueGrid {
	g := &valueGrid{parsedInput: in, rows: slices.Clone(in.CaseCount)}
	for _, blocks := range in.Cases {
		for ri, rows := range blocks {
			rl := in.Rules[ri]
			for _, r := range rows {
				ownCount := len(r) > 1+infer.MaxTuple && !rl.Cols.Counted() && (rl.Ragged || len(rows) == 1) && infer.StartsWithCount(r)
				for col, token := range r {
					if isCount := rl.Header && in.Uses(axis{Rule: ri, Col: col}) || col == 0 && ownCount; token != "" && !isCount {
						g.cells = append(g.cells, cell{len(g.rows), col, in.FieldOf(ri, r, col), rl.Chars})
					}
				}
				g.rows = append(g.rows, r)
			}
		}
	}
	g.rows = append(g.rows, in.EndMarker...)
	return g
}

func (g *valueGrid) token(c cell) string { return g.rows[c.row][c.col] }
func (g *valueGrid) value(c cell) int    { return infer.IntOrZero(g.token(c)) }

// intCells lists the cells that hold an int.
func (g *valueGrid) intCells() []cell {
	return filter(g.cells, func(c cell) bool { return !c.chars && infer.IsInt(g.token(c)) })
}

// An edit returns the new token for the i-th of some cells.
type edit = func(i int, old string) string

func setTo(token string) edit { return func(int, string) string { return token } }

// edited returns a copy of the rows with an edit applied to some cells.
func (g *valueGrid) edited(cells []cell, e edit) []row {
	rows, copied := slices.Clone(g.rows), -1
	for i, c := range cells {
		if c.row != copied {
			rows[c.row], copied = slices.Clone(rows[c.row]), c.row
		}
		rows[c.row][c.col] = e(i, rows[c.row][c.col])
	}
	return rows
}

// tryEdits applies the first edit that gives a smaller failing input, if any does.
func (s *search) tryEdits(g *valueGrid, cells []cell, edits ...edit) bool {
	i := s.firstFailing(candidates{n: len(edits), build: func(i int) string { return g.Join(g.edited(cells, edits[i])) }})
	if i >= 0 {
		g.rows = g.edited(cells, edits[i])
	}
	return i >= 0
}

// groupBy splits cells by a key, in order of appearance.
func groupBy[K comparable](cells []cell, key func(cell) K) (groups [][]cell) {
	index := map[K]int{}
	for _, c := range cells {
		k := key(c)
		i, ok := index[k]
		if !ok {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

func byField(c cell) field { return c.field }
