package knights

import (
	"slices"

	"github.com/judge/judge/internal/program/kit"
)

// The shapes in this file fill the largest board and push downwards; generate
// rotates them by variant%4. Their first knight starts the chain.

func largestBoard() *duel { return &duel{game: game{size: maxSize}} }

// layers stacks bands of knights from the top row down. Each band is thick
// rows high and is cut into as many knights as counts says.
func layers(thick int, counts ...int) *duel {
	d := largestBoard()
	for i, n := range counts {
		for j := range n {
			from, to := j*maxSize/n, (j+1)*maxSize/n
			d.add(rect{i * thick, from, thick, to - from})
		}
	}
	return d
}

func (d *duel) repeat(times int, orders ...order) {
	for range times {
		d.orders = append(d.orders, orders...)
	}
}

// line is the longest chain, in which neighbours often share a single column.
// It is driven into the far border, and back into the near one.
func line(r *kit.Rand, variant int) *duel {
	d := largestBoard()
	a := rect{0, r.Int(0, maxSize-1), 1, 1}
	for i := range maxKnights {
		d.add(a)
		w := r.Int(1, 3)
		a = rect{i + 1, r.Int(max(a.c-w+1, 0), min(a.c+a.w-1, maxSize-w)), 1, w}
	}
	d.fillBoard(r, 400, 0)
	d.repeat(maxSize-maxKnights+2, order{0, down})
	d.repeat(maxSize-maxKnights+1, order{maxKnights - 1, up})
	d.addOrders(r, maxOrders)
	d.renumber(r, variant/4)
	return d
}

// fan has one knight push all the others at once, until a single wall stops
// the first, the last or some other of them.
func fan(r *kit.Rand, variant int) *duel {
	thick := r.Int(1, 4)
	d := layers(thick, 1, maxKnights-1)
	free := r.Int(2, 6)
	d.set(2*thick+free, []int{0, maxSize - 1, r.Int(1, maxSize-2)}[variant/4%3], wall)
	d.fillBoard(r, 300/thick, 0)
	d.repeat(free+2, order{0, down})
	d.addOrders(r, maxOrders)
	d.renumber(r, variant)
	return d
}

// bricks is a wall of uneven bands, so most knights are reached by many paths.
func bricks(r *kit.Rand, variant int) *duel {
	counts := []int{1}
	for rest := maxKnights - 1; rest > 0; rest -= counts[len(counts)-1] {
		counts = append(counts, min(r.Int(2, 6), rest))
	}
	thick := r.Int(1, 2)
	d := layers(thick, counts...)
	free := r.Int(2, 6)
	d.set(len(counts)*thick+free, r.Int(0, maxSize-1), wall)
	d.fillBoard(r, 80/thick, 0)
	d.repeat(free+1, order{0, down})
	d.addOrders(r, maxOrders)
	d.renumber(r, variant)
	return d
}

// endure pushes a line back and forth along the border of a board of traps.
// Its inner knights end with 1 of their 100 health, or die on the last order.
func endure(r *kit.Rand, variant int) *duel {
	d := largestBoard()
	d.traps.add(rect{0, 0, maxSize, maxSize})
	for i := range maxKnights {
		d.add(rect{maxSize - maxKnights + i, maxSize - 1, 1, 1})
	}
	d.repeat(maxOrders/2, order{maxKnights - 1, up}, order{0, down})
	if variant/4%2 == 1 {
		d.mirror()
	}
	if (variant+variant/4)%2 == 0 {
		d.orders = d.orders[:maxOrders-1]
	}
	d.renumber(r, variant)
	return d
}

// heavy deals one huge knight damage near its full health, or enough to overflow a
// byte. If a solution lets it survive, it goes on to hurt the next knight.
func heavy(r *kit.Rand, variant int) *duel {
	damages := []int{99, 100, 130, 230, 256, 300, 515, 1300, 1440}
	const height = 36
	d := largestBoard()
	d.add(rect{0, r.Int(0, maxSize-1), 1, 1})
	d.add(rect{1, 0, height, maxSize})
	d.add(rect{height + 1, r.Int(0, maxSize-1), 1, 1})
	cells := indices(height * maxSize)
	kit.Shuffle(r, cells)
	for _, at := range cells[:damages[variant%len(damages)]] {
		d.set(2+at/maxSize, at%maxSize, trap)
	}
	d.traps.add(rect{height + 2, 0, 2, maxSize})
	d.orders = []order{{0, down}, {1, down}, {1, down}}
	d.renumber(r, variant)
	return d
}

// solo is one knight as large as the board.
func solo(r *kit.Rand, _ int) *duel {
	d := layers(maxSize, 1)
	d.fillBoard(r, 30, 0)
	d.repeat(maxOrders/4, order{0, up}, order{0, right}, order{0, down}, order{0, left})
	return d
}

// stack piles up knights as wide as the board. A search that follows every
// cell of an edge and marks nothing visited takes 40^29 steps. The pile is also
// pushed against the border, for searches that remember only their successes.
func stack(r *kit.Rand, variant int) *duel {
	d := layers(1, slices.Repeat([]int{1}, maxKnights)...)
	d.fillBoard(r, 10, 0)
	const room = maxSize - maxKnights
	for range 4 {
		d.repeat(room+5, order{0, down})
		d.repeat(room, order{maxKnights - 1, up})
	}
	d.renumber(r, variant)
	return d
}

// diamonds alternates one knight with four, which multiplies the paths through
// a chain faster than any other width. It is the worst case for a search that
// goes from knight to knight and marks nothing visited: every order walks all the
// paths, either moving the pile back and forth or failing at the far border.
func diamonds(r *kit.Rand, variant int) *duel {
	const thick = 3
	var d *duel
	if variant/4%2 == 0 {
		d = layers(thick, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 3, 1)
		d.repeat(maxOrders/2, order{0, down}, order{maxKnights - 1, up})
	} else {
		d = layers(thick, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4)
		d.repeat(maxOrders, order{0, down})
	}
	// No knight has more than one trap in reach, so the pile stays whole.
	for band := 2; band < 12; band += 3 {
		d.set(band*thick, r.Int(0, maxSize-1), trap)
	}
	d.renumber(r, variant)
	return d
}
