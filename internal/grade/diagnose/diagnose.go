// Package diagnose reads what a runtime or a sanitizer wrote to stderr, and names the cause
// and the line of the program's own source.
//
// Each language has one parser, which finds the cause and the stack frames. The innermost
// frame in one of the program's own files is the place. Stderr is untrusted, so a file that
// it names is only ever looked up among those, in memory.
package diagnose

import (
	"bytes"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// maxText is the most bytes of a message's detail or a source line.
const maxText = 300

// parsers holds the parser of each base language.
var parsers = map[string]parser{}

// A parser returns the failure that a run's stderr reports, or nil.
type parser func(Run) *finding

// A Run is how a program ended.
type Run struct {
	Stderr  string // all of it, or its start and its end
	Crashed bool   // by a signal or an exit code other than 0
}

// A finding is a failure as a parser has read it.
type finding struct {
	kind   kind
	detail string  // follows the kind's words and a colon; may be empty
	frames []frame // innermost first, those of libraries too
}

// A frame is a place in a trace. Its file is spelled as the trace has it.
type frame struct {
	file string
	line int
}

// frameAt makes a frame from two matches of a regular expression.
func frameAt(file, line string) frame {
	n, _ := strconv.Atoi(line) // 0 is no line
	return frame{file, n}
}

// Find returns the cause that a run of prog has reported, or nil.
func Find(prog *program.Program, r Run) *result.Diagnosis {
	return find(prog.BaseLanguage(), prog.OwnFiles(), r)
}

func find(language string, files []program.OwnFile, r Run) *result.Diagnosis {
	parse := parsers[language]
	if parse == nil {
		return nil
	}
	f := parse(r)
	if f == nil {
		return nil
	}
	d := &result.Diagnosis{Kind: f.kind.name, Message: f.kind.words}
	if f.detail != "" {
		d.Message += ": " + shorten([]byte(f.detail))
	}
	for _, at := range f.frames {
		if file := ownFile(files, at.file); file != nil {
			if text, ok := lineOf(file.Text, at.line); ok {
				d.File, d.Line, d.Source = display.ValidUTF8([]byte(file.Name)), at.line, shorten(text)
				break
			}
		}
	}
	return d
}

// ownFile returns the file that a trace means by name, or nil. An interpreter's trace has the
// user's name for it, and a compiled program's has its path in the compiler's folder.
func ownFile(files []program.OwnFile, name string) *program.OwnFile {
	clean := "/" + path.Clean(name)
	for i, f := range files {
		if f.Name == name || strings.HasSuffix(clean, "/"+f.Staged) {
			return &files[i]
		}
	}
	return nil
}

func lineOf(text []byte, number int) ([]byte, bool) {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return line, true
		}
	}
	return nil, false
}

func shorten(text []byte) string {
	if text = bytes.TrimSpace(text); len(text) > maxText {
		return display.ValidUTF8(display.Head(text, maxText)) + "…"
	}
	return display.ValidUTF8(text)
}

// lazyRegexp compiles an expression on first use, to keep start-up fast.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
