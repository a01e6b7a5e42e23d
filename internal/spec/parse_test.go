package spec

import (
	"regexp"
	"strings"
	"testing"
)

var faultySpecs = [][2]string{
	{"", "s:1: the spec describes no line"},
	{"n = 1..5", "s:1: there is a space before ="},
	{"n= 1..5", "s:1: there is a space after ="},
	{"n=1 .. 5", "s:1: a space ends an item"},
	{"n=1.. 5", "s:1: a space ends an item"},
	{"n=1..5;m=1..n + 1", "s:2: a space ends an item"},
	{"n=1..5, m=1..5", `s:1: "," follows an item`},
	{"n=1...5", "s:1: a range has two dots"},
	{"n=5", "s:1: n=5 has no upper bound"},
	{"n=1-5", "s:1: n=1-5 has no upper bound"},
	{"n=[1,5]", "s:1: n needs a range or a pattern"},
	{"n=5..1", "s:1: no value is in 5..1"},
	{"n m", "s:1: n has no range"},
	{"1 <= n <= 5", `s:1: "1 <= n <= 5" is no item`},
	{"// size;n=1..5", "s:1: a comment starts with #"},
	{"n=1..10**9", "s:1: ** is no operator; write ^"},
	{"n=1..2×10^5", "s:1: × is no operator; write *"},
	{"n=1..100,000", "s:1: a number has no commas"},
	{"n=1..5 m=1..2n", `s:1: "n" follows the number 2`},
	{"n=1..2^99999999999", "s:1: 2^99999999999 is too large"},
	{"n=1..1e999999999999", `s:1: "1e999999999999" has too many digits`},
	{"n=0..2^64", "s:1: 2^64 gives n more than 2^64 values"},
	{"n=1..1/0", "s:1: 1/0 divides by zero"},
	{"x=0..10^-9", "s:1: 10^-9 has a power below zero"},
	{"n=1..5;require 1 <= n <= 3", "s:2: comparisons do not chain; write 1 <= n && n <= 3"},
	{"n=1..5;require n = 3", "s:2: = is no operator; write =="},
	{"n=1..5;require n > 1 and n < 3", "s:2: and is no operator; write &&"},
	{"n=1..5;require (n > 1", "s:2: expected )"},
	{"n=1..5;require sqrt(n) > 1", "s:2: sqrt is no function"},
	{"n=1..5;require n > 1, n < 3", "s:2: a comma does not join conditions; write &&"},
	{"n=1..5;require n=1..3", "s:2: a rule cannot have a range; write it as in 1 <= n && n <= 10"},
	{"n=1..5;requre n", "s:2: requre has no range and is no keyword (did you mean require?)"},
	{"n=1..5 require n > 1", "s:1: require follows an item"},
	{"size=1..5;a[Size]=1..5", "s:2: Size is not an earlier name (did you mean size?)"},
	{"n=1..n", "s:1: n is not an earlier name"},
	{"u=1..5 u=1..5", "s:1: u comes twice on this line"},
	{"x=1..5;repeat 2 { x=x..9 }", "s:2: this repeat uses the x of line 1"},
	{"n=1..5;repeat 2 {;a[n]=1..9;repeat 2 { n=1..9 };}", "s:4: this repeat uses the n of line 1"},
	{`x=1..5;either { x=1..2 } or { "a" };y=1..x`, "s:3: x has no value in some branches"},
	{"either { x=1..2 } or {;x=1..2;x=1..2;};require x > 1", "s:5: x is a different kind of value in different branches, or comes twice"},
	{"a[2]=1..5;b=1..a", "s:2: a stands for many values here"},
	{"a[2]=1..5;require a[1] > 1", "s:2: an expression cannot index a"},
	{"a[2][2]=1..5", "s:1: an array is one line"},
	{"a[1.5]=1..5", "s:1: 1.5 is a real number"},
	{"s=/a/;n=1..s", "s:2: s is text, not a number"},
	{"repeat 2 {;n=1..5;require sum(n) < 5;}", "s:3: sum needs many values"},
	{"repeat 2 {;n=1..5;distinct n;}", "s:3: distinct needs many values"},
	{"repeat 2 { n=1..5 p=1..n };permutation p", "s:2: the range of p changes"},
	{"u[2]=1..3 v[2]=1..3;tree u v", "s:2: tree starts with the number of vertices"},
	{"u[2]=1..3 v[2]=1..3;graph 3 u v weighted", `s:2: "weighted" does not belong in this rule`},
	{"n=1..5;repeat n {;x=1..5;", "s:2: this { is never closed"},
	{"n=1..5;repeat n;x=1..5", "s:3: expected {"},
	{"n=1..5;}", "s:2: this } closes nothing"},
	{"repeat until eof {;}", "s:1: this repeat describes no line"},
	{`repeat until eof { n=1..5 };sorted n;"0"`, "s:3: the repeat on line 1 reads to the end"},
	{`either { p[2]=1..2 } or { p[3]=1..3 };permutation p`, "s:2: the range of p differs from branch to branch"},
	{"repeat until 0 { n=1..5 }", "s:1: until needs a line in quotes"},
	{`either { "1" }`, "s:1: this either has one branch"},
	{`either { x=1..2 } or { y=1..x }`, "s:1: x belongs to another branch"},
	{`either { x=1..2 } or { "a" };y=1..x`, "s:2: x has no value in some branches"},
	{`either { x=1..2 } or { x=/a/ };require x > 0`, "s:2: x is a different kind of value"},
	{`"a`, `s:1: this " is never closed`},
	{`"" n=1..5`, `s:1: "" is an empty line`},
	{"s=/[a-z]+", "s:1: the pattern is never closed; add the missing /"},
	{"s=/[a-z/", "s:1: the pattern is never closed; add the missing ]"},
	{"s=/[z-a]/", `s:1: "z-a" is no range of characters`},
	{"s=/(a/", "s:1: this ( is never closed"},
	{"s=/*/", "s:1: * has nothing to repeat"},
	{"s=/a{1..5}/", "s:1: expected }"},
	{"n=1..5;\xff", "s:2: this is not UTF-8"},
	{"n=1.." + strings.Repeat("(", 1e5), "s:1: brackets and operators are nested"},
	{"s=/" + strings.Repeat("(", 1e5), "s:1: brackets and operators are nested"},
	{strings.Repeat("repeat 1 {", 1e4), "s:1: blocks are nested"},
	{"n=1..5;require n" + strings.Repeat("+n", 1e4), `s:2: "n+n`},
}

