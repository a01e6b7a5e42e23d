// Package problems is the catalogue of the problems built into the judge. Each
// has one folder, which holds all of it.
package problems

import (
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/problems/bossroom"
	"github.com/judge/judge/problems/knights"
)

// All returns the built-in problems, sorted by id.
func All() []kit.Builtin {
	return []kit.Builtin{bossroom.Problem, knights.Problem}
}
