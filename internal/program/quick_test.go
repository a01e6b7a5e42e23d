package program

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/judge/judge/runner"
)

const (
	smallTestlib = "#ifndef _TESTLIB_H_\n#define _TESTLIB_H_\n#include <cstdio>\nvoid say(int n) { std::printf(\"%d\", n); }\n#endif\n"
	withTestlib  = "#include \"testlib.h\"\n"
)

func TestWhichSourcesGetTestlibFirst(t *testing.T) {
	for source, want := range map[string]bool{
		withTestlib: true,
		"// 검증\r\n#include<vector>\r\n" + withTestlib: true,
		library + withTestlib:                         true,
		"#define EJUDGE\n" + withTestlib:              false,
		"using namespace std;\n" + withTestlib:        false,
		"#include \"mine.h\"\n" + withTestlib:         false,
		"// " + withTestlib:                           false,
		"// \\\n" + withTestlib:                       false,
		"/*\n" + withTestlib + "*/":                   false,
	} {
		p := open(t, shared, write(t, "a.cpp", source, "testlib.h", smallTestlib, "mine.h", ""))
		if got := p.backend.(*sourceProgram).testlib() != nil; got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

func TestTestlibIsPrecompiledOnceForEachContent(t *testing.T) {
	dir := t.TempDir()
	for i, step := range []struct {
		testlib string
		headers int
	}{{smallTestlib, 1}, {smallTestlib, 1}, {smallTestlib + "\n", 2}} {
		b := withOwnCache(t, "", dir)
		finish := b.Precompile(t.Context())
		q := open(t, b, write(t, "a.cpp", withTestlib+fmt.Sprintf("int main() { say(%d); }", i), "testlib.h", step.testlib)).Quick(t.Context())
		if finish(); q == nil {
			t.Fatal("there is no quick build")
		}
		wantOutput(t, q.Program, "", fmt.Sprint(i))
		if made, _ := filepath.Glob(dir + "/*/header/*/data/" + headerBinary); len(made) != step.headers {
			t.Errorf("step %d: the headers are %q", i, made)
		}
	}
}

func TestQuickBuildMayUseTheNewestStandard(t *testing.T) {
	for _, main := range []string{"consteval int f() { return 1; }\nint main() { say(f()); }", "int main() { say(__cplusplus > 201703); }"} {
		q := open(t, shared, write(t, "a.cpp", withTestlib+main, "testlib.h", smallTestlib)).Quick(t.Context())
		if q == nil {
			t.Fatalf("there is no quick build of %s", main)
		}
		wantOutput(t, q.Program, "", "1")
	}
}

func TestWhenThereIsNoQuickBuild(t *testing.T) {
	const plain = "int main() {}\n"
	b := withOwnCache(t, "", t.TempDir())
	fused := withOwnCache(t, "c.compile = ['gcc', '-O2', '-ffast-math', '-o', '{output}', '{sources}']", t.TempDir())
	built, slow := write(t, "built.c", plain), write(t, "slow.c", plain)
	wantOutput(t, open(t, b, built), "", "")
	q := open(t, b, slow).Quick(t.Context())
	for range 1000 {
		q.count(runner.Result{CPU: freeTime})
	}
	if q.Slow() {
		t.Error("short runs count as slow")
	}
	if q.count(runner.Result{CPU: q.Limit(runner.Limits{CPU: time.Hour}).CPU}); !q.Slow() {
		t.Error("a run up to the limit does not count as slow")
	}
	for why, p := range map[string]*Program{
		"the ordinary one is cached": open(t, b, built),
		"it has proved slow":         open(t, b, slow),
		"it does not link":           open(t, b, write(t, "a.c", "inline int f() { return 0; }\nint main() { return f(); }")),
		"it can tell":                open(t, b, write(t, "a.c", "#ifdef __OPTIMIZE__\n#endif\n"+plain)),
		"it may round differently":   open(t, fused, write(t, "a.c", "double x;\n"+plain)),
	} {
		if p.Quick(t.Context()) != nil {
			t.Errorf("there is a quick build, although %s", why)
		}
	}
}

func TestNoHeaderIsStartedAfterAnInterrupt(t *testing.T) {
	dir := t.TempDir()
	b := withOwnCache(t, "", dir)
	ctx, interrupt := context.WithCancel(t.Context())
	finish := b.PrecompileDetached(ctx, nil)
	b.precompiler.request(&header{b: b, Key: "key"})
	interrupt()
	finish()
	if claims, _ := filepath.Glob(dir + "/*/.tmp/*"); len(claims) > 0 {
		t.Errorf("the claims are %q", claims)
	}
}
