package program

import (
	"strings"
	"testing"

	"github.com/judge/judge/runner"
)

func TestWarmJava(t *testing.T) {
	w := newWarmProgram(t, open(t, newBuilder(t, ""), "testdata/warm/Traps.java"))
	const input = "in\n"
	for _, c := range []struct {
		trap, stdout string
		exitCode     int
		stderr       string // a part of it
	}{
		{trap: "arguments", stdout: "[arguments, , a b]"},
		{trap: "state", stdout: "0 0 null true 0.5 false true null main 1 i"},
		{trap: "exit", stdout: "before"},
		{trap: "halt", exitCode: 3},
		{trap: "exit reference", exitCode: 4},
		{trap: "exit in a thread", exitCode: 5},
		{trap: "late thread", stdout: "1000"},
		{trap: "daemon"},
		{trap: "descriptors", stdout: input},
		{trap: "device", stdout: input + input},
		{trap: "close", stdout: input},
		{trap: "unflushed", stdout: "a\n"},
		{trap: "throw", stdout: "before", exitCode: 1, stderr: `Exception in thread "main" java.lang.IllegalStateException: thrown`},
		{trap: "throw in a thread", stderr: "ExceptionInInitializerError"},
		{trap: "deep", stdout: "500000"},
		{trap: "lambdas", stdout: "[3, 2, 1] 6 7 5000000000"},
	} {
		// The second warm run would see what the first has left.
		for i, run := range []func(string, ...string) warmRun{w.fresh, w.warm, w.warm} {
			got := run(input, c.trap, "", "a b")
			if got.stdout != c.stdout || got.exitCode != c.exitCode || !strings.Contains(got.stderr, c.stderr) || c.stderr == "" && got.stderr != "" {
				t.Errorf("%s, run %d: got %+v, want %+v", c.trap, i, got, c)
			}
		}
	}
	for _, trap := range []string{"overflow", "endless daemon", "exit with a file"} {
		for range 20 { // earns a restart
			w.warm(input, "arguments")
		}
		if got, wasWarm := w.run(input, trap); wasWarm || got.status != runner.OK {
			t.Errorf("%s: got %+v, warm: %v; want a fresh run", trap, got, wasWarm)
		}
	}
	w.warm(input, "arguments")
	for len(w.pool.Notes()) == 0 {
		if _, wasWarm := w.run(input, "identity"); wasWarm {
			t.Fatal("a run that depends on identity hash codes was warm")
		}
	}
	if note := w.pool.Notes()[0]; !strings.Contains(note, "identity hash codes") {
		t.Errorf("the note is %q", note)
	}
}

func TestWarmJavaRefusesWhatItCannotUndo(t *testing.T) {
	for member, want := range map[string]string{
		`void f() { Runtime.getRuntime().addShutdownHook(null); }`:                "it uses java.lang.Runtime.addShutdownHook",
		`void f(java.lang.reflect.Field field) { field.setAccessible(true); }`:    "it uses java.lang.reflect.Field.setAccessible",
		`static class Inner { protected void finalize() { System.out.flush(); }}`: "it uses finalize",
	} {
		source := "class Main { " + member + " public static void main(String[] args) {} }"
		w := newWarmProgram(t, open(t, newBuilder(t, ""), write(t, "Main.java", source)))
		if note := w.cold(""); !strings.HasSuffix(note, want) {
			t.Errorf("the note is %q, want %q", note, want)
		}
	}
}

func TestWarmKotlin(t *testing.T) {
	w := newWarmProgram(t, open(t, newBuilder(t, ""), write(t, "a.kt", `
var runs = 0
fun main() {
    val numbers = readln().split(" ").map(String::toInt)
    kotlin.concurrent.thread {
        print("${runs++} ${numbers.sortedBy { -it }}")
        kotlin.system.exitProcess(numbers[0])
    }
}`)))
	for input, want := range map[string]warmRun{
		"0 2\nunread\n": {status: runner.OK, stdout: "0 [2, 0]"},
		"3 1":           {status: runner.Failed, exitCode: 3, stdout: "0 [3, 1]"},
	} {
		if got := w.warm(input); got != want {
			t.Errorf("on %q: got %+v, want %+v", input, got, want)
		}
	}
}
