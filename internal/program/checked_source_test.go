package program

import (
	"bytes"
	"strings"
	"testing"
)

func TestCheckReturns(t *testing.T) {
	const f = "int f(int x) { if (x) { return 1; } }\n"
	for caller, checked := range map[string]bool{
		"y = f(1);": true, "if (f(1)) g();": true, `printf("%d", f(1));`: true, "return 1 + f(1);": true,
		"f(1);": false, "if (y) f(1);": false, "y = 1, f(1);": false, "return f(1);": false,
		"for (f(1);; y++, f(2)) {}": false, "y && f(1);": false, "/* y = f(1); */": false,
	} {
		got := string(checkReturns([]byte("#define OPEN {\n" + f + "void g(void) { " + caller + " }\n")))
		if strings.Contains(got, "return 1; }  __JUDGE_NO_RETURN(2); }") != checked || strings.Count(got, "__JUDGE") > 1 {
			t.Errorf("with %s, checked should be %v:\n%s", caller, checked, got)
		}
	}
}

func FuzzCheckedSourceKeepsLines(f *testing.F) {
	f.Add("#pragma GCC optimize(\"O3\") // fast\r\n#line 7 \"a.h\"\nint f() {\n}\nint main() { return !f(); }")
	f.Add("}{)( f(){}=f(")
	f.Fuzz(func(t *testing.T, text string) {
		if got := (cHooks{}).checkedSource([]byte(text)); bytes.Count(got, []byte("\n")) != strings.Count(text, "\n") {
			t.Errorf("the lines differ: %q", got)
		}
	})
}
