package knights

import "github.com/judge/judge/internal/program/kit"

// validate checks an input against the statement. It uses nothing from the other
// files, so that it can be built as a program of its own.
func validate(in *kit.Reader) {
	head := in.Ints(
		kit.Field{Name: "L", Min: 3, Max: 40},
		kit.Field{Name: "N", Min: 1, Max: 30},
		kit.Field{Name: "Q", Min: 1, Max: 100},
	)
	l, n, q := head[0], head[1], head[2]

	cells := make([][]int, l)
	for i := range cells {
		cells[i] = in.Row(l, kit.Field{Name: "cell", Min: 0, Max: 2})
	}

	owner := make([]int, l*l)
	for id := 1; id <= n; id++ {
		v := in.Ints(
			kit.Field{Name: "r", Min: 1, Max: l},
			kit.Field{Name: "c", Min: 1, Max: l},
			kit.Field{Name: "h", Min: 1, Max: l},
			kit.Field{Name: "w", Min: 1, Max: l},
			kit.Field{Name: "k", Min: 1, Max: 100},
		)
		lastRow, lastCol := v[0]+v[2]-1, v[1]+v[3]-1
		if lastRow > l {
			in.Failf("knight %d must fit the board, but reaches row %d of %d", id, lastRow, l)
		}
		if lastCol > l {
			in.Failf("knight %d must fit the board, but reaches column %d of %d", id, lastCol, l)
		}
		for r := v[0]; r <= lastRow; r++ {
			for c := v[1]; c <= lastCol; c++ {
				if cells[r-1][c-1] == 2 {
					in.Failf("knight %d must not start on a wall, but covers one at row %d, column %d", id, r, c)
				}
				at := &owner[(r-1)*l+c-1]
				if *at != 0 {
					in.Failf("knights must not overlap, but %d and %d both cover row %d, column %d", *at, id, r, c)
				}
				*at = id
			}
		}
	}

	for range q {
		in.Ints(kit.Field{Name: "i", Min: 1, Max: n}, kit.Field{Name: "d", Min: 0, Max: 3})
	}
}
