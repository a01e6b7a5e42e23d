package diagnose

import (
	"net/url"
	"strings"
)

var (
	// Node starts with the place of the throw, that source line, and carets below it.
	nodeThrow = lazyRegexp(`(?m)^(\S.*):(\d+)\n.*\n[ \t]*\^*\n+(.+)`)
	nodeCause = lazyRegexp(`(?m)^ +\[cause\]: (.+)\n +at `)
	nodeFrame = lazyRegexp(`(?m)^ +at (?:async )?(?:[^(\n]* \()?(.+?):(\d+):\d+\)?,?(?: \{)?$`)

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

// parseNode reads an uncaught exception. A thrown value that is no Error has no frames.
func parseNode(r Run) *finding {
	at := lastMatch(nodeThrow(), r.Stderr)
	if at == nil || !r.Crashed {
		return nil
	}
	thrown, rest := r.Stderr[at[6]:at[7]], r.Stderr[at[1]:]
	frames := append(framesIn(nodeFrame(), rest), frameAt(r.Stderr[at[2]:at[3]], r.Stderr[at[4]:at[5]]))
	if len(frames) == 1 && !strings.Contains(rest, "--trace-uncaught") && !strings.Contains(rest, "\nNode.js v") {
		return nil
	}
	if cause := lastMatch(nodeCause(), rest); cause != nil {
		thrown, frames = rest[cause[2]:cause[3]], append(framesIn(nodeFrame(), rest[cause[3]:]), frames...)
	}
	for i, f := range frames {
		if name, isURL := strings.CutPrefix(f.file, "file://"); isURL { // of an ES module
			if frames[i].file = name; strings.HasPrefix(name, "/") {
				if plain, err := url.PathUnescape(name); err == nil {
					frames[i].file = plain
				}
			}
		}
	}
	return nodeCauses.finding(thrown, frames)
}
