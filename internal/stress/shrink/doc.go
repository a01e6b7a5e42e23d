// Package shrink makes a failing input small without knowing its format.
//
// Deleting text rarely leaves an input valid, because counts stop matching. So
// the package guesses a schema, a list of rules such as "a header, then as many
// lines as its second number says" (infer.go), and reads the input by it
// (schema.go). Each count is an axis, and to cut items from an axis is to edit
// the count and all that it governs at once (cut.go). Which other values name
// those items cannot be seen in the text, so there are several plans for
// renumbering them (plan.go, renumber.go), and those that the validator keeps
// refusing are dropped (sweep.go). A schema guessed from a large input is kept,
// since in a tiny one every number could count anything.
//
// Then numbers are lowered and words simplified, and a short random walk looks
// for a way out of the local minimum (wander.go). No guess has to be right: only
// a candidate that was seen to fail is ever returned.
package shrink
