package diagnose

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/judge/judge/internal/program"
)

var cFiles = []program.OwnFile{{Name: "my sol.cpp", Staged: "src/sol.cpp", Text: []byte("int a;\nwhile (a)\n{\n\ta += 0;\n}\n")}}

// cReportsSeen are in forms that the tests of the real binary do not get from one compiler.
var cReportsSeen = []struct {
	stderr, message string
	line            int
}{
	{"==7==ERROR: AddressSanitizer: global-buffer-overflow on address 0x1\nWRITE of size 4 at 0x1\n    #0 0x4 in f(int, int) /x/src/sol.cpp:4:2\n\n" +
		"0x1 is located 28 bytes before global variable 'b' defined in 'x'\n0x1 is located 4 bytes after global variable 'a' defined in 'x'\n",
		"index out of range: a write past the end of a", 4},
	{"no newlinemy sol.cpp:4:2: runtime error: negation of -2147483648 cannot be represented in type 'int'; cast\n    at my sol.cpp:4\n",
		"integer overflow: the negation of -2147483648 does not fit in int", 4},
	{"Error: attempt to subscript container with out-of-bounds index 5, but \ncontainer only holds 3 elements.\n\nObjects involved in the operation:\n" +
		"\njudge: aborted\n    at my sol.cpp:1\n", "index out of range: index 5, but the size is 3", 1},
	{"thread 'main' panicked at 'attempt to add with overflow', src/sol.cpp:4:5\n", "integer overflow: in an attempt to add", 4},
	{"\njudge: still running\n    at my sol.cpp:1\n\njudge: still running\n    at my sol.cpp:4\n", stillRunning.words, 2},
}

func TestNativeReports(t *testing.T) {
	for _, r := range cReportsSeen {
		if d := find("rust", cFiles, Run{Stderr: r.stderr, Crashed: true, Stuck: true}); d == nil || d.Message != r.message || d.Line != r.line {
			t.Errorf("got %+v, want %q at line %d", d, r.message, r.line)
		}
		if d := find("cpp", cFiles, Run{Stderr: r.stderr}); d != nil {
			t.Errorf("a run that ended well got %+v", d)
		}
	}
}

func FuzzNativeReports(f *testing.F) {
	for _, r := range cReportsSeen {
		f.Add(r.stderr)
	}
	f.Add("terminate called after throwing an instance of 'std::out_of_range'\n  what():  (which is 18446744073709551615) (which is 2)")
	f.Add("a: src/sol.cpp:2: f: Assertion `a' failed.\nx:1: f: Assertion 'b' failed.\nmemory allocation of 1")
	f.Fuzz(func(t *testing.T, stderr string) {
		d := find("rust", cFiles, Run{Stderr: stderr, Crashed: true, Stuck: true}) // Rust's parser ends in C's
		if d != nil && (d.Kind == "" || !utf8.ValidString(d.Message) || d.Line < 0 || d.Line > 5 || !strings.Contains(string(cFiles[0].Text), d.Source)) {
			t.Errorf("got %+v", d)
		}
	})
}
