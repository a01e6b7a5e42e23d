package tomlfile

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

type item struct {
	Name string   `toml:"name"`
	Tags []string `toml:"tags"`
}

type settings struct {
	Title string  `toml:"title"`
	Count int8    `toml:"count"`
	Ratio float64 `toml:"time_ratio,omitzero"`
	Open  bool    `toml:"open,omitempty"`
	Inner struct {
		Kind string `toml:"kind"`
	} `toml:"inner"`
	Items []item          `toml:"item,omitempty"`
	Named map[string]item `toml:"named"`
}

var badFiles = []struct{ text, want string }{
	{"\ntitel = 'a'", `f:2: unknown key "titel"; did you mean "title"?`},
	{"Title = 'a'", `f:1: unknown key "Title"; did you mean "title"?`},
	{"zzz = 1\nyyy = 1", `f:1: unknown key "zzz"; the keys are count, inner,`},
	{"kind = 'a'", `f:1: unknown key "kind"; it belongs below [inner]`},
	{"[inner]\ntitle = 'a'", `f:2: "title" is a top-level key`},
	{"[[item]]\nname = 1\n[[item]]\nname = 'b'", "f:2: item.name must be text in quotes, not the number 1"},
	{"[[item]]\n[[item]]\ntags = [\n'a', # ]\n2]", "f:5: each item of item.tags must be text"},
	{"title = '''\n[inner]\n'''\nopen = 'yes'", "f:4: open must be true or false"},
	{"[named.\"c++\"]\nnaem = 'a'", `f:2: unknown key "naem" in [named.c++]; did you mean "name"?`},
	{"item = [\n{name = '=['},\n{tags = [\n'a',\n1.5]},\n]", "f:5: each item of item.tags must be text"},
	{"title = \"\"\"\\\"\"\"\n=\"\"\"\" # =\nnamed.a.name = 1", "f:3: named.a.name must be text"},
	{"named = 1", "f:1: named must be a table headed [named]"},
	{"[item]", "f:1: item must be tables headed [[item]], with two brackets"},
	{"count = 300", "f:1: count is out of range"},
	{"count = 1.5", "f:1: count must be a whole number"},
	{"\ntitle = Pair Sum", `f:2: text needs quotes: write title = "Pair Sum"`},
	{"title = 'a\ncount = 1", "f:1: "},
	{"title = “a”", "use straight quotes"},
	{"title: a", "write key = value"},
	{"open = True", "write open = true"},
	{"time_ratio = 1,5", "write decimals with a point"},
	{`title = "a\solution"`, "write a path with /"},
	{"count = 1\ncount = 2", "f:2: Key 'count' has already been defined"},
	{"count =\u00a01", "invisible character"},
	{"```toml\ncount = 1\n```", "f:1: remove this line"},
	{"count = 1\ntitle = '\xb0\xa1'", "f:2: this is not UTF-8 text"},
	{"\n\ntitle = " + strings.Repeat("[", 2000), "f:3: lists and tables are nested"},
	{strings.Repeat("a.", 2000) + "a = 1", "f:1: lists and tables are nested"},
}

func TestErrors(t *testing.T) {
	for _, tc := range badFiles {
		if _, err := Decode("f", []byte(tc.text), new(settings)); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%.60q:\ngot  %v\nwant %s", tc.text, err, tc.want)
		}
	}
}

const goodFile = "title = '가'\ntime_ratio = 2\n[[item]]\nname = 'a'\n[[item]]\ntags = ['x']\n"

func TestLineEnds(t *testing.T) {
	want := settings{Title: "가", Ratio: 2, Items: []item{{Name: "a"}, {Tags: []string{"x"}}}}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		var got settings
		doc, err := Decode("f", []byte("\ufeff"+strings.ReplaceAll(goodFile, "\n", end)), &got)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %+v, %v", end, got, err)
		}
		for key, line := range map[string]int{"time_ratio": 2, "item.0.name": 4, "item.1.tags.0": 6, "item.1.name": 5, "count": 1} {
			if got, want := doc.Errorf(key, "bad").Error(), fmt.Sprintf("f:%d: bad", line); got != want {
				t.Errorf("%q, %s: got %q, want %q", end, key, got, want)
			}
		}
	}
}

func TestBracketsInTextAreNotNesting(t *testing.T) {
	var got settings
	title := strings.Repeat("[{.", 2000)
	if _, err := Decode("f", []byte("title = '"+title+"'"), &got); err != nil || got.Title != title {
		t.Errorf("got %.20q, %v", got.Title, err)
	}
}

func TestPeek(t *testing.T) {
	var got struct {
		Title string `toml:"title"`
	}
	if _, err := Peek("f", []byte(goodFile), &got); err != nil || got.Title != "가" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(goodFile)
	for _, tc := range badFiles {
		f.Add(tc.text[:min(len(tc.text), 200)])
	}
	oneLine := regexp.MustCompile(`^f:[1-9]\d*: \P{Cc}+$`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Decode("f", []byte(text), new(settings))
		if err == nil {
			err = doc.Errorf("item.0.name", "bad")
		}
		if !oneLine.MatchString(err.Error()) {
			t.Errorf("%q gave %q", text, err)
		}
	})
}
