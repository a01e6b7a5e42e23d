package knights

import "github.com/judge/judge/internal/program/kit"

// random makes a duel of at most the given sizes, designed to shrink well.
// Every knight and every order takes a fixed number of choices, the first of
// which drops it when lowered to 0. The cells come last, from the top left
// corner outwards, so a smaller board is a corner of the larger one.
func random(r *kit.Rand, size, knights, orders int) *duel {
	d := &duel{game: game{size: r.Int(3, size)}}
	// Short duels seldom show a bug. Shrinking shortens them by dropping.
	knights, orders = r.Int((knights+1)/2, knights), r.Int((orders+1)/2, orders)

	var covered cellSet
	receiver := make([]int, knights) // the kept knight that gets the orders of each drawn one
	for i := range knights {
		keep := r.Chance(15, 16)
		row, col := r.Int(0, d.size-1), r.Int(0, d.size-1)
		h, w := kit.Pick(r, 1, 1, 1, 2, 2, 3), kit.Pick(r, 1, 1, 1, 2, 2, 3)
		health := kit.Pick(r, 1, 1, 2, 3, 4, 6, 9, 20, maxHealth, maxHealth)
		if a, ok := fitRect(&covered, d.size, rect{row, col, h, w}); keep && ok {
			covered.add(a)
			d.knights = append(d.knights, knight{rect: a, health: health})
		}
		receiver[i] = max(len(d.knights)-1, 0)
	}
	if len(d.knights) == 0 {
		d.knights = []knight{{rect: rect{0, 0, 1, 1}, health: 1}}
		covered.add(d.knights[0].rect)
	}

	var mustPush []bool // by order: replace it by one that pushes
	for range orders {
		kind := r.Int(0, 15)
		o := order{receiver[r.Int(0, knights-1)], r.Int(up, left)}
		if kind > 0 {
			d.orders, mustPush = append(d.orders, o), append(mustPush, kind > 6)
		}
	}
	if len(d.orders) == 0 {
		d.orders, mustPush = []order{{}}, []bool{false}
	}

	for ring := range d.size {
		for i := range 2*ring + 1 {
			row, col := min(i, ring), min(2*ring-i, ring)
			cell := kit.Pick(r, empty, empty, empty, empty, trap, trap, trap, trap, trap, trap, trap, wall)
			if cell == wall && covered[row]>>col&1 == 1 {
				cell = trap
			}
			d.set(row, col, cell)
		}
	}

	g := d.initialGame()
	for i := range d.orders {
		if mustPush[i] {
			d.orders[i] = nextPush(g, d.orders[i])
		}
		g.apply(d.orders[i])
	}
	return d
}

// fitRect moves a to the next free cell in reading order and trims it until it
// fits. It fails only on a full board.
func fitRect(covered *cellSet, size int, a rect) (rect, bool) {
	for i := range size * size {
		at := (a.r*size + a.c + i) % (size * size)
		for h := a.h; h > 0; h-- {
			for w := a.w; w > 0; w-- {
				if b := (rect{at / size, at % size, h, w}); b.within(size) && covered.count(b) == 0 {
					return b, true
				}
			}
		}
	}
	return a, false
}

// nextPush returns the first order, counting on from o, that pushes somebody,
// or o if there is none.
func nextPush(g *game, o order) order {
	all := 4 * len(g.knights)
	for i := range all {
		at := (4*o.knight + o.dir + i) % all
		next := order{at / 4, at % 4}
		if pushed, stopped := g.chain(next); pushed != 0 && stopped == 0 && g.knights[next.knight].alive() {
			return next
		}
	}
	return o
}
