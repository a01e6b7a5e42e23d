package diagnose

import (
	"cmp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/judge/judge/internal/program"
)

// traces are those of runtimes that the scripts do not run, and odd ones. Each is of a
// program in one file, which has a hundred lines.
var traces = []struct {
	name, language, file string
	stderr               string
	wentOn               bool // it ended well, with a whole answer
	kind                 kind
	line                 int
}{
	{
		name: "an exception raised from another", language: "python", file: "a.py", kind: missingKey, line: 2,
		stderr: "Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\nKeyError: 1\n\n" +
			"The above exception was the direct cause of the following exception:\n\n" +
			"Traceback (most recent call last):\n  File \"a.py\", line 4, in <module>\nRuntimeError: no\n",
	},
	{
		name: "a thread fails before the main one", language: "python", file: "a.py", kind: divisionByZero, line: 3,
		stderr: "Exception in thread Thread-1:\nTraceback (most recent call last):\n  File \"a.py\", line 3, in f\nZeroDivisionError: x\n" +
			"Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\nIndexError: x\n",
	},
	{
		name: "a destructor fails afterwards", language: "python", file: "a.py", kind: indexOutOfRange, line: 9,
		stderr: "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\nIndexError: x\n" +
			"Exception ignored in: <function A.__del__>\nTraceback (most recent call last):\n  File \"a.py\", line 3, in __del__\nKeyError: 1\n",
	},
	{
		name: "empty text that was not read", language: "python", file: "a.py", kind: badConversion, line: 1,
		stderr: "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nValueError: invalid literal for int() with base 10: ''\n",
	},
	{
		name: "a line beyond the file", language: "python", file: "a.py", kind: missingKey,
		stderr: "Traceback (most recent call last):\n  File \"a.py\", line 101, in f\n  File \"/etc/passwd\", line 1, in g\nKeyError: 1\n",
	},
	{
		name: "a function that reads all the input", language: "java", file: "Main.java", kind: badConversion, line: 8,
		stderr: "Exception in thread \"main\" java.lang.NumberFormatException: For input string: \"1 2\"\n" +
			"\tat java.base/java.lang.Integer.parseInt(Integer.java:668)\n\tat Main.input(Main.java:8)\n\tat Main.main(Main.java:11)\n",
	},
	{
		name: "a library's file of the same name", language: "java", file: "Stack.java", kind: emptyContainer, line: 5,
		stderr: "Exception in thread \"main\" java.util.EmptyStackException\n" +
			"\tat java.base/java.util.Stack.peek(Stack.java:98)\n\tat Stack.main(Stack.java:5)\n",
	},
	{
		name: "a caught exception", language: "java", file: "Main.java", wentOn: true,
		stderr: "java.lang.ArithmeticException: / by zero\n\tat Main.main(Main.java:5)\n",
	},
	{
		name: "a helper in Kotlin", language: "kotlin", file: "a.kt", kind: endOfInput, line: 7,
		stderr: "Exception in thread \"main\" kotlin.io.ReadAfterEOFException: EOF has already been reached\n" +
			"\tat kotlin.io.ConsoleKt.readln(Console.kt:152)\n\tat AKt.readInt(a.kt:1)\n\tat AKt.main(a.kt:7)\n\tat AKt.main(a.kt)\n",
	},
	{
		name: "a second panic", language: "go", file: "a.go", kind: divisionByZero, line: 9,
		stderr: "panic: runtime error: integer divide by zero\n\tpanic: again\n\ngoroutine 1 [running]:\nmain.main()\n\t/tmp/x/src/a.go:9 +0x1d\n",
	},
	{name: "debug text", language: "go", file: "a.go", stderr: "panic: not really\n"},
	{
		name: "a rejection that is printed", language: "javascript", file: "a (1).js", kind: nullPointer, line: 3,
		stderr: "TypeError: Cannot read properties of undefined (reading '2')\n    at a (1).js:3:11\n    at Array.map (<anonymous>)\n",
	},
	{
		name: "a thrown string", language: "javascript", file: "a.js", kind: exception, line: 3,
		stderr: "x:1\ny\n\nz\n\na.js:3\n  throw 'bad';\n  ^\nbad\n(Use `node --trace-uncaught ...` to show where the exception was thrown)\n",
	},
	{
		name: "Ruby 3.4", language: "ruby", file: "a.rb", kind: divisionByZero, line: 2,
		stderr: "a.rb:2:in 'Integer#/': divided by 0 (ZeroDivisionError)\n\tfrom a.rb:2:in 'Object#f'\n\tfrom a.rb:4:in '<main>'\n",
	},
	{
		name: "an inner exception", language: "csharp", file: "a.cs", kind: divisionByZero, line: 4,
		stderr: "\nUnhandled Exception:\nSystem.TypeInitializationException: It threw. ---> System.DivideByZeroException: Attempted to divide by zero.\n" +
			"  at P..cctor () [0x00000] in /x/src/a.cs:4 \n   --- End of inner exception stack trace ---\n  at P.Main () [0x00000] in /x/src/a.cs:9 \n",
	},
}

func hundredLines(file string) []program.OwnFile {
	return []program.OwnFile{{Name: file, Staged: "src/" + file, Text: []byte(strings.Repeat("code\n", 100))}}
}

func TestTraces(t *testing.T) {
	for _, tt := range traces {
		d := find(tt.language, hundredLines(tt.file), Run{Stderr: tt.stderr, Crashed: !tt.wentOn})
		if (d == nil) != (tt.kind == kind{}) || d != nil && (d.Kind != tt.kind.name || d.Line != tt.line) {
			t.Errorf("%s: got %+v, want %s at line %d", tt.name, d, cmp.Or(tt.kind.name, "nothing"), tt.line)
		}
	}
}

func TestEveryLineEndCounts(t *testing.T) {
	for _, text := range []string{"a\nb\nc", "a\r\nb\r\nc", "a\rb\rc"} {
		if line, _ := lineOf([]byte(text), 2); shorten(line) != "b" {
			t.Errorf("line 2 of %q is %q", text, line)
		}
	}
}

// FuzzTraces gives every parser the same stderr. A diagnosis must be short, and name only a
// line that the program has.
func FuzzTraces(f *testing.F) {
	for _, tt := range traces {
		f.Add(tt.stderr, tt.file, !tt.wentOn)
	}
	f.Add("\njudge: still running\n    at a.py:2\n    at a.py:7\n\njudge: still running\n    at a.py:7\n", "a.py", false)
	f.Add("Fatal Python error: Segmentation fault\n\nStack (most recent call first):\n  File \"a.py\", line 8 in f\n  ...\n", "a.py", true)
	f.Fuzz(func(t *testing.T, stderr, file string, crashed bool) {
		run := Run{Stderr: stderr, Crashed: crashed, Stuck: !crashed}
		find(executable, nil, run)
		for language := range parsers {
			d := find(language, hundredLines(file), run)
			if d == nil {
				continue
			}
			if d.Kind == "" || d.Message == "" || !utf8.ValidString(d.Message) || len(d.Message) > 5*maxText+3*len(file) ||
				d.Line < 0 || d.Line > 100 || (d.Line > 0) != (d.Source == "code") {
				t.Errorf("%s: %+v", language, d)
			}
		}
	})
}
