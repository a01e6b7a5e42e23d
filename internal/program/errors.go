package program

import "strings"

// A CompileError means that the sources do not compile.
type CompileError struct {
	// Output is the compiler's messages, with the user's file names. It is not escaped.
	Output string

	// Limit is set if a compile limit was exceeded, which may not happen next time.
	Limit bool
}

func (e *CompileError) Error() string {
	return "compilation failed:\n" + strings.TrimRight(e.Output, "\n")
}

// A MissingToolError means that this machine cannot build or run a language. The
// sources are never the cause.
type MissingToolError struct {
	Language string // for display, as "C++"
	Cause    string
	Fix      string
}

func (e *MissingToolError) Error() string {
	return "cannot use " + e.Language + ": " + e.Cause + "; " + e.Fix
}

func (l *language) missing(cause string) error {
	fix := l.Install
	if fix == "" {
		fix = "install it, or correct [" + l.id + "] in languages.toml"
	}
	return &MissingToolError{Language: l.title(), Cause: cause, Fix: fix}
}
