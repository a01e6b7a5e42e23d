// Package bossroom is the built-in problem "Boss Room": in a grid of rooms that
// lead right or up, count those from which the walk reaches the top right one.
//
// In each row the winning rooms form one interval, and going down both its ends
// only move left. The reference follows that interval. In a random dungeon it
// vanishes within a few rows, so most generators choose the rows to keep it.
package bossroom

import (
	"embed"

	"github.com/judge/judge/internal/program/kit"
)

//go:embed problem.toml statement.md statement.ko.md tests solutions
//go:embed bossroom.go solve.go brute.go validate.go generate.go generate_route.go generate_spelled.go
var files embed.FS

// Problem is the problem's folder and its programs.
var Problem = kit.Builtin{
	ID:       "bossroom",
	Files:    files,
	Solve:    solve,
	Brute:    brute,
	Validate: validate,
	Generate: generate,
	Digests: map[string]string{
		"solve":    "1073deaa4763718a3bb43d4c8365bfa41ee8998ccbe51169b1d540794ade6950",
		"generate": "261f095949df9e781e85da2fd153146abd900de2b6d6035fb8414f3411062ef7",
	},
}
