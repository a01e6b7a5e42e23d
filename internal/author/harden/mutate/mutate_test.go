package mutate

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// changes returns the texts of a source's mutants of one kind, or of all kinds for "".
func changes(lang, kind, text string) (texts []string) {
	for _, m := range All(lang, "a", []byte(text)) {
		if kind == "" || m.Kind == kind {
			texts = append(texts, string(m.Apply([]byte(text))))
		}
	}
	return texts
}

var mistakes = []struct{ lang, kind, text, want string }{
	{"cpp", "narrowed-type", "typedef long long L; L a = 1e18, b = 1LL * c;", "typedef int L; L a = 1000000000, b = 1 * c;"},
	{"cpp", "narrowed-type", "using L = int64_t; vector<L> a; L b;", "using L = int64_t; vector<int> a; L b;"},
	{"cpp", "narrowed-type", "#define int long long\nint a;", "#define int int\nint a;"},
	{"c", "narrowed-type", "long a = (unsigned long long)b * c;", "long a = (unsigned)b * c;"},
	{"c", "narrowed-type", "long a = 1LL << b;", "long a = 1 << b;"},
	{"java", "narrowed-type", "long a = Long.parseLong(s) + 1L;", "int a = Integer.parseInt(s) + 1;"},
	{"kotlin", "narrowed-type", "val a = LongArray(n) { 0L }", "val a = IntArray(n) { 0 }"},
	{"rust", "narrowed-type", "let a: i64 = 0i64;", "let a: i32 = 0;"},
	{"python", "narrowed-type", "print(a)", "print(((a) + 2**31) % 2**32 - 2**31)"},
	{"c", "small-array", "int a[200005];", "int a[20000];"},
	{"c", "small-array", "#define N 50\nint a[N];", "#define N 25\nint a[N];"},
	{"cpp", "small-array", "int t[4 * N];", "int t[2 * N];"},
	{"python", "small-array", "a = [0] * (10**6 + 1)", "a = [0] * (100000)"},
	{"cpp", "small-infinity", "a = 1LL << 60;", "a = 1000000000LL;"},
	{"cpp", "small-infinity", "a = INT_MIN;", "a = 0;"},
	{"csharp", "small-infinity", "a = int.MaxValue;", "a = 1000000;"},
	{"python", "small-infinity", "a = float('inf')", "a = 1000000000"},
	{"go", "dropped-modulus", "a = (b + c) % mod", "a = (b + c)"},
	{"c", "dropped-modulus", "a = (b - c + MOD) % MOD;", "a = (b - c) % MOD;"},
	{"ruby", "dropped-modulus", "a %= 1000000007\n", "nil\n"},
	{"cpp", "off-by-one", "bool f = a < b && c > d;", "bool f = a <= b && c > d;"},
	{"javascript", "off-by-one", "a = b[n - 1]", "a = b[n]"},
	{"c", "short-loop", "for (i = 0; i < n; i++);", "for (i = 0; i < n - 1; i++);"},
	{"python", "short-loop", "for i in range(n): f(i)", "for i in range(1, n): f(i)"},
	{"rust", "short-loop", "for i in 1..=n {}", "for i in 1..n {}"},
	{"kotlin", "short-loop", "for (i in 0 until n) {}", "for (i in 0 until n - 1) {}"},
	{"cpp", "wrong-variable", "while (i < n) while (j < m);", "while (i < n) while (j < n);"},
	{"java", "swapped-min-max", "a = Math.min(a, b);", "a = Math.max(a, b);"},
	{"ruby", "swapped-min-max", "a = [a, b].max", "a = [a, b].min"},
	{"cpp", "swapped-operator", "a = b + c;", "a = b - c;"},
	{"java", "dropped-condition", "if (a && to != b || c) f();", "if (a || c) f();"},
	{"python", "dropped-condition", "if 0 <= x < n: f()", "if x < n: f()"},
	{"cpp", "dropped-guard", "if (a < 0) return 0;", "if (false) return 0;"},
	{"ruby", "dropped-guard", "next if a < 0\nb", "next if false\nb"},
	{"go", "dropped-guard", "if a { continue }", "if false && (a) { continue }"},
	{"cpp", "dropped-reset", "void main() { a.clear(); }", "void main() { ; }"},
	{"python", "dropped-reset", "a = 0\nfor x in y:\n  a = 0\n", "a = 0\nfor x in y:\n  pass\n"},
	{"c", "dropped-statement", "int main() { if (a) b = c, d++; }", "int main() { if (a) b = c, 0; }"},
	{"python", "single-pass", "for x in y:\n  while a[x]: x += 1", "for x in y:\n  if a[x]: x += 1"},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		if got := changes(c.lang, c.kind, c.text); !slices.Contains(got, c.want) {
			t.Errorf("%s: %q is not among %q", c.kind, c.want, got)
		}
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	for _, c := range [][2]string{
		{"cpp", "#include <map>\nmap<int, vector<pair<int, int>>> a; // a < b\nauto s = \"a + b\";"},
		{"cpp", "struct T; int main() { T *p; char *q; T &r = *p; vector<T> v(n); int a[] = {b, c}; }"},
		{"cpp", "#define UNUSED(a) a + 1\ntypedef long long ll;\nint unused(int a) { return a - 1; }"},
		{"c", "int main() { if (scanf(\"%d\", &n) != 1) return 1; assert(n < 5); }"},
		{"java", "class A { Map<String, List<int[]>> a = new HashMap<>(); }"},
		{"rust", "fn main<'a>() -> Vec<Vec<&'a u8>> { a.collect::<Vec<_>>() }"},
		{"python", "from a import *\nn = f(*b)\n"},
		{"kotlin", "val a = b.map { it.toInt() }"},
		{"cobol", "a = b + 1"},
	} {
		if got := changes(c[0], "", c[1]); got != nil {
			t.Errorf("%q has the mutants %q", c[1], got)
		}
	}
	if got := changes("c", "off-by-one", "if (a > best) best = a;"); got != nil {
		t.Errorf("a tie changes nothing in %q", got)
	}
}

