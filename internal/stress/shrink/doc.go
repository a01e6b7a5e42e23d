// Package shrink makes a failing input small without being told its format.
//
// Deleting text rarely leaves an input valid, because counts and indices stop
// matching. So the package infers the format from the input itself and makes
// edits that keep to it. The caller judges each edited input, a candidate, so a
// wrong guess costs only tries.
//
// Package infer finds the format, and defines schema, rule, axis and field.
//
// To cut items from an axis is to lower its count, delete their rows and
// columns, and renumber the fields that index the axis. The text does not show
// which fields those are, so each axis has several strategies, and those that
// keep giving invalid candidates are ruled out.
//
// # Stages
//
//  1. normalizeSpace removes odd spacing.
//  2. cutBulk cuts by several schemas, and keeps the one that removed most. It is
//     used from then on, because in a tiny input any number could count anything.
//  3. repeatPasses cuts (cut*.go), lowers numbers and simplifies words
//     (value*.go) until none of that makes progress.
//  4. randomWalk looks for a way out of that local minimum. If it finds one,
//     stage 3 runs again.
//  5. bisectNumbers finds the least failing value of the last long numbers.
//
// # With a spec
//
// A spec says which lists an input has, so nothing need be inferred to cut them: spec.go
// cuts and simplifies through package choices, before stage 2 and as a pass of stage 3.
// The other passes still run, and the spec discards their invalid candidates at no cost.
//
// # Edits for a search
//
// An [Editor] (editor*.go) uses the same schemas, cuts and cells to make new valid inputs
// of any size, for a search that has no failure yet.
//
// # Guarantees
//
// The result is the input or a candidate that was seen to fail, and is never
// larger than the input. No text is tried twice. Unless the context ends, the
// result does not depend on timing or on the number of jobs: every stage goes
// through firstFailing, which uses outcomes in list order, and all random
// choices have fixed seeds.
//
// Limits and costs are heuristics that trade tries for size. BenchmarkFormats
// shows what changing one does to both.
package shrink
