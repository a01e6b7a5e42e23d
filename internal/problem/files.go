package problem

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/program"
)

// maxFileName is the most bytes that file systems allow.
const maxFileName = 255

// IO names the files in a submission's working folder that take the place of stdin and
// stdout. An empty name leaves that stream in use.
type IO struct{ Input, Output string }

// UsesFiles reports whether either is a file.
func (f IO) UsesFiles() bool { return f != IO{} }

// String says what a submission has to do: "read a.in and write stdout".
func (f IO) String() string {
	return "read " + cmp.Or(f.Input, "stdin") + " and write " + cmp.Or(f.Output, "stdout")
}

// Check says why a submission cannot be given these files, or returns nil.
func (f IO) Check() error {
	if f.Input != "" && strings.EqualFold(f.Input, f.Output) { // some file systems ignore case
		return fmt.Errorf("the input and the output are both named %.100q, so a program that writes nothing would seem to have answered; use two names", f.Output)
	}
	return cmp.Or(checkFileName(f.Input), checkFileName(f.Output))
}

func checkFileName(name string) error {
	switch {
	case name == "":
		return nil
	case name == "." || name == ".." || strings.ContainsAny(name, `/\`):
		return fmt.Errorf(`%.100q is a path; the file is in the program's working folder, so give its name alone, such as "sum.in"`, name)
	case len(name) > maxFileName:
		return fmt.Errorf("the name %.40q… is over %d bytes; use a shorter one", name, maxFileName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) || strings.TrimSpace(name) != name:
		return fmt.Errorf("the name %q has an invisible character, or a space at one end; remove it", name)
	case name == "stdin" || name == "stdout":
		return fmt.Errorf("%q would be a file of that name; for the standard stream, name no file", name)
	case new(program.Languages).IsCode(name):
		return fmt.Errorf("%q is the name of a source file, and could be taken for a part of the program; end it in .in, .out or .txt", name)
	}
	return nil
}

// UseFiles makes the submissions of p use f. Call it once p has its interactor, if any.
func (p *Problem) UseFiles(f IO) error {
	if f.UsesFiles() && p.Interactor != nil {
		return errors.New("a program talks to an interactor on stdin and stdout, and cannot use a file in their place; remove the file names, or the interactor")
	}
	p.IO = f
	return f.Check()
}

func (l *loader) ioFiles() error {
	f := IO{Input: l.config.InputFile, Output: l.config.OutputFile}
	if err := l.p.UseFiles(IO{Input: f.Input}); err != nil {
		return l.doc.Errorf("input_file", "%v", err)
	}
	if err := l.p.UseFiles(f); err != nil {
		return l.doc.Errorf("output_file", "%v", err)
	}
	return nil
}
