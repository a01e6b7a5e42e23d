package harden

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A table is evidence that is all known: each of its rows lists the targets that one input catches.
type table struct {
	stream *stream
	rows   []string
}

func (e table) catchers(t *target) (places []*place) {
	for k, row := range e.rows {
		if strings.Contains(row, t.what) {
			places = append(places, &e.stream.places[k])
		}
	}
	return places
}

func (e table) catches(targets []*target, p *place) (caught []bool) {
	for _, t := range targets {
		caught = append(caught, strings.Contains(e.rows[p.k], t.what))
	}
	return caught
}

// chooseRows chooses among rows for targets that are each one letter. A capital is a hard target.
func chooseRows(letters string, rows ...string) (plan []choice, chosen []string) {
	e := table{newStream("", 0, len(rows), len(rows), 1, nil), rows}
	var targets []*target
	for _, letter := range letters {
		se := &search{Fresh: 3, Catches: []int{0, 1, 2}}
		if letter < 'a' {
			se.Fresh = 500
		}
		targets = append(targets, &target{what: string(letter), importance: 1, searches: map[*stream]*search{e.stream: se}})
	}
	plan = choose(targets, e)
	for _, c := range plan {
		chosen = append(chosen, rows[c.place.k])
	}
	return plan, chosen
}

func TestChoose(t *testing.T) {
	for _, c := range []struct{ name, targets, rows, want string }{
		{"one test for all", "abc", "a b c abc", "abc"},
		{"the earlier of equals", "ab", "ab ba", "ab"},
		{"nothing for a survivor", "az", "a b", "a"},
		{"a hard target outweighs two easy ones", "ABcd", "Acd AB cd", "AB Acd"},
		{"a hard target that is caught already still counts", "ABc", "AB c cB", "AB cB"},
		{"a test that later ones make needless", "abcdef", "abcd abe cdf", "abe cdf"},
	} {
		if _, got := chooseRows(c.targets, strings.Fields(c.rows)...); strings.Join(got, " ") != c.want {
			t.Errorf("%s: chose %q, want %q", c.name, got, c.want)
		}
	}
}

func TestChooseCatchesEachTargetOnce(t *testing.T) {
	const letters = "ABCDefghijkl"
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		rows := make([]string, 1+r.IntN(12))
		for i := range rows {
			rows[i] = strings.Map(func(c rune) rune { return []rune{c, -1, -1, -1}[r.IntN(4)] }, letters)
		}
		plan, chosen := chooseRows(letters, rows...)
		var listed string
		for i, c := range plan {
			for _, target := range c.targets {
				if listed += target.what; !strings.Contains(chosen[i], target.what) {
					t.Fatalf("%q: %q is chosen for %s", rows, chosen[i], target.what)
				}
			}
			others := strings.Join(slices.Delete(slices.Clone(chosen), i, i+1), "")
			if !slices.ContainsFunc(c.targets, func(t *target) bool { return !strings.Contains(others, t.what) }) {
				t.Fatalf("%q: %q is needless in %q", rows, chosen[i], chosen)
			}
		}
		for _, letter := range strings.Split(letters, "") {
			if want := min(strings.Count(strings.Join(rows, ""), letter), 1); strings.Count(listed, letter) != want {
				t.Fatalf("%q: the plan lists %q, and should list %s %d times", rows, listed, letter, want)
			}
		}
	}
}
