package problem

import (
	"fmt"
	"strings"
	"testing"
)

func testNames(p *Problem) string {
	var names []string
	for _, t := range p.Tests {
		names = append(names, t.Name)
	}
	return strings.Join(names, " ")
}

func TestOrder(t *testing.T) {
	config := base + "[[group]]\nname = 'z'\n[[group]]\nname = 'y'\n" +
		generator("r", "y", 2) + generator("a", "y", 1) + generator("r", "", 1) + generator("stress", "y", 0)
	p := mustLoad(t, config, strings.Fields(`tests/b10/1.in tests/b2/1.in tests/y/x.in tests/z/deep/1.in tests/10.in
		tests/2.IN tests/#3.in tests/sample/1.in tests/._2.in tests/2.in~ tests/#2.in# tests/README.md tests/__MACOSX/1.in`)...)
	const want = "sample/1 #3 2 10 r-1 z/deep/1 y/x y/r-1 y/r-2 y/a-1 b2/1 b10/1"
	if got := testNames(p); got != want || len(p.Warnings) > 0 {
		t.Errorf("got  %s, %q\nwant %s", got, p.Warnings, want)
	}
}

func TestNaturalOrder(t *testing.T) {
	names := strings.Fields("01 1 1a 2 10 19 100 99999999999999999999 100000000000000000000 a a01b a1c a2 a10 b")
	for i, a := range names {
		for _, b := range names[i+1:] {
			if CompareNames(a, b) >= 0 || CompareNames(b, a) <= 0 {
				t.Errorf("%s is not before %s", a, b)
			}
		}
	}
}

func TestExtend(t *testing.T) {
	const own = "sample/1 g-1"
	for _, tc := range []struct{ file, data, tests, wantErr string }{
		{"tests/added-1.in", "2\n", "sample/1 added-1 g-1", "<nil>"},
		{"tests/sample/1.in", "\ufeff1\r\n", own, "<nil>"},
		{"tests/sample/1.in", "2\n", own, "differs from the built-in test"},
		{"tests/g-1.in", "2\n", own, "built-in generated test"},
	} {
		p, more := mustLoad(t, base+generator("g", "", 1), "tests/sample/1.in"), files(tc.file)
		more[tc.file].Data = []byte(tc.data)
		if err := p.Extend(more, ""); !strings.Contains(fmt.Sprint(err), tc.wantErr) || testNames(p) != tc.tests {
			t.Errorf("%s holding %q: got %s, %v", tc.file, tc.data, testNames(p), err)
		}
	}
}
