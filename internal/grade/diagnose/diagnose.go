// Package diagnose reads what a runtime or a sanitizer wrote to stderr, and names the cause
// and the line of the program's own source.
//
// Each language has one parser, which finds the cause and the stack frames. The innermost
// frame in one of the program's own files is the place. Stderr is untrusted, so a file that
// it names is only ever looked up among those, in memory.
package diagnose

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// maxText is the most bytes of a message's detail or a source line.
const maxText = 300

// executable is the language of a program that has no source.
const executable = "executable"

// parsers holds the parser of each base language.
var parsers = map[string]parser{
	"c":          parseC,
	"csharp":     parseMono,
	"cpp":        parseC,
	"rust":       parseRust,
	"go":         parseGo,
	"java":       parseJava,
	"javascript": parseNode,
	"kotlin":     parseJava,
	"python":     parsePython,
	"ruby":       parseRuby,
}

// A parser returns the failure that a run's stderr reports, or nil.
type parser func(Run) *finding

// A Run is how a program ended.
type Run struct {
	Stderr     string // all of it, or its start and its end
	Crashed    bool   // by a signal or an exit code other than 0
	Stuck      bool   // it broke a limit on a tiny input, also without checks
	Unfinished bool   // it ended well, but before the end of its answer
}

// gaveUp reports whether a trace in stderr can be what ended the program. One that went on to
// write an answer may have expected the exception that it printed.
func (r Run) gaveUp() bool { return r.Crashed || r.Unfinished }

// A finding is a failure as a parser has read it.
type finding struct {
	kind   kind
	detail string  // follows the kind's words and a colon; may be empty
	frames []frame // innermost first, those of libraries too
}

// A frame is a place in a trace. Its file is spelled as the trace has it.
type frame struct {
	file     string
	line     int
	function string // without its class or package; "" if the parser does not read it
}

// frameAt makes a frame from two matches of a regular expression.
func frameAt(file, line string) frame {
	n, _ := strconv.Atoi(line) // 0 is no line
	return frame{file: file, line: n}
}

// Reads reports whether Find can read anything that prog may write.
func Reads(prog *program.Program) bool {
	return parsers[prog.BaseLanguage()] != nil || prog.Language() == executable
}

// FindsLoops reports whether prog's runtime obeys [program.Tracing.After].
func FindsLoops(prog *program.Program) bool { return prog.BaseLanguage() == "python" }

// IsStackOverflow reports whether d is of that kind, which a checked build's larger frames can cause.
func IsStackOverflow(d *result.Diagnosis) bool { return d.Kind == stackOverflow.name }

// Find returns the cause that a run of prog has reported, or nil.
func Find(prog *program.Program, r Run) *result.Diagnosis {
	return find(prog.BaseLanguage(), prog.OwnFiles(), r)
}

func find(language string, files []program.OwnFile, r Run) *result.Diagnosis {
	if language == executable {
		return findInExecutable(r)
	}
	parse := parsers[language]
	if parse == nil {
		return nil
	}
	f := parse(r)
	if f == nil {
		return nil
	}
	fault, helper := f.place(files)
	if f.kind == endOfInput && strings.HasSuffix(f.detail, "''") && fault != nil && helper == nil && !readsInput().Match(fault.source) {
		f.kind = badConversion // the empty text need not come from the input
	}
	d := f.diagnosis()
	if fault != nil {
		if f.kind == stillRunning {
			fault.line, fault.source = loopHead(fault.own.Text, fault.line)
		}
		d.File, d.Line, d.Source = display.ValidUTF8([]byte(fault.own.Name)), fault.line, shorten(fault.source)
	}
	if helper != nil {
		d.Message += fmt.Sprintf(" (read at %s:%d)", display.ValidUTF8([]byte(path.Base(helper.own.Name))), helper.line)
	}
	if language == "python" && f.kind == stackOverflow {
		d.Message += "; " + recursionAdvice(files)
	}
	return d
}

var (
	sourceName  = lazy.Regexp(`\.(c|cc|cpp|cxx|h|hpp|rs|go|py|js|rb)$`)
	libraryPath = lazy.Regexp(`^(/usr/|/rustc/|\.\./|(\./)?(library|runtime|nptl|stdlib|assert)/)|/go/src/runtime/|/(site|dist)-packages/`)
)

// findInExecutable tries every parser, and takes the first frame that seems to be no library's.
// There is no source to check it against, or to quote.
func findInExecutable(r Run) *result.Diagnosis {
	for _, language := range slices.Sorted(maps.Keys(parsers)) {
		f := parsers[language](r)
		if f == nil {
			continue
		}
		for _, at := range f.suspects() {
			if at.line > 0 && sourceName().MatchString(at.file) && !libraryPath().MatchString(at.file) {
				d := f.diagnosis()
				d.File, d.Line = shorten([]byte(at.file)), at.line
				return d
			}
		}
	}
	return nil
}

// diagnosis returns the cause, with no place.
func (f *finding) diagnosis() *result.Diagnosis {
	message := shorten([]byte(f.detail))
	if !strings.HasPrefix(message, f.kind.words) {
		message = strings.TrimSuffix(f.kind.words+": "+message, ": ")
	}
	return &result.Diagnosis{Kind: f.kind.name, Message: message}
}

func shorten(text []byte) string {
	if text = bytes.TrimSpace(text); len(text) > maxText {
		return display.ValidUTF8(display.Head(text, maxText)) + "…"
	}
	return display.ValidUTF8(text)
}