// Every error has a place, a cause and a fix.
var errorForm = regexp.MustCompile(`^s:[0-9]+: .+; .+$`)

func TestFaultySpecs(t *testing.T) {
	for _, test := range faultySpecs {
		_, err := Parse("s", []byte(lines(test[0])))
		if err == nil || !strings.HasPrefix(err.Error(), test[1]) || !errorForm.MatchString(err.Error()) {
			t.Errorf("spec %.60q\n got %v\nwant %s", test[0], err, test[1])
		}
	}
}

func TestLayoutOfASpecDoesNotMatter(t *testing.T) {
	for _, text := range []string{
		"\uFEFFn=1..2e0\r\nrepeat n {\r\n\tx=1..(n + 1)\ttree=/#/ # a comment\r\n}\r\n",
		"n=1..2\rrepeat n\r{\rx=1..n+1   tree=/^#$/\r}",
		"# size\n\n  n=1..2 \nrepeat (n * 2) / 2 { x=1..max(0, 1, n+1)\u00a0tree=/[#]/ } # end",
	} {
		s := mustParse(t, text)
		wantVerdict(t, s, "1;2 #;", "")
		wantVerdict(t, s, "1;3 #;", "line 2: x is 3")
	}
}

func TestExpressions(t *testing.T) {
	for _, condition := range []string{
		"1e9+7 == 1000000007", "2*10^5 == 2e5", "2.5e3 == 2500", "1e-2 == 0.010", "2^3^2 == 512", "-n^2 == -49", "n-2-1 == 4",
		"-n/2 == -3", "-n%2 == -1", "n/2.0 == 3.5", "0.5^2*n == 1.75", "abs(1-n) == 6", "min(n, 7.5, 9) == 7", "max(n, 7.5) == 7.5",
		"!(n < 7) && n >= 7", "n == 7 || 1/(n-7) > 0", "1 || 0 && 0", "(n > 1) + (n > 2) == 2", `s == "é" && s > "a" && len(s) == 1`,
		"(-1)^(2^100) == 1",
	} {
		wantVerdict(t, mustParse(t, "n=0..9 s=/.+/;require "+condition), "7 é;", "")
		if mustParse(t, "n=0..9 s=/.+/;require !("+condition+")").Validate(t.Context(), strings.NewReader("7 é\n")) == nil {
			t.Errorf("the opposite of %s holds too", condition)
		}
	}
}

