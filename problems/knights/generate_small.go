package knights

import "github.com/judge/judge/internal/program/kit"

// The shapes in this file are small boards for events that random orders seldom
// cause. Like the large shapes they push downwards, and generate rotates them.

// rejoin pushes along two branches, of three knights and of one, that meet
// again. Neither the order of a breadth-first search nor that of the numbers is
// then safe for moving knights one at a time on a grid of owners. A push from
// the side checks whether the long branch's last knight is still in that grid.
func rejoin(r *kit.Rand, variant int) *duel {
	d := &duel{game: game{size: 6}}
	for _, a := range []rect{
		{0, 1, 1, 2}, {4, 0, 1, 1}, // the two that get orders
		{1, 1, 1, 1}, {2, 1, 1, 1}, {3, 1, 1, 1}, {1, 2, 3, 1}, {4, 1, 1, 2},
	} {
		d.add(a)
	}
	d.traps.add(rect{3, 2, 3, 2})
	d.orders = []order{{0, down}, {1, right}}
	d.renumber(r, variant)
	if variant/4%2 == 1 {
		d.mirror()
	}
	return d
}

// rout kills a whole row with one order, and then drives the knight behind it
// to the border, which it reaches only if all the dead were removed.
func rout(r *kit.Rand, variant int) *duel {
	const width = 4
	d := &duel{game: game{size: width}}
	d.add(rect{0, r.Int(0, width-1), 1, 1})
	d.add(rect{1, 0, 1, width})
	for c := range width {
		d.knights = append(d.knights, knight{rect: rect{2, c, 1, 1}, health: 1})
	}
	d.traps.add(rect{3, 0, 1, width})
	d.repeat(2, order{0, down})
	d.renumber(r, variant)
	return d
}
