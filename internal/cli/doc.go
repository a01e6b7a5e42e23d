// Package cli is the judge's command line. It turns flags and arguments into a call of
// package app, prints what that returns, and chooses the exit code.
//
// A command is one file and one line of the list in root.go; list.go is the shortest
// example. Every result is printed through print.go, which redacts it for a CI log.
//
// A command returns nil for exit code 0, errRejected for 1, a usage error (see
// [app.IsUsageError]) for 2, and any other error for 3.
package cli
