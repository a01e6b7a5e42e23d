package spec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

const graphSpec = `# A connected weighted graph, a value for each vertex, then queries of two kinds.
n=2..1e5 m=n-1..2e5
a[n]=-1e9..1e9
repeat m {
  u=1..n v=1..n w=1..1e9
}
graph n u v simple connected
q=1..1e5
repeat q {
  either {
    "1" x=1..n
  } or {
    "2" l=1..n r=l..n
  }
}
`

const gridsSpec = `t=1..100
repeat t {
  h=1..150 w=1..150
  repeat h {
    row=/[.#]{w}/
  }
}
require sum(h*w) <= 10
`

// In these tables a ; is a line end, and each input is followed by the start of its error.
var readTests = []struct {
	spec  string
	cases []string
}{
	{graphSpec, []string{
		"3 2;1 -2 3;1 2 5;2 3 5;2;1 3;2 1 3;", "",
		"3 2;1 -2 3;1 7 5;", "line 3: v is 7, but at most n = 3",
		"3 1;", "line 1: m is 1, but at least n-1 = 2",
		"3 2;1 2;", "line 2: expected a[3] of n = 3, but found the end of the line",
		"3 2;1 2 3 4;", `line 2: expected the end of the line, but found "4"`,
		"3 2;1 2 3;1 2 5;2 1 5;", `line 4: u v is 2 1, a repeated edge, but the rule is "graph n u v simple connected"`,
		"3 2;1 2 3;1 1 5;2 1 5;", "line 3: u v is 1 1, a loop",
		"4 3;1 2 3 4;1 2 5;2 3 5;1 3 5;", "line 5: the graph has 2 components",
		"2 1;1 2;1 2 5;1;3 1;", `line 5: expected "1" or "2", but found "3"`,
		"2 1;1 2;1 2 5;1;2 2 1;", "line 5: r is 1, but at least l = 2",
	}},
	{gridsSpec, []string{
		"2;1 2;.#;2 1;#;.;", "",
		"1;1 2;.;", "line 3: row has 1 character, but must have w = 2",
		"1;1 2;.x;", `line 3: row has "x" as character 2, but must match /[.#]{w}/`,
		"2;1 6;......;1 5;.....;", "line 5: sum(h*w) is 11, but sum(h*w) <= 10 is required",
	}},
	{"a=-5..5 b=-5..5", []string{
		"0 -5;", "",
		"", "line 1: expected a, but found the end of the input",
		"1 2", "line 1: the input ends without this line's newline",
		"1 2 ;", "line 1: the line ends with a space",
		"1  2;", "line 1: expected b, but found an extra space",
		" 1 2;", "line 1: expected a, but found an extra space",
		"1 2;;", "line 2: expected the end of the input, but found an empty line",
		"1 2\r;", "line 1: the line has a carriage return",
		"\uFEFF1 2;", "line 1: the input starts with a byte order mark",
		"1\t2;", `line 1: a is "1\t2", but values are separated by one space`,
		"01 2;", `line 1: a is "01", but a number has no leading zero`,
		"+1 2;", `line 1: a is "+1", but a number has no plus sign`,
		"-0 2;", `line 1: a is "-0", but zero has no minus sign`,
		"1.0 2;", `line 1: a is "1.0", but must be a whole number`,
		"18446744073709551617 2;", "line 1: a is 18446744073709551617, but at most 5",
		strings.Repeat("9", 200), `line 1: a is "` + strings.Repeat("9", 40) + `...", but at most 5`,
	}},
	{"a=-2^63..2^63-1 b=0..2^64-1;require a*b != 1", []string{
		"-9223372036854775808 18446744073709551615;", "",
		"9223372036854775808 0;", "line 1: a is 9223372036854775808, but at most 2^63-1",
		"0 18446744073709551616;", "line 1: b is 18446744073709551616, but at most",
	}},
	{"n=0..1e9+7 k=0..2*10^5;require 2^n / k > 0", []string{
		"100 1;", "",
		"1000000007 1;", "line 1: 2^n is too large",
		"1 0;", "line 1: 2^n / k divides by zero",
	}},
	{"x=-1.00..100.00 y=x/3..100;require x*y < 50.5", []string{
		"1 0.34;", "", "-0.5 7.0;", "",
		"1 0.33;", "line 1: y is 0.33, but at least x/3",
		"1.234 5;", `line 1: x is "1.234", but has at most 2 decimals`,
		"1. 5;", `line 1: x is "1.", but must be a number`,
		"-0.0 5;", `line 1: x is "-0.0", but zero has no minus sign`,
		"5.05 10;", "line 1: x is 5.05 and y is 10.00, but x*y < 50.5 is required",
	}},
	{`n=0..3 a[n]=1..9;b[n]=1..9;"";"the end";require a <= b && max(a) < 9`, []string{
		"0;;;the end;", "", "2 1 2;1 3;;the end;", "",
		"2 1 4;1 3;;the end;", "line 2: a is 4 and b is 3, but a <= b is required",
		"0;", "line 2: expected a line for b, even an empty one, but found the end of the input",
		"0;;", "line 3: expected an empty line, but found the end of the input",
		"0;;x;", `line 3: expected an empty line, but found "x"`,
	}},
	{"a[2]=1..9;b[2]=1..9;require a*9 > sum(a*b)", []string{"2 2;1 3;", "", "1 2;3 3;", "line 1: a is 1 and sum(a*b) is 9"}},
	{"a[2]=1..9;b[3]=1..9;distinct a b", []string{"1 2;1 2 3;", "line 2: a and b must have equally many values, but have 2 and 3"}},
	{`repeat until "0 0" { a=0..9 b=0..9 };k=len(a)..sum(a+b)`, []string{
		"0 0;0;", "", "0 1;2 0;0 0;3;", "",
		"1 1;", `line 2: expected the line "0 0", but found the end of the input`,
		"0 1;2 0;0 0;1;", "line 4: k is 1, but at least len(a) = 2",
	}},
	{`repeat until "0" { a=0..9 b=0..9 }`, []string{"0 1;0;", ""}},
	{"repeat until eof { s=/[a-zé]+/ };distinct s;sorted s;require sum(len(s)) <= 4", []string{
		"a;béé;", "",
		"", "line 1: expected s",
		"a;b;a;", `line 3: s is "a" again`,
		"b;a;", `line 2: s is "a" after "b"`,
		"abc;de;", "line 2: sum(len(s)) is 5",
	}},
	{"repeat 2 {;n=1..3;repeat n { p=1..n };permutation p;require sum(p) < 6;};require p != 9 && n > 0", []string{
		"2;2;1;1;1;", "",
		"2;2;1;2;2;2;", "line 6: p is 2 again",
		"1;1;3;1;2;3;", "line 6: sum(p) is 6",
	}},
	{"repeat 2 {;a[2]=0.0..9.0;sorted a strictly;};distinct a", []string{
		"3 4;1 2;", "",
		"1 1.0;", "line 1: a is 1.0 after 1.0",
		"1 2;2.0 3;", "line 2: a is 2.0 again",
	}},
	{"repeat 3 { x=1..2 y=1..2 };distinct x y", []string{"1 1;1 2;2 1;", "", "1 2;1 1;1 2;", "line 3: x y is 1 2 again"}},
	{"a[2]=1..3;permutation a", []string{"1 2;", "line 1: the range of a is 1..3 and the number of its values is 2"}},
	{"n=1..9;repeat n-1 { u=0..9 v=0..9 };tree n u v", []string{
		"1;", "", "3;0 1;2 1;", "",
		"3;0 1;1 0;", "line 3: u v is 1 0, which closes a cycle",
		"3;0 1;1 3;", "line 3: u v is 1 3, which is outside the vertices 0..2",
	}},
	{"n=1..1e18;repeat 3 { u=1..n v=1..n };graph n u v directed acyclic simple", []string{
		"1000000000000000000;1 2;2 999999999999;1 999999999999;", "",
		"3;1 2;2 3;3 1;", "line 4: u v is 3 1, which is on a cycle",
	}},
	{`repeat 2 {;either { "1" x=1..5 } or { "1" x=1..9 y=1..x };require x != 3 && y != 2;};require sum(x) < 12`, []string{
		"1 5;1 6 6;", "",
		"1 6 7;", "line 1: y is 7, but at most x = 6",
		"1 6 2;", "line 1: y is 2, but",
		"1 6 1;1 6 1;", "line 2: sum(x) is 12",
	}},
	{`either { "a" } or { "a";n=1..5 };k=1..9`, []string{
		"a;7;", "", "a;1;1;", "",
		"a;1;", "line 3: expected k, but found the end of the input (several branches of s:1 fit",
	}},
	{`s=/[a-z ]+/ t=/.+/ "!";u=/.*/;v[2]=/\d \d/`, []string{
		"ab cd e !;x y;1 2 3 4;", "", "a b !;;1 2 3 4;", "",
		"a b !;\xff;", `line 2: u has "\xff" as character 1`,
	}},
	{"repeat 2 { u=1..3 v=1..3 };tree 3 u v;repeat 2 { u=1..9 v=u..9 };distinct u v;require sum(u) < 9", []string{
		"1 2;2 3;1 2;7 7;", "",
		"1 2;2 1;1 2;7 7;", "line 2: u v is 2 1, which closes a cycle",
		"1 2;2 3;5 4;", "line 3: v is 4, but at least u = 5",
		"1 2;2 3;1 1;1 1;", "line 4: u v is 1 1 again",
		"1 2;2 3;2 2;7 7;", "line 4: sum(u) is 9",
	}},
	{"repeat 2 {;n=1..3;a[n]=1..9;n=n..4;a=/a{n}/;};require sum(n) < 7", []string{
		"1;5;2;aa;2;5 5;4;aaaa;", "",
		"1;5;3;aaa;2;5 5;4;aaaa;", "line 8: sum(n) is 7",
	}},
	{`x=1..9;either { "a" x=1..2 } or { "b" y=1..x x=3..4 };z=1..x`, []string{"9;b 9 3;3;", "", "9;a 2;3;", "line 3: z is 3, but at most x = 2"}},
	{"k=0..9 n=0..2;a[n]=0..9;b[3]=0..9;require a != 0 && (b != 0 && max(a) < 9) && k > 0", []string{
		"1 2;1 1;1 1 1;", "", "1 0;;1 1 1;", "",
		"0 0;;1 1 1;", "line 3: k is 0, but k > 0 is required",
		"1 0;;1 0 1;", "line 3: b is 0",
	}},
	{"either { a[2]=1..9 k=1..9 } or { \"k\" k=1..9 a[2]=1..9 };require a < k", []string{
		"1 2 3;", "", "1 3 2;", "line 1: a is 3 and k is 2", "k 2 1 3;", "line 1: a is 3 and k is 2",
	}},
	{`either {;"a" p[3]=1..3;permutation p;} or {;"b" p[2]=0..1;permutation p;}`, []string{"a 3 1 2;", "", "b 1 0;", "", "b 1 1;", "line 1: p is 1 again"}},
	{`either { "a" u[1]=0..1 v[1]=0..1 } or {;"b" u[1]=1..2 v[1]=1..2;tree 2 u v;}`, []string{"b 1 2;", ""}},
	{"k=0..9;repeat 2 { v=k..k+2 u=v..k+2 };tree 3 u v", []string{"5;5 6;6 7;", ""}},
	{"n=0..1;repeat 1e18 { repeat n { x=1..1 } }", []string{"0;", "", "1;1;", "line 3: expected x"}},
	{"repeat until eof { repeat 0 { x=1..1 } }", []string{"", "", "1;", "line 1: expected the end of the input"}},
	{"n=-1..1e18;a[n]=1..1", []string{"-1;;", "line 2: the count n is -1", "1000000000000000000;1;", "line 2: expected a[2]"}},
}

