package display

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
)

const decomposed = "\u1112\u1161\u11ab" // 한

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestEscape(t *testing.T) {
	equal(t, Escape("a\x1b[0m\r\n\t\x00\x7f\xff\xed\x95"), `a\x1b[0m\r\n\t\x00\x7f\xff\xed\x95`)
	equal(t, Escape("\u009b\u00a0\u200b\u202e\u2028\ufeff\u3164\U000e0041"), `\u009b\u00a0\u200b\u202e\u2028\ufeff\u3164\U000e0041`)
	equal(t, Escape("한 é \ufffd 🙂 \\"+decomposed), "한 é \ufffd 🙂 \\"+decomposed)
	equal(t, EscapeLines("a\tb\r\n"), "a\tb\\r\n")
}

func TestWidthCutAndPad(t *testing.T) {
	red := NewPalette(true).Bad
	for s, want := range map[string]int{"": 0, "a한": 3, decomposed: 2, "e\u0301": 1, "≤…±": 3, red("한"): 2} {
		equal(t, Width(s), want)
	}
	equal(t, Cut("가나다", 6), "가나다")
	equal(t, Cut("가나다", 5), "가나…")
	equal(t, Cut("가나다", 4), "가…")
	equal(t, Cut("가나다", 1), "…")
	equal(t, Cut("가나다", 0), "")
	equal(t, Cut(decomposed+decomposed, 3), decomposed+"…")
	equal(t, Cut(red("abcd")+"ef", 3), red("ab…"))
	equal(t, Pad("한", 4), "한  ")
	equal(t, Pad("한", -1), "한")
}

func TestHeadAndTail(t *testing.T) {
	b := []byte("가a나")
	for n, want := range map[int][2]string{-1: {}, 2: {}, 3: {"가", "나"}, 6: {"가a", "a나"}, 9: {"가a나", "가a나"}} {
		equal(t, [2]string{string(Head(b, n)), string(Tail(b, n))}, want)
	}
	equal(t, string(Head([]byte("\x80\x80\x80"), 2)), "\x80\x80")
}

func TestShellQuote(t *testing.T) {
	for arg, want := range map[string]string{
		"./a-1.cpp": "./a-1.cpp", "별.c": "별.c", "": "''", "a b": "'a b'", "it's": `'it'\''s'`, "$(x)*": "'$(x)*'",
		"~": "'~'", "=ls": "'=ls'", "a\n'\\!": `$'a\n\'\\\041'`, "\x1b1\xff": `$'\0331\377'`,
	} {
		equal(t, ShellQuote(arg), want)
	}
}

func TestTable(t *testing.T) {
	ok := NewPalette(true).Good("AC")
	var b strings.Builder
	Table(&b, [][]string{{"보스방", ok, "x"}, {"a", "TLE", ""}, {"b"}})
	equal(t, b.String(), "보스방  "+ok+"   x\na       TLE\nb\n")
}

func TestCount(t *testing.T) {
	equal(t, Count(1, "test"), "1 test")
	equal(t, Count(0, "entry"), "0 entries")
	equal(t, Count(1200, "key"), "1,200 keys")
	equal(t, Count(-123456, "process"), "-123,456 processes")
}

func TestPaletteIgnoresTheEnvironment(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	defer func(old bool) { color.NoColor = old }(color.NoColor)
	for _, global := range []bool{false, true} {
		color.NoColor = global
		equal(t, NewPalette(true).Mark("x"), "\x1b[7mx\x1b[27m")
		equal(t, NewPalette(false).Mark("x"), "x")
		equal(t, color.NoColor, global)
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("a\x1b[1m\xff\u202e한\n"+decomposed, uint8(5))
	f.Fuzz(func(t *testing.T, s string, limit uint8) {
		n, safe := int(limit), Escape(s)
		if !utf8.ValidString(safe) || strings.ContainsFunc(safe, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("unsafe: %q", safe)
		}
		equal(t, Escape(safe), safe)
		equal(t, Escape(ShellQuote(s)), ShellQuote(s))
		if cut := Cut(safe, n); Width(cut) > n || !utf8.ValidString(cut) {
			t.Errorf("cut to %d: %q", n, cut)
		}
		for _, part := range [][]byte{Head([]byte(s), n), Tail([]byte(s), n)} {
			if len(part) > n || len(part) < min(n, len(s))-3 || utf8.ValidString(s) && !utf8.Valid(part) {
				t.Errorf("%d bytes: %q", n, part)
			}
		}
	})
}
