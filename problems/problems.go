// Package problems lists the problems built into the judge, one folder each.
//
// A problem's Go files are part of its suite digest, so any edit to them, even to
// a comment, changes that digest and invalidates its cached tests and results.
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
