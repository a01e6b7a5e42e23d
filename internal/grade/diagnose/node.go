package diagnose

import (
	"net/url"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// Node starts with the place of the throw, that source line, and carets below it.
	nodeThrow = lazy.Regexp(`(?m)^(\S.*):(\d+)\n.*\n[ \t]*\^*\n+(.+)`)
	nodeError = lazy.Regexp(`(?m)^(\w*Error\b.*)\n +at `)
	nodeCause = lazy.Regexp(`(?m)^ +\[cause\]: (.+)\n +at `)
	nodeFrame = lazy.Regexp(`(?m)^ +at (?:async )?(?:[^(\n]* \((.+):(\d+):\d+\)|(.+):(\d+):\d+),?(?: \{)?$`)

	nodeCauses = causes{
		{`^TypeError: .*(of (undefined|null)|(undefined|null) is not iterable|convert undefined|as it is (undefined|null))`, nullPointer},
		{`^TypeError: Reduce of empty`, emptyContainer},
		{`^TypeError`, wrongType},
		{`^ReferenceError`, undefinedName},
		{`^RangeError: Maximum call stack`, stackOverflow},
		{`^RangeError: Division by zero`, divisionByZero},
		{`^SyntaxError: Cannot convert|^RangeError: .* cannot be converted to a BigInt`, badConversion},
		{`^AssertionError`, assertion},
	}
)

// parseNode reads an uncaught exception, or else the last that the program caught and printed.
func parseNode(r Run) *finding {
	if at := lastMatch(nodeThrow(), r.Stderr); at != nil && r.Crashed {
		rest := r.Stderr[at[1]:]
		if nodeFrame().MatchString(rest) || strings.Contains(rest, "--trace-uncaught") || strings.Contains(rest, "\nNode.js v") {
			f := nodeTrace(r.Stderr[at[6]:at[7]], rest)
			// A thrown value that is no Error has no frames.
			f.frames = append(f.frames, nodeFrameAt(r.Stderr[at[2]:at[3]], r.Stderr[at[4]:at[5]]))
			return f
		}
	}
	if at := lastMatch(nodeError(), r.Stderr); at != nil && r.gaveUp() {
		return nodeTrace(r.Stderr[at[2]:at[3]], r.Stderr[at[3]:])
	}
	return nil
}

// nodeTrace reads the text that follows an exception, and returns its deepest cause.
func nodeTrace(thrown, text string) *finding {
	frames := nodeFrames(text)
	if cause := lastMatch(nodeCause(), text); cause != nil {
		thrown, frames = text[cause[2]:cause[3]], append(nodeFrames(text[cause[3]:]), frames...)
	}
	return nodeCauses.finding(thrown, frames)
}

func nodeFrames(text string) (frames []frame) {
	for _, m := range nodeFrame().FindAllStringSubmatch(text, maxFrames) {
		frames = append(frames, nodeFrameAt(m[1]+m[3], m[2]+m[4]))
	}
	return frames
}

// nodeFrameAt is frameAt for a file that may be a URL, as an ES module's is.
func nodeFrameAt(file, line string) frame {
	file, isURL := strings.CutPrefix(file, "file://")
	if plain, err := url.PathUnescape(file); err == nil && isURL && strings.HasPrefix(file, "/") {
		file = plain
	}
	return frameAt(file, line)
}
