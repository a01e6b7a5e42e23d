// Package knights is the built-in problem "Royal Knights' Duel": rectangles
// push each other in chains across a board of traps and walls.
//
// The answer is a single sum, and random orders seldom push anyone, so a fault
// easily stays out of sight. The generators therefore play the game as they
// write it, and pick orders and healths that make each rule matter.
package knights

import (
	"embed"

	"github.com/judge/judge/internal/program/kit"
)

//go:embed problem.toml statement.md statement.ko.md tests solutions
//go:embed knights.go solve.go brute.go validate.go
//go:embed generate.go generate_random.go generate_crowd.go generate_scenes.go generate_shapes.go generate_play.go
var files embed.FS

// Problem is the problem's folder and its programs.
var Problem = kit.Builtin{
	ID:       "knights",
	Files:    files,
	Solve:    solve,
	Brute:    brute,
	Validate: validate,
	Generate: generate,
}
