package common

import (
	"fmt"
	"strings"
	"testing"
)

type settings struct {
	Name   string
	Args   []string
	Limits struct{ Time int }
}

func TestDecodeYAMLNamesTheCause(t *testing.T) {
	aliases := "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n"
	for i := range 9 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for text, want := range map[string]string{
		"limits:\n\ttime: 1":               "line 2: it is indented with a tab",
		"limits:\n  a: 1\n\ttime: 1":       "line 3: it is indented with a tab",
		"limits:\n\u00a0\u00a0time: 1":     "line 2: it has a no-break space (U+00A0)",
		"limits:\n  time:\u00a01":          "line 2: it has a no-break space",
		"name:\u00a0A\nlimits: {}":         "line 1: it has a no-break space",
		"args: []\nname:\u00a0A\nb: 1":     "line 2: it has a no-break space",
		"args:\n  -\u00a0a":                "line 2: it has a no-break space",
		"name: A\n\u200blimits: {time: 1}": "line 2: it has an invisible character (U+200B)",
		"limits:\n  time:1":                "put a space after the colon",
		"```yaml\nname: A\n```":            "line 1: remove this line",
		"name = A":                         "write key: value",
		"name: A\nname: B":                 `line 2: the key "name" is also on line 1`,
		"limits: [1]":                      "does not belong here",
		aliases:                            "aliases",
	} {
		if _, err := DecodeYAML([]byte(text), new(settings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecodeYAMLKeepsBlanksInsideAValue(t *testing.T) {
	var got settings
	_, err := DecodeYAML([]byte("name:\tA\u00a0B\nlimits:\n  time: 1\u00a0\n"), &got)
	if err != nil || got.Name != "A\u00a0B" || got.Limits.Time != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzDecodeYAML(f *testing.F) {
	f.Add("name: &a A\nargs: [*a]\nlimits:\n\u00a0time:1")
	f.Fuzz(func(t *testing.T, text string) {
		var got settings
		if empty, err := DecodeYAML([]byte(text), &got); empty && (err != nil || got.Name != "") {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
