package knights

import (
	"bufio"
	"fmt"
	"io"
)

// brute shares no code with solve. A knight is a list
// of cells. An order is tried on a map of the board, and tried again with one
// more knight moving for as long as two knights land on one cell.
func brute(in io.Reader, out io.Writer) error {
	type point struct{ y, x int }
	type piece struct {
		cells         []point
		start, health int
	}
	buffered := bufio.NewReader(in)
	read := func(into ...any) error {
		if _, err := fmt.Fscan(buffered, into...); err != nil {
			return fmt.Errorf("reading the input: %w", err)
		}
		return nil
	}

	var l, n, q int
	if err := read(&l, &n, &q); err != nil {
		return err
	}
	board := map[point]int{}
	for y := 1; y <= l; y++ {
		for x := 1; x <= l; x++ {
			var v int
			if err := read(&v); err != nil {
				return err
			}
			board[point{y, x}] = v
		}
	}
	pieces := map[int]*piece{}
	for id := 1; id <= n; id++ {
		var y, x, h, w, k int
		if err := read(&y, &x, &h, &w, &k); err != nil {
			return err
		}
		pieces[id] = &piece{start: k, health: k}
		for at := range board {
			if y <= at.y && at.y < y+h && x <= at.x && at.x < x+w {
				pieces[id].cells = append(pieces[id].cells, at)
			}
		}
	}

	directions := map[int]point{0: {-1, 0}, 1: {0, 1}, 2: {1, 0}, 3: {0, -1}}
	for range q {
		var first, d int
		if err := read(&first, &d); err != nil {
			return err
		}
		dir := directions[d]
		moving := map[int]bool{first: true}
		landed := map[point]bool{}
		for joined := pieces[first]; joined != nil; {
			for _, at := range joined.cells {
				landed[point{at.y + dir.y, at.x + dir.x}] = true
			}
			joined = nil
			for id, p := range pieces {
				for i := 0; i < len(p.cells) && joined == nil && !moving[id]; i++ {
					if landed[p.cells[i]] {
						moving[id], joined = true, p
					}
				}
			}
		}
		free := true
		for at := range landed {
			if v, onBoard := board[at]; !onBoard || v == 2 {
				free = false
			}
		}
		for id, p := range pieces {
			if !free || !moving[id] {
				continue
			}
			for i, at := range p.cells {
				p.cells[i] = point{at.y + dir.y, at.x + dir.x}
				if id != first && board[p.cells[i]] == 1 {
					p.health--
				}
			}
			if p.health <= 0 {
				delete(pieces, id)
			}
		}
	}

	sum := 0
	for _, p := range pieces {
		sum += p.start - p.health
	}
	_, err := fmt.Fprintln(out, sum)
	return err
}
