package bossroom

import "github.com/judge/judge/internal/program/kit"

// validate uses nothing else in this package, so it can be exported alone.
func validate(r *kit.Reader) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	sizes := r.Ints(
		kit.Field{Name: "N", Min: 1, Max: 200_000},
		kit.Field{Name: "M", Min: 1, Max: 200_000},
		kit.Field{Name: "K", Min: 1, Max: len(letters)},
	)
	n, m, k := sizes[0], sizes[1], sizes[2]
	for range k {
		r.Word(m, "RU", "marks")
	}
	r.Word(n, letters[:k], "pattern letters")
}
