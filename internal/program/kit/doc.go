// Package kit is what built-in problems are written with: a seeded random
// source whose choices can be replayed, and a strict reader for validators.
//
// The random source and its range reduction are defined here and not taken
// from math/rand, so generated tests stay byte-identical across Go versions.
package kit

import "embed"

// Source is this package's own code. It affects every generated test, so it is part of
// each built-in's cache key.
//
//go:embed rand.go reader.go builtin.go
var Source embed.FS
