// Package diagnose reads what a runtime or a sanitizer wrote to stderr, and names the cause
// and the line of the program's own source.
//
// Each language has one parser, which finds the cause and the stack frames. The innermost
// frame in one of the program's own files is the place. Stderr is untrusted, so a file that
// it names is only ever looked up among those, in memory.
package diagnose

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/judge/judge/internal/base/display"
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
	Stderr  string // all of it, or its start and its end
	Crashed bool   // by a signal or an exit code other than 0
	Stuck   bool   // it broke a limit on a tiny input, also without checks
	Silent  bool   // it ended well, with nothing on stdout
}

// gaveUp reports whether a trace in stderr can be what ended the program. One that went on to
// write an answer may have expected the exception that it printed.
func (r Run) gaveUp() bool { return r.Crashed || r.Silent }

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

// Reads reports whether Find can read anything that prog may write.
func Reads(prog *program.Program) bool {
	return parsers[prog.BaseLanguage()] != nil || prog.Language() == executable
}

// BoundsStack reports whether prog's runtime names the line of a stack overflow, if it gets
// the memory to reach the end of its stack. Python's stack ends only where the program says.
func BoundsStack(prog *program.Program) bool {
	return parsers[prog.BaseLanguage()] != nil && prog.BaseLanguage() != "python"
}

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
	d := f.diagnosis()
	for _, at := range f.suspects() {
		if file := ownFile(files, at.file); file != nil {
			if text, ok := lineOf(file.Text, at.line); ok {
				d.File, d.Line, d.Source = display.ValidUTF8([]byte(file.Name)), at.line, shorten(text)
				break
			}
		}
	}
	return d
}

var (
	sourceName  = lazyRegexp(`\.(c|cc|cpp|cxx|h|hpp|rs|go|py|js|rb)$`)
	libraryPath = lazyRegexp(`^(/usr/|/rustc/|\.\./|(\./)?(library|runtime|nptl|stdlib|assert)/)|/go/src/runtime/|/(site|dist)-packages/`)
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

// suspects returns the frames, the likeliest place first. A stack often overflows in some
// harmless function, so there the frames that recur come before the rest.
func (f *finding) suspects() []frame {
	frames := f.frames[:min(len(f.frames), maxFrames)]
	if f.kind != stackOverflow {
		return frames
	}
	count := map[frame]int{}
	for _, at := range frames {
		count[at]++
	}
	return append(slices.DeleteFunc(slices.Clone(frames), func(at frame) bool { return count[at] < 3 }), frames...)
}

// ownFile returns the file that a trace means by name, or nil. An interpreter's trace has the
// user's name for it, a compiled program's has its path in the compiler's folder, and the
// JVM's has no folder.
func ownFile(files []program.OwnFile, name string) *program.OwnFile {
	clean := "/" + path.Clean(name)
	for _, matches := range []func(program.OwnFile) bool{
		func(f program.OwnFile) bool { return f.Name == name },
		func(f program.OwnFile) bool { return strings.HasSuffix(clean, "/"+f.Staged) },
		func(f program.OwnFile) bool { return path.Base(f.Staged) == name },
	} {
		if i := slices.IndexFunc(files, matches); i >= 0 {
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