func lines(text string) string { return strings.ReplaceAll(text, ";", "\n") }

func mustParse(t testing.TB, text string) *Spec {
	t.Helper()
	s, err := Parse("s", []byte(lines(text)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantVerdict(t *testing.T, s *Spec, input, want string) {
	t.Helper()
	text := lines(input)
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		err := s.Validate(t.Context(), r)
		invalid, _ := errors.AsType[*Invalid](err)
		if want == "" && err != nil || want != "" && (invalid == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("spec %q\ninput %.80q\n got %v\nwant %s", s.Source(), input, err, want)
			return
		}
	}
}

func TestValidate(t *testing.T) {
	for _, test := range readTests {
		s := mustParse(t, test.spec)
		for i := 0; i < len(test.cases); i += 2 {
			wantVerdict(t, s, test.cases[i], test.cases[i+1])
		}
	}
}

// A recorder writes down what Read reports.
type recorder struct{ strings.Builder }

func (r *recorder) Value(_ *Env, it *Item, v Value) {
	fmt.Fprintf(r, "%s=%v%s(%v..%v) ", it.Var.Name, v.Number, v.Text, v.Lo, v.Hi)
}
func (r *recorder) Round(_ *Repeat, more bool) { fmt.Fprint(r, more, " ") }
func (r *recorder) Branch(_ *Either, i int)    { fmt.Fprint(r, "#", i, " ") }

func TestReadReportsOnlyTheBranchTaken(t *testing.T) {
	var got recorder
	s := mustParse(t, "repeat until eof { either { x=1..5 } or { x=1..5 y=x..9 s=/a/ } }")
	err := s.Read(t.Context(), strings.NewReader("2 3 a\n4\n"), &got)
	if want := "true #1 x=2(1..5) y=3(2..9) s=0a(0..0) true #0 x=4(1..5) false "; err != nil || got.String() != want {
		t.Errorf("got %q, %v; want %q", &got, err, want)
	}
}

func TestRestoreUndoesValuesAndSums(t *testing.T) {
	s := mustParse(t, "repeat 3 { x=1..9 };require sum(x) < 5")
	repeat, rule := s.Body[0].(*Repeat), s.Body[1].(*Rule)
	x := repeat.Body[0].(*Line).Items[0]
	env := s.NewEnv()
	var mark Mark
	for _, value := range []int64{1, 9} {
		env.Save(&mark)
		env.Round(repeat)
		env.Set(x, IntOf(value))
	}
	if env.Check(rule) == nil {
		t.Error("1+9 is below 5")
	}
	env.Restore(&mark)
	env.Round(repeat)
	env.Set(x, IntOf(2))
	if got := fmt.Sprint(env.Values(x.Var, 0), env.Values(x.Var, 1), env.Check(rule)); got != "[1 2] [2] <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestStreamingHoldsNoValues(t *testing.T) {
	s := mustParse(t, `repeat until eof {;h=1..9 w=1..9 a[2]=1..9;distinct a;either { "a" } or { "a" x=1..9 };};sorted h;require sum(h*w) < 1e9 && max(a) < 9;require h < w`)
	input := strings.NewReader(strings.Repeat("1 2 3 4\na\n", 1e5))
	r := s.newReader(t.Context(), input, nil)
	if err := r.nodes(s.Body); err != nil || r.env.keptBytes() > 100 || cap(r.buf) > 1<<18 {
		t.Errorf("kept %d bytes of values and %d of input; error %v", r.env.keptBytes(), cap(r.buf), err)
	}
}

func TestWhatStopsTheReadingIsNoVerdict(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	one := mustParse(t, "n=1..1")
	nested := mustParse(t, strings.Repeat("either { ", 45)+"x=1..1"+strings.Repeat(" } or { x=1..1 }", 45))
	for want, err := range map[string]error{
		"context canceled":        one.Validate(cancelled, strings.NewReader("1\n")),
		"timeout":                 one.Validate(t.Context(), iotest.TimeoutReader(strings.NewReader("1\n"))),
		"checking takes too long": nested.Validate(t.Context(), strings.NewReader("1\n")),
	} {
		if _, invalid := errors.AsType[*Invalid](err); err == nil || invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestMemoryLimits(t *testing.T) {
	const limit = 1 << 18
	for _, test := range []struct{ spec, unit, want string }{
		{"s=/a*/", "a", "s:1: at line 1 of the input, one text or one branch has more than 256 MiB"},
		{"either { repeat until eof { x=1..1 } } or { repeat until eof { y=1..2 } }", "1;", "one text or one branch has more than"},
		{"repeat until eof { x=1..1 };distinct x", "1;", "the rules need more than 1 GiB of values"},
		{"repeat until eof { s=/a+/ };distinct s", strings.Repeat("a", 999) + ";", "the rules need more than"},
	} {
		s := mustParse(t, test.spec)
		input := strings.NewReader(strings.Repeat(lines(test.unit), 8*limit/len(test.unit)))
		r := s.newReader(t.Context(), input, nil)
		r.limits = limits{limit, limit}
		err := r.all(s.Body)
		if _, invalid := errors.AsType[*Invalid](err); err == nil || invalid || !strings.Contains(err.Error(), test.want) || input.Len() < 4*limit {
			t.Errorf("spec %q: got %v with %d bytes unread, want %s", test.spec, err, input.Len(), test.want)
		}
	}
}
