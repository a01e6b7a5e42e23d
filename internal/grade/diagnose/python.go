package diagnose

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program"
)

const pythonHeading = "Traceback (most recent call last):\n"

var (
	pythonFrame  = lazy.Regexp(`(?m)^  File "(?P<file>.+)", line (?P<line>\d+)(?:,? in (?P<function>.+))?`)
	pythonThread = lazy.Regexp(`Exception in thread .*:\n$`)

	pythonCauses = causes{
		{`^EOFError|^ValueError: (invalid literal .*|could not convert string to float): b?''$|^ValueError: (not enough values .* got 0\)|need more than 0)`, endOfInput},
		{`^StopIteration|^_?queue.Empty|^IndexError: .*empty|^KeyError: .*(empty set|is empty)|^ValueError: .*(empty sequence|is empty)`, emptyContainer},
		{`^IndexError`, indexOutOfRange},
		{`^KeyError`, missingKey},
		{`^ZeroDivisionError`, divisionByZero},
		{`^RecursionError`, stackOverflow},
		{`^MemoryError`, outOfMemory},
		{`^OverflowError`, overflow},
		{`^AssertionError`, assertion},
		{`^ValueError: (invalid literal|could not convert)`, badConversion},
		{`^(Type|Attribute)Error: .*NoneType`, nullPointer},
		{`^(Type|Attribute)Error`, wrongType},
		{`^(Name|UnboundLocal)Error`, undefinedName},
	}
)

// parsePython reads what CPython and PyPy print, by themselves or in a traced run.
func parsePython(r Run) *finding {
	if strings.LastIndex(r.Stderr, stillRunningHeading) > strings.LastIndex(r.Stderr, pythonHeading) {
		r.Crashed = false // it outlived every exception, and the traced run ended it
	}
	return cmp.Or(pythonException(r), pythonCrash(r), parseLoop(r))
}

// pythonException reads tracebacks. The first that ended a thread is the
// cause, since the main thread can then only fail for lack of its work. Else it is the last.
func pythonException(r Run) *finding {
	parts := strings.Split(r.Stderr, pythonHeading)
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
	if last != nil && last.kind != outOfMemory && !inThread && !r.gaveUp() { // an MLE is no crash
		return nil
	}
	return last
}

// pythonTraceback reads indented frames, outermost first, and the exception that follows them.
func pythonTraceback(text string) *finding {
	var frames []frame
	for line := range strings.Lines(text) {
		if line[0] != ' ' {
			slices.Reverse(frames)
			return pythonCauses.finding(line, frames)
		}
		frames = append(frames, callsIn(pythonFrame(), line)...)
	}
	return nil
}

// pythonCrash reads faulthandler's report of a C stack that overflowed. It lists the innermost
// hundred calls, and then dots.
func pythonCrash(r Run) *finding {
	_, report, found := strings.Cut(r.Stderr, "Fatal Python error: Segmentation fault\n")
	if !found || !r.Crashed || !strings.Contains(report, "\n  ...\n") {
		return nil
	}
	return &finding{kind: stackOverflow, detail: "the stack of a thread is full", frames: callsIn(pythonFrame(), report)}
}

// recursionAdvice says what to do about a stack overflow in Python.
func recursionAdvice(files []program.OwnFile) string {
	const check = "check that the recursion reaches its base case; if it is only deep, "
	if slices.ContainsFunc(files, func(f program.OwnFile) bool { return bytes.Contains(f.Text, []byte("setrecursionlimit")) }) {
		return check + "use a loop, or raise sys.setrecursionlimit and any threading.stack_size further"
	}
	return check + "call sys.setrecursionlimit(10**6) first, or use a loop"
}
