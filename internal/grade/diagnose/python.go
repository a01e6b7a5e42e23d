package diagnose

import (
	"slices"
	"strings"
)

var (
	pythonFrame  = lazyRegexp(`^  File "(.+)", line (\d+)`)
	pythonThread = lazyRegexp(`Exception in thread .*:\n$`)

	pythonCauses = causes{
		{`^EOFError|^StopIteration|^ValueError: (invalid literal .*|could not convert string to float): b?''$|^ValueError: (not enough values .* got 0\)|need more than 0)`, endOfInput},
		{`^IndexError: .*(empty|from an empty)|^KeyError: .*(empty set|is empty)|^ValueError: .*(empty sequence|is empty)`, emptyContainer},
		{`^IndexError`, indexOutOfRange},
		{`^KeyError`, missingKey},
		{`^ZeroDivisionError`, divisionByZero},
		{`^RecursionError`, stackOverflow},
		{`^OverflowError`, overflow},
		{`^AssertionError`, assertion},
		{`^ValueError: (invalid literal|could not convert)`, badConversion},
		{`^(Type|Attribute)Error: .*NoneType`, nullPointer},
		{`^(Type|Attribute)Error`, wrongType},
		{`^(Name|UnboundLocal)Error`, undefinedName},
	}
)

// parsePython reads the tracebacks of CPython and PyPy. The first that ended a thread is the
// cause, since the main thread can then only fail for lack of its work. Else it is the last.
func parsePython(r Run) *finding {
	parts := strings.Split(r.Stderr, "Traceback (most recent call last):\n")
	var last *finding
	inThread := false
	for i := 1; i < len(parts); i++ {
		before := parts[i-1][max(0, len(parts[i-1])-200):]
		caused := strings.HasSuffix(before, "the direct cause of the following exception:\n\n")
		if !caused && !strings.HasSuffix(before, "another exception occurred:\n\n") {
			if inThread {
				break
			}
			if last != nil && strings.Contains(before, "Exception ignored ") { // in a destructor
				continue
			}
			inThread = pythonThread().MatchString(before)
		}
		if f := pythonTraceback(parts[i]); caused && last != nil && f != nil {
			last.frames = append(last.frames, f.frames...)
		} else {
			last = f
		}
	}
	if !inThread && !r.gaveUp() {
		return nil
	}
	return last
}

// pythonTraceback reads indented frames, outermost first, and the exception that follows them.
func pythonTraceback(text string) *finding {
	var frames []frame
	for line := range strings.Lines(text) {
		if m := pythonFrame().FindStringSubmatch(line); m != nil {
			frames = append(frames, frameAt(m[1], m[2]))
		} else if line[0] != ' ' {
			slices.Reverse(frames)
			return pythonCauses.finding(line, frames)
		}
	}
	return nil
}
