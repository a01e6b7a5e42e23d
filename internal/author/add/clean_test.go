package add

import (
	"bytes"
	"os"
	"testing"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/suite/suitetest"
)

func TestCleaning(t *testing.T) {
	const (
		sum     = "read a b; echo $((a + b))"
		echo    = "cat"
		length  = "head -n 1 | wc -c"
		words   = "wc -w"
		lenient = "exit 0"
		oneLine = `IFS= read -r line && [ -z "$(cat | tr '\n' x)" ]`
		noBlank = `! grep -q ' $' && exit 0; exit 1`
		twoRows = `tr '\n' / | grep -q '^[0-9]/[0-9]*/$'`
	)
	tests := []struct{ name, reference, validator, checker, stored, input, want string }{
		{name: "no validator", reference: sum, input: "\ufeff1\u00a02\u200b \r\r\n\r\n\x1a", want: "1 2\n"},
		{name: "lenient validator", reference: sum, validator: lenient, input: "1 2\t\n\n \n", want: "1 2\n"},
		{name: "exact checker, needless blanks", reference: sum, checker: "exact", input: "1\u00a02 ", want: "1 2\n"},
		{name: "echoed words", reference: echo, input: "a\u00a0b \n\n", want: "a b\n"},
		{name: "echoed lines", reference: echo, checker: "lines", input: " *\u00a0* \r\n\r\n", want: " *\u00a0* \n\n"},
		{name: "echoed bytes", reference: echo, checker: "exact", input: "a\rb ", want: "a\rb "},
		{name: "counted blanks", reference: length, input: "a b  \r\n\r\n", want: "a b  \n"},
		{name: "counted blanks, strict", reference: length, validator: oneLine, input: "a b  \n\n", want: "a b  \n"},
		{name: "forbidden blanks", reference: length, validator: noBlank, input: "a b  \n", want: "a b\n"},
		{name: "Unicode text", reference: length, validator: oneLine, input: "é\u00a0b", want: "é\u00a0b\n"},
		{name: "deliberate trailing blanks", reference: words, validator: oneLine, stored: "x y \n", input: "a b \n", want: "a b \n"},
		{name: "an empty last line", reference: words, validator: twoRows, input: "0 \n\n\n", want: "0\n\n"},
		{name: "another encoding", reference: words, input: "\xba\xb0 \n", want: "\xba\xb0\n"},
		{name: "no reference, numbers", input: "1 2 \n\n", want: "1 2\n"},
		{name: "no reference, text", input: "a b \r\n", want: "a b \n"},
	}
	builder := suitetest.Builder(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files, config := suitetest.Files{}, "time_limit = 1\n"
			for role, script := range map[string]string{"reference": test.reference, "validator": test.validator} {
				if script != "" {
					files[role+".sh"] = suitetest.Sh + script
					config += role + ` = "` + role + ".sh\"\n"
				}
			}
			if test.checker != "" {
				config += "[checker]\nkind = \"" + test.checker + "\"\n"
			}
			if test.stored != "" {
				files["tests/1.in"] = test.stored
			}
			files["problem.toml"] = config
			input := Input{Source: "input", Text: []byte(test.input)}
			if test.reference == "" {
				input.Answer = []byte("3\n")
			}
			r, err := Tests(t.Context(), suite.New(suitetest.Problem(t, files), builder), []Input{input}, Options{})
			suitetest.Must(t, err)
			if got, _ := os.ReadFile(r.Tests[0].Input); string(got) != test.want {
				t.Errorf("stored %q, want %q: %+v", got, test.want, r.Tests[0])
			}
		})
	}
}

func FuzzFixes(f *testing.F) {
	for _, seed := range []string{"1\u00a02 \r\r\n\n", "\ufeff\ufeffa", "\xff\xfe1\x00\r\x00\n\x00", "a\rb\x1a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, _ := decode(raw)
		if again := textfile.Decode(text); !bytes.Equal(again, text) {
			t.Errorf("%q would be read back as %q", text, again)
		}
		original := bytes.Clone(text)
		fixed := applyFixes(text, blank)
		if !bytes.Equal(text, original) {
			t.Errorf("applyFixes changed its argument %q", original)
		}
		if !hasNonASCII(text) && !bytes.Contains(text, []byte("\x1a")) && !bytes.Equal(squeeze(text), squeeze(fixed)) {
			t.Errorf("%q lost or gained a word: %q", text, fixed)
		}
	})
}

func squeeze(text []byte) []byte { return bytes.Join(bytes.Fields(text), []byte(" ")) }