func TestWith(t *testing.T) {
	base := mustParse(t, `t=1..9;repeat t { # cases;n=1..9;a[n]=1..9;either { "x" k=1..9 } or { "y" k=1..9 } }`)
	const input = "2;2;1 2;x 1;3;3 1 2;y 5;"
	for rule, want := range map[string]string{
		"n <= 3":         "",
		"require n <= 2": "line 5: n is 3, but n <= 2 is required",
		"sum(n) <= 4":    "line 7: sum(n) is 5",
		"sum(a) <= 6":    "",
		"a < 3 # small":  "line 6: a is 3",
		"distinct a":     "",
		"sorted a":       "line 6: a is 1 after 3",
		"k > 1":          "line 4: k is 1",
		"k < 5":          "line 7: k is 5",
		"sum(k) < 6":     "line 7: sum(k) is 6",
	} {
		s, err := base.With("group g", []string{"t > 0"})
		if err == nil {
			s, err = s.With("group h", []string{rule})
		}
		if err != nil {
			t.Fatal(err)
		}
		wantVerdict(t, s, input, want)
		wantVerdict(t, mustParse(t, s.Source()), input, want)
	}
	wantVerdict(t, base, input, "")
	for rule, want := range map[string]string{
		"m <= 3":       `group g: "m <= 3": m is not an earlier name`,
		"1 <= n <= 3":  `group g: "1 <= n <= 3": comparisons do not chain`,
		"n < 3\nn < 2": `group g: "n < 3\nn < 2": a rule is one line`,
	} {
		if _, err := base.With("group g", []string{rule}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWithRefusesAReusedName(t *testing.T) {
	base := mustParse(t, "n=1..9;repeat n { x=1..9 };repeat n { x=1..9 }")
	s, err := base.With("group g", []string{"n < 3"})
	if err != nil {
		t.Fatal(err)
	}
	const want = `group h: "x < n": x names the items on lines 2 and 3 of the spec`
	if _, err := s.With("group h", []string{"x < n"}); err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func FuzzParseAndValidate(f *testing.F) {
	for _, test := range readTests {
		f.Add(lines(test.spec), lines(test.cases[0]))
	}
	for _, test := range faultySpecs {
		f.Add(lines(test[0][:min(len(test[0]), 200)]), "1\n")
	}
	f.Fuzz(func(t *testing.T, text, input string) {
		s, err := Parse("s", []byte(text))
		if err != nil {
			if !errorForm.MatchString(err.Error()) {
				t.Fatalf("no place or no fix in %q", err)
			}
			return
		}
		err = s.Validate(t.Context(), strings.NewReader(input))
		if observed := s.Read(t.Context(), strings.NewReader(input), new(recorder)); (err == nil) != (observed == nil) {
			t.Fatalf("Validate says %v, but Read says %v", err, observed)
		}
	})
}
