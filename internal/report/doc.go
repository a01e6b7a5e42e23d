// Package report renders results. It has three kinds of output:
//
//   - format_*.go and html/ are the files that --report writes, one for each [Format].
//   - terminal_*.go is the text for people that a [Terminal] writes, one file for each
//     command or part of one. documents.go has what some commands print with --json.
//   - github.go is the annotations and the step summary of GitHub Actions.
//
// To add a format, write a func(io.Writer, *result.Batch) error in format_NAME.go and
// list it in formats.go, from which --report takes its names. text.go has the helpers
// that formats share. The batch is already redacted. What Canvas and Moodle import is
// decided in package roster.
//
// Everything that a user or a program wrote must be escaped, by package display or by
// the format's own rules, so that it can neither act on what shows it nor be invisible.
package report
