// Package runner runs a program in a sandbox, under limits, and measures it.
//
// A [Runner] needs no set-up, daemon or privilege. It picks the best [Isolation] that
// the machine allows, and ends every process that a program started, whether the
// program exits, exceeds a limit or is cancelled, and even if the caller is killed.
//
// An error means that the program could not be run. Whatever the program itself does,
// from a crash to an endless loop, is a [Result].
//
// On Linux a Runner starts the calling executable again as a small helper process,
// which this package takes over in its init function. main never runs there, but the
// init functions of other packages may, with an empty environment.
package runner
