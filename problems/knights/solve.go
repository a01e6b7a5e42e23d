package knights

import (
	"bufio"
	"fmt"
	"io"
	"math/bits"
	"strconv"
)

const (
	maxSize    = 40
	maxKnights = 30
	maxOrders  = 100
	maxHealth  = 100
)

// What a cell holds.
const (
	empty = iota
	trap
	wall
)

// Directions, as the input numbers them.
const (
	up = iota
	right
	down
	left
)

// A rect is h rows and w columns from row r and column c, counted from 0.
type rect struct{ r, c, h, w int }

func (a rect) step(dir int) rect {
	a.r += [...]int{-1, 0, 1, 0}[dir]
	a.c += [...]int{0, 1, 0, -1}[dir]
	return a
}

func (a rect) overlaps(b rect) bool {
	return a.r < b.r+b.h && b.r < a.r+a.h && a.c < b.c+b.w && b.c < a.c+a.w
}

func (a rect) within(size int) bool {
	return a.r >= 0 && a.c >= 0 && a.r+a.h <= size && a.c+a.w <= size
}

// A cellSet has one bit for each cell, and one word for each row.
type cellSet [maxSize]uint64

func (s *cellSet) add(a rect) {
	for r := a.r; r < a.r+a.h; r++ {
		s[r] |= (1<<a.w - 1) << a.c
	}
}

func (s *cellSet) count(a rect) int {
	n := 0
	for _, row := range s[a.r : a.r+a.h] {
		n += bits.OnesCount64(row >> a.c & (1<<a.w - 1))
	}
	return n
}

type knight struct {
	rect
	health int // at the start
	damage int
}

func (k *knight) alive() bool { return k.damage < k.health }

type order struct{ knight, dir int }

// A game is the board and the knights at one moment.
type game struct {
	size         int
	traps, walls cellSet
	knights      []knight
}

func (g *game) set(r, c, cell int) {
	switch cell {
	case trap:
		g.traps[r] |= 1 << c
	case wall:
		g.walls[r] |= 1 << c
	}
}

// chain returns, as bit sets, the knights that an order would push and the
// members of the chain that a wall stops. It assumes that the ordered knight is alive.
func (g *game) chain(o order) (pushed, stopped uint32) {
	self := uint32(1) << o.knight
	seen := self
	for todo := self; todo != 0; {
		i := bits.TrailingZeros32(todo)
		todo &^= 1 << i
		to := g.knights[i].step(o.dir)
		if !to.within(g.size) || g.walls.count(to) > 0 {
			stopped |= 1 << i
		}
		for j := range g.knights {
			if k := &g.knights[j]; to.overlaps(k.rect) && seen>>j&1 == 0 && k.alive() {
				seen |= 1 << j
				todo |= 1 << j
			}
		}
	}
	return seen &^ self, stopped
}

// apply carries out an order and returns the knights that it pushed.
func (g *game) apply(o order) uint32 {
	self := &g.knights[o.knight]
	if !self.alive() {
		return 0
	}
	pushed, stopped := g.chain(o)
	if stopped != 0 {
		return 0
	}
	self.rect = self.step(o.dir)
	for i := range g.knights {
		if k := &g.knights[i]; pushed>>i&1 == 1 {
			k.rect = k.step(o.dir)
			k.damage += g.traps.count(k.rect)
		}
	}
	return pushed
}

// solve is the reference: a search over overlapping rectangles for each order.
func solve(in io.Reader, out io.Writer) error {
	words := bufio.NewScanner(in)
	words.Split(bufio.ScanWords)
	var err error
	// After an error next returns lo, which is harmless wherever it is used.
	next := func(lo, hi int) int {
		if err != nil {
			return lo
		}
		if !words.Scan() {
			if err = words.Err(); err == nil {
				err = io.ErrUnexpectedEOF
			}
			return lo
		}
		v, bad := strconv.Atoi(words.Text())
		if bad != nil || v < lo || v > hi {
			err = fmt.Errorf("expected a number from %d to %d, found %.24q", lo, hi, words.Text())
			return lo
		}
		return v
	}

	g := game{size: next(3, maxSize)}
	g.knights = make([]knight, next(1, maxKnights))
	orders := next(1, maxOrders)
	for i := range g.size * g.size {
		g.set(i/g.size, i%g.size, next(empty, wall))
	}
	for i := range g.knights {
		r, c := next(1, g.size)-1, next(1, g.size)-1
		g.knights[i] = knight{rect: rect{r, c, next(1, g.size-r), next(1, g.size-c)}, health: next(1, maxHealth)}
	}
	for range orders {
		g.apply(order{next(1, len(g.knights)) - 1, next(up, left)})
	}
	if err != nil {
		return fmt.Errorf("reading the input: %w", err)
	}
	total := 0
	for _, k := range g.knights {
		if k.alive() {
			total += k.damage
		}
	}
	_, err = fmt.Fprintln(out, total)
	return err
}
