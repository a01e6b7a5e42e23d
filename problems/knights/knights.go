// Package knights is the built-in problem "Royal Knights' Duel": rectangles
// push each other in chains across a board of traps and walls.
//
// The answer is a single sum, and random orders seldom push anyone, so a bug
// easily goes unnoticed. The generators therefore simulate the game as they
// write it, and pick orders and healths that make each rule matter.
package knights

import (
	"embed"

	"github.com/judge/judge/internal/program/kit"
)

//go:embed problem.toml statement.md statement.ko.md tests solutions
//go:embed knights.go solve.go brute.go validate.go
//go:embed generate.go generate_random.go generate_crowd.go generate_small.go generate_large.go generate_orders.go
var files embed.FS

// Problem is the problem's folder and its programs.
var Problem = kit.Builtin{
	ID:       "knights",
	Files:    files,
	Solve:    solve,
	Brute:    brute,
	Validate: validate,
	Generate: generate,
	Digests: map[string]string{
		"solve":    "3ab8be03c7fb87c93e3ccdb99e1d0e761622f28c8902f0fed3570943a635e3c6",
		"generate": "0172d3aaf4910395ac0a6edd4b5866fadb4336d053c1023e376be27590c93cdb",
	},
}
