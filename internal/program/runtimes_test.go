package program

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/runner"
)

func TestKotlinOfAnOlderVersion(t *testing.T) {
	t.Parallel()
	// The raw string ends in a backslash, and must not hide main.
	p := open(t, shared, write(t, "a.kt", `val s = """A\"""`+"\nfun main() = print(s.toLowerCase()[0])"))
	if wantOutput(t, p, "", "a"); p.Standard(t.Context()) != "Kotlin 1.9" {
		t.Errorf("built as %q", p.Standard(t.Context()))
	}
}

func TestKotlinMainThatIsNotStatic(t *testing.T) {
	t.Parallel()
	p := open(t, shared, write(t, "a.kt", "object Main { fun main(args: Array<String>) {} }"))
	_ = wantError[*CompileError](t, p.Build(t.Context()), "@JvmStatic")
}

func TestCSharpUsingsThatAnEditorAdded(t *testing.T) {
	t.Parallel()
	file := write(t, "a.cs", "using System.Drawing; using System.Runtime.Intrinsics.Arm; using System.Text.Json; using System.Reflection;\n"+
		"class A { static void Main() { System.Console.Write(BindingFlags.Static); } }")
	wantOutput(t, open(t, shared, file), "", "Static")
	wantOutput(t, open(t, shared, file, func(s *Spec) {
		s.Overlays = map[string]fs.FS{"csharp": fstest.MapFS{"b.cs": {Data: []byte("class B {}")}}}
	}), "", "Static")
}

func TestCSharpFillsMemoryWithSmallObjects(t *testing.T) {
	t.Parallel()
	p := open(t, shared, write(t, "a.cs", "class A { A next; static void Main() { var a = new A(); for (int i = 0; i < 30000000; i++) a = new A { next = a }; } }"))
	if result, _, errs := run(t, p, ""); result.Status != runner.MemoryLimit {
		t.Errorf("%+v, %.500s", result, errs)
	}
}

func TestRubyRecursesInAThread(t *testing.T) {
	t.Parallel()
	source := "def depth(n)\n  [n].each { |m| return m.zero? ? 0 : depth(m - 1) + 1 }\nend\nThread.new { p depth(50000) }.join"
	wantOutput(t, open(t, shared, write(t, "a.rb", source)), "", "50000")
}
