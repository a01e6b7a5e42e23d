// Package problems lists the problems built into the judge, one folder each.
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
