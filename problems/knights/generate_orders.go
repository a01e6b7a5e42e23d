package knights

import (
	"math/bits"

	"github.com/judge/judge/internal/program/kit"
)

// A goal is what the next order is chosen for.
type goal int

const (
	goalPush      goal = iota // move many knights
	goalBlock                 // push a long chain in which only a few knights hit a wall
	goalOrderDead             // order a dead knight towards the living
	goalCrossDead             // move into or out of the place where a knight died
	goalApproach              // walk up to another knight
	goalAny
)

// addOrders simulates the duel's orders so far and adds more until there are total.
// It also sets the healths: some knights get just enough that a chosen push kills
// them, and many survivors end with exactly 1.
func (d *duel) addOrders(r *kit.Rand, total int) {
	g := d.initialGame()
	for _, o := range d.orders {
		g.apply(o)
	}
	kills := r.Int(0, (len(d.knights)+1)/2)
	kills = min(kills, len(d.knights)-2)
	for len(d.orders) < total {
		o := chooseOrder(r, g, d.orders, len(d.orders) >= total-2)
		d.orders = append(d.orders, o)
		pushed := g.apply(o)
		for i := range g.knights {
			k := &g.knights[i]
			if pushed>>i&1 == 0 || !k.alive() || kills <= 0 {
				continue
			}
			if damage := g.traps.count(k.rect); damage > 0 && r.Chance(1, 2+total/12) {
				k.health = k.damage - kit.Pick(r, 0, r.Int(0, damage-1))
				kills--
			}
		}
	}
	for i, k := range g.knights {
		if k.alive() {
			k.health = kit.Pick(r, k.damage+1, r.Int(k.damage+1, maxHealth), maxHealth)
		}
		d.knights[i].health = k.health
	}
}

// chooseOrder returns the best of a few random orders for a random goal. The last
// orders of a duel push, so that an earlier mistake affects the answer.
func chooseOrder(r *kit.Rand, g *game, past []order, last bool) order {
	if len(past) > 0 && !last && r.Chance(1, 7) {
		// Repeating an order drives its chain into a wall, and exposes stale
		// state that a solution kept from the previous order.
		return past[len(past)-1]
	}
	want := goalPush
	if !last {
		want = kit.Pick(r, goalPush, goalPush, goalPush, goalPush, goalPush, goalBlock, goalBlock,
			goalOrderDead, goalCrossDead, goalCrossDead, goalApproach, goalAny)
	}
	var best order
	bestScore := -1
	for range 12 {
		at := r.Int(0, 4*len(g.knights)-1)
		o := order{at / 4, at % 4}
		if s := score(g, o, want); s > bestScore {
			best, bestScore = o, s
		}
	}
	return best
}

// score says how well an order serves a goal. Any push is the second best.
func score(g *game, o order, want goal) int {
	if want == goalAny {
		return 0
	}
	const met = 100 // above any number of pushed knights
	self := &g.knights[o.knight]
	pushed, stopped := g.chain(o)
	n := bits.OnesCount32(pushed)
	switch {
	case !self.alive():
		if want == goalOrderDead && stopped == 0 {
			return met + n
		}
		return 0
	case stopped != 0:
		if want == goalBlock && n > 0 {
			return met + 4*n/bits.OnesCount32(stopped)
		}
		return 0
	}
	for i := range g.knights {
		k := &g.knights[i]
		if want == goalApproach && n == 0 && i != o.knight && k.alive() && self.step(o.dir).step(o.dir).overlaps(k.rect) {
			return met
		}
		if want != goalCrossDead || k.alive() {
			continue
		}
		for j := range g.knights {
			if (j == o.knight || pushed>>j&1 == 1) && g.knights[j].step(o.dir).overlaps(k.rect) {
				return met + n
			}
		}
	}
	return 1 + n
}
