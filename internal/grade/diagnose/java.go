package diagnose

import (
	"path"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	javaException = lazy.Regexp(`(?m)(Exception in thread ".*?" )(.+)|^([\w.$]+(?:Exception|Error)\b.*)\n\tat `)
	javaFrame     = lazy.Regexp(`^\tat (?:\S*/)?(\S+)\.([^.]+)\((?:(.+):(\d+)|.*)\)`)
	javaLibrary   = lazy.Regexp(`^(java|javax|jdk|sun|kotlin)\.`)
	javaPackage   = lazy.Regexp(`^(java|kotlin)(\.[a-z]+)*\.`)

	// These match the exception, and on the next line the class that threw it.
	javaCauses = causes{
		{`^NoSuchElement.*\n.*(Scanner|Tokenizer)$|^NullPointer.*(readLine\(\)" is null|\n.*Tokenizer$)|^(EOF|ReadAfterEOF)|^NumberFormat.*\bnull\b`, endOfInput},
		{`^(NoSuchElement|EmptyStack)`, emptyContainer},
		{`^\w*IndexOutOfBounds`, indexOutOfRange},
		{`^NullPointer`, nullPointer},
		{`^Arithmetic.*(by zero|modulus not positive)`, divisionByZero},
		{`^Arithmetic.*overflow`, overflow},
		{`^StackOverflow`, stackOverflow},
		{`^(NumberFormat|InputMismatch)`, badConversion},
		{`^Assertion`, assertion},
		{`^ConcurrentModification`, badIterator},
		{`^NegativeArraySize`, badSize},
		{`^IllegalArgument.*Comparison method violates`, badComparator},
		{`^(ClassCast|ArrayStore)`, wrongType},
	}
)

// parseJava reads the traces of the JVM. The cause is the first exception that ended a thread,
// or else the last that the program caught and printed.
func parseJava(r Run) *finding {
	var last []int
	for _, last = range javaException().FindAllStringSubmatchIndex(r.Stderr, -1) {
		if last[2] >= 0 {
			return javaTrace(r.Stderr[last[4]:])
		}
	}
	if last == nil || !r.gaveUp() {
		return nil
	}
	return javaTrace(r.Stderr[last[0]:])
}

// javaTrace reads an exception and its causes, and returns the deepest. The frames of each go
// before those of the one that it caused, with which it shares the rest.
func javaTrace(text string) *finding {
	thrown, text, _ := strings.Cut(text, "\n")
	var frames, outer []frame
	thrower := ""
	for line := range strings.Lines(text) {
		if cause, ok := strings.CutPrefix(line, "Caused by: "); ok {
			if len(outer) > maxFrames {
				break
			}
			thrown, thrower, frames, outer = cause, "", nil, append(frames, outer...)
		} else if m := javaFrame().FindStringSubmatch(line); m != nil {
			if thrower == "" {
				thrower = m[1]
			}
			if !javaLibrary().MatchString(m[1]) {
				// Java's sources lie in the folders of their packages, and Kotlin's may not.
				inPackage := path.Join("src", path.Dir(strings.ReplaceAll(m[1], ".", "/")), m[3])
				number := frameAt(m[3], m[4]).line
				frames = append(frames, frame{inPackage, number, m[2]}, frame{m[3], number, m[2]})
			}
		} else if thrower != "" && line[0] != '\t' { // before any frame, it is more of the message
			break
		}
	}
	thrown = javaPackage().ReplaceAllString(strings.TrimSpace(thrown), "")
	return &finding{kind: javaCauses.kind(thrown + "\n" + thrower), detail: thrown, frames: append(frames, outer...)}
}