func TestOrder(t *testing.T) {
	text := "int main() { " + strings.Repeat("if (a < b) c = d + e; ", 20) + "long long f; int g[100000]; }"
	var kinds []string
	for _, m := range All("c", "a", []byte(text))[:4] {
		kinds = append(kinds, m.Kind)
	}
	if want := []string{"narrowed-type", "small-array", "dropped-guard", "off-by-one"}; !slices.Equal(kinds, want) {
		t.Errorf("the first mutants are %q, want %q", kinds, want)
	}
}

func TestLongLineIsCutToTheChange(t *testing.T) {
	filler := strings.Repeat("int é;", 50)
	m := All("c", "a", []byte("\r\n"+filler+"long long a;"+filler+"\r\n"))[0]
	if want := "...int é;int é;int é;int é;int a;int é;int é;int é;int ..."; m.Line != 2 || m.After != want || !strings.Contains(m.Before, "long long a;") {
		t.Errorf("line %d changed from %q to %q, want %q", m.Line, m.Before, m.After, want)
	}
}

func FuzzAll(f *testing.F) {
	for _, c := range mistakes {
		f.Add(c.text)
		f.Add(c.text[:len(c.text)/2])
		f.Add(c.text[len(c.text)/2:])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for lang := range dialects {
			ms := All(lang, "a", []byte(text))
			for _, m := range ms {
				if string(m.Apply([]byte(text))) == text || strings.Contains(m.Before+m.After, "\n") {
					t.Fatalf("%s: %+v", lang, m)
				}
			}
			if !reflect.DeepEqual(ms, All(lang, "a", []byte(text))) {
				t.Fatalf("%s: the mutants differ from one call to the next", lang)
			}
		}
	})
}
