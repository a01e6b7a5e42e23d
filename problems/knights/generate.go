package knights

import (
	"bufio"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/judge/judge/internal/program/kit"
)

// A duel is a whole input: the game at its start, and the orders.
type duel struct {
	game
	orders []order
}

// generate takes "SHAPE L N Q SEED" for the shapes that come in any size and
// "SHAPE SEED" for the others. For those the seed also selects the variant
// and one of four rotations, so that consecutive seeds cover them all.
func generate(r *kit.Rand, args []string, out *bufio.Writer) error {
	sized := map[string]func(r *kit.Rand, size, knights, orders int) *duel{
		"random": random, "crowd": crowd, "tiling": tiling,
	}
	fixed := map[string]func(r *kit.Rand, variant int) *duel{
		"rejoin": rejoin, "rout": rout,
		"line": line, "fan": fan, "bricks": bricks, "endure": endure,
		"heavy": heavy, "solo": solo, "stack": stack, "diamonds": diamonds,
	}
	if len(args) == 0 {
		return errors.New("expected a shape and a seed")
	}
	shape, numbers := args[0], make([]int, len(args)-1)
	for i, arg := range args[1:] {
		v, err := strconv.Atoi(arg)
		if err != nil || v < 0 {
			return fmt.Errorf("shape %q takes whole numbers from 0 up, found %q", shape, arg)
		}
		numbers[i] = v
	}

	var d *duel
	switch {
	case sized[shape] != nil:
		if len(numbers) != 4 {
			return fmt.Errorf("expected %s L N Q SEED", shape)
		}
		l, n, q := numbers[0], numbers[1], numbers[2]
		if l < 3 || l > maxSize || n < 1 || n > maxKnights || q < 1 || q > maxOrders {
			return fmt.Errorf("%s needs L from 3 to %d, N from 1 to %d and Q from 1 to %d", shape, maxSize, maxKnights, maxOrders)
		}
		d = sized[shape](r, l, n, q)
	case fixed[shape] != nil:
		if len(numbers) != 1 {
			return fmt.Errorf("expected %s SEED", shape)
		}
		variant := max(numbers[0]-1, 0)
		d = fixed[shape](r, variant)
		for range variant % 4 {
			d.rotate()
		}
	default:
		return fmt.Errorf("unknown shape %q", shape)
	}
	d.write(out)
	return out.Flush()
}

func (g *game) cell(r, c int) int {
	return int(g.traps[r]>>c&1)*trap + int(g.walls[r]>>c&1)*wall
}

// covered returns the cells under the knights.
func (g *game) covered() *cellSet {
	var s cellSet
	for _, k := range g.knights {
		s.add(k.rect)
	}
	return &s
}

func (d *duel) add(a rect) { d.knights = append(d.knights, knight{rect: a, health: maxHealth}) }

// initialGame returns a copy of the game to simulate on.
func (d *duel) initialGame() *game {
	g := d.game
	g.knights = slices.Clone(g.knights)
	return &g
}

// fillBoard adds traps, and walls where no knight is. The densities are in thousandths.
func (d *duel) fillBoard(r *kit.Rand, traps, walls int) {
	covered := d.covered()
	for i := range d.size * d.size {
		row, col := i/d.size, i%d.size
		if r.Chance(walls, 1000) && covered[row]>>col&1 == 0 {
			d.set(row, col, wall)
		} else if r.Chance(traps, 1000) && d.cell(row, col) != wall {
			d.set(row, col, trap)
		}
	}
}

// rotate turns the whole duel a quarter turn clockwise.
func (d *duel) rotate() {
	old := d.game
	d.traps, d.walls = cellSet{}, cellSet{}
	for i := range d.size * d.size {
		r, c := i/d.size, i%d.size
		d.set(c, d.size-1-r, old.cell(r, c))
	}
	for i, k := range d.knights {
		d.knights[i].rect = rect{k.c, d.size - k.r - k.h, k.w, k.h}
	}
	for i, o := range d.orders {
		d.orders[i].dir = (o.dir + 1) % 4
	}
}

// mirror swaps the duel's left and right.
func (d *duel) mirror() {
	for r := range d.size {
		d.traps[r] = bits.Reverse64(d.traps[r]) >> (64 - d.size)
		d.walls[r] = bits.Reverse64(d.walls[r]) >> (64 - d.size)
	}
	for i, k := range d.knights {
		d.knights[i].c = d.size - k.c - k.w
	}
	for i, o := range d.orders {
		d.orders[i].dir = (4 - o.dir) % 4
	}
}

// renumber keeps, reverses or shuffles the knights' numbers, by style. Many
// bugs show only when the numbers rise along a chain, or only when they fall.
func (d *duel) renumber(r *kit.Rand, style int) {
	to := indices(len(d.knights))
	switch style % 3 {
	case 1:
		slices.Reverse(to)
	case 2:
		kit.Shuffle(r, to)
	}
	for i, k := range slices.Clone(d.knights) {
		d.knights[to[i]] = k
	}
	for i, o := range d.orders {
		d.orders[i].knight = to[o.knight]
	}
}

func indices(n int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = i
	}
	return out
}

func (d *duel) write(out *bufio.Writer) {
	fmt.Fprintln(out, d.size, len(d.knights), len(d.orders))
	row := make([]byte, 2*d.size)
	for r := range d.size {
		for c := range d.size {
			row[2*c], row[2*c+1] = byte('0'+d.cell(r, c)), ' '
		}
		row[len(row)-1] = '\n'
		fmt.Fprintf(out, "%s", row)
	}
	for _, k := range d.knights {
		fmt.Fprintln(out, k.r+1, k.c+1, k.h, k.w, k.health)
	}
	for _, o := range d.orders {
		fmt.Fprintln(out, o.knight+1, o.dir)
	}
}
