package knights

import "github.com/judge/judge/internal/program/kit"

// crowd grows a cluster of up to n knights, each touching an earlier one.
func crowd(r *kit.Rand, size, n, orders int) *duel {
	d := &duel{game: game{size: size}}
	// The longest side that still leaves room to move.
	side := 2
	for side < size-1 && (side+2)*(side+2)*n <= 3*size*size {
		side++
	}
	side = r.Int(2, side)
	draw := func() rect {
		a := rect{h: r.Int(1, side), w: r.Int(1, side)}
		switch r.Int(0, 7) {
		case 6:
			a.h, a.w = 1, r.Int(1, min(3*side, size-1))
		case 7:
			a.h, a.w = r.Int(1, min(3*side, size-1)), 1
		}
		return a
	}

	first := draw()
	first.r, first.c = r.Int(0, size-first.h), r.Int(0, size-first.w)
	d.add(first)
	covered := d.covered()
	for try := 0; try < 40*n && len(d.knights) < n; try++ {
		a, other := draw(), kit.Pick(r, d.knights...)
		// Sliding one cell further than an edge allows makes corners touch.
		a.r, a.c = r.Int(other.r-a.h, other.r+other.h), r.Int(other.c-a.w, other.c+other.w)
		switch r.Int(up, left) {
		case up:
			a.r = other.r - a.h
		case right:
			a.c = other.c + other.w
		case down:
			a.r = other.r + other.h
		case left:
			a.c = other.c - a.w
		}
		if a.within(size) && covered.count(a) == 0 {
			covered.add(a)
			d.add(a)
		}
	}
	d.renumber(r, r.Int(0, 5))
	d.addBoardAndOrders(r, orders)
	return d
}

// tiling cuts most of the board into up to n knights. They are large, chains
// often branch and rejoin, and the border is always near.
func tiling(r *kit.Rand, size, n, orders int) *duel {
	d := &duel{game: game{size: size}}
	slack := min(size/2, 6)
	all := rect{h: size - r.Int(1, slack), w: size - r.Int(1, slack)}
	all.r, all.c = r.Int(0, size-all.h), r.Int(0, size-all.w)
	d.add(all)
	for try := 0; try < 20*n && len(d.knights) < n; try++ {
		a := &d.knights[r.Int(0, len(d.knights)-1)].rect
		if b := &d.knights[r.Int(0, len(d.knights)-1)].rect; b.h*b.w > a.h*a.w {
			a = b
		}
		whole := *a
		if across := r.Chance(a.h, a.h+a.w); across && a.h > 1 {
			a.h = r.Int(1, a.h-1)
			d.add(rect{a.r + a.h, a.c, whole.h - a.h, a.w})
		} else if !across && a.w > 1 {
			a.w = r.Int(1, a.w-1)
			d.add(rect{a.r, a.c + a.w, a.h, whole.w - a.w})
		}
	}
	// Gaps let chains end early, and make room for walls among the knights.
	for i := range d.knights {
		if k := &d.knights[i]; k.h > 1 && r.Chance(1, 6) {
			k.h--
		} else if k.w > 1 && r.Chance(1, 6) {
			k.w--
		}
	}
	d.renumber(r, 2)
	d.addBoardAndOrders(r, orders)
	return d
}

// addBoardAndOrders completes a duel that has only knights. Large knights and long
// games get fewer traps, or no knight would survive to count in the answer.
func (d *duel) addBoardAndOrders(r *kit.Rand, orders int) {
	area := d.covered().count(rect{0, 0, d.size, d.size})
	traps := min(kit.Pick(r, 100_000, 200_000, 350_000)*len(d.knights)/(area*orders), r.Int(500, 900))
	d.fillBoard(r, traps, kit.Pick(r, 0, 30, 60, 120))
	d.addOrders(r, orders)
}
