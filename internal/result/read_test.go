package result_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

// schema1 returns a result that every release must read. Never edit the file.
func schema1(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/schema1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t testing.TB, data []byte) *result.Batch {
	t.Helper()
	b, _, err := result.Read(bytes.NewReader(data), "r.json")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func jsonOf(t testing.TB, b *result.Batch) string {
	t.Helper()
	var text strings.Builder
	if err := report.JSON(&text, b); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestSchema1StaysReadable(t *testing.T) {
	b := read(t, schema1(t))
	var got []string
	for _, s := range b.Submissions {
		got = append(got, fmt.Sprintln(s.Path, s.Author, s.Problem, s.Verdict, s.Score, s.MaxScore, len(s.Cases())))
	}
	want := []string{"ada/sum.py ada sum AC 100 100 3\n", "bob/sum.py bob sum CE 0 100 3\n", "민준/sum.py 민준 sum WA 30 100 3\n"}
	if !slices.Equal(got, want) || b.Skipped[0].Path != "notes.txt" || !b.Submissions[2].Cases()[2].Hidden {
		t.Errorf("got %q", got)
	}

	windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(schema1(t), []byte("\n"), []byte("\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	later := bytes.ReplaceAll(schema1(t), []byte(`"schema": 1,`), []byte(`"schema": 1, "added": [{}],`))
	for _, data := range [][]byte{windows, append([]byte("\ufeff"), schema1(t)...), later} {
		if diff := cmp.Diff(jsonOf(t, b), jsonOf(t, read(t, data))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestMissingAuthorDefaultsToThePath(t *testing.T) {
	b := read(t, []byte(`{"schema":1,"submissions":[{"path":"a.c","verdict":"AC"},{"path":"b.c","verdict":"WA","author":null}]}`))
	if a, b := b.Submissions[0].Author, b.Submissions[1].Author; a != "a.c" || b != "b.c" {
		t.Errorf("the authors are %q and %q", a, b)
	}
}

func TestReadNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                      "empty",
		"<xml>":                                  "not a result",
		`[1]`:                                    "not a result",
		`{"submissions": []}`:                    "not a result",
		`{"schema":1,"submissions":4}`:           "not a result",
		`{"schema":1,"verdict":"WA","runs":4}`:   "not a result",
		`{"schema":1,"error":"no such problem"}`: "failed: no such problem",
		`{"schema":2,"submissions":{}}`:          "newer judge",
		`{"schema":1,"submissions":[]} {}`:       "more follows",
		`{"schema":1,"submissions":[{"path":"a","verdict":"OK"}]}`:    `verdict "OK"`,
		`{"schema":1,"submissions":[{"path":"a","score":"1"}]}`:       `"score" cannot be a JSON string`,
		`{"schema":1,"submissions":[],"shard":{"index":3,"count":2}}`: "no shard 3/2",
	} {
		if _, _, err := result.Read(strings.NewReader(text), "r.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	whole := bytes.TrimSpace(schema1(t))
	for n := 1; n < len(whole); n++ {
		if _, _, err := result.Read(bytes.NewReader(whole[:n]), "r.json"); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut after %q: %v", whole[max(0, n-20):n], err)
		}
	}
}

func TestMerge(t *testing.T) {
	shard := func(index int, edit func(*result.Batch)) result.Part {
		b := read(t, schema1(t))
		b.Shard, b.Submissions = &result.Shard{Index: index, Count: 3, Digest: "c"}, b.Submissions[index-1:index]
		if edit != nil {
			edit(b)
		}
		return result.Part{Name: fmt.Sprint(index, ".json"), Batch: b}
	}
	one, two, three := shard(1, nil), shard(2, nil), shard(3, nil)
	merged, warnings := result.Merge([]result.Part{three, one, two})
	if diff := cmp.Diff(jsonOf(t, read(t, schema1(t))), jsonOf(t, merged)); diff != "" || warnings != nil {
		t.Error(diff, warnings)
	}
	for want, parts := range map[string][]result.Part{
		"shard 2/3 is missing":        {one, three},
		"shards 1/3, 3/3 are missing": {two},
		"shard 1/3 is repeated":       {one, two, three, one},
		"on other tests":              {one, two, shard(3, func(b *result.Batch) { b.Submissions[0].Suite = "x" })},
		"with other limits":           {one, two, shard(3, func(b *result.Batch) { b.Submissions[0].Limits.CPU++ })},
		"different sets":              {one, two, shard(3, func(b *result.Batch) { b.Shard.Digest = "x" })},
		"one of 4 shards":             {one, two, shard(3, func(b *result.Batch) { b.Shard.Count = 4 })},
	} {
		if merged, warnings := result.Merge(parts); len(warnings) == 0 || !strings.Contains(warnings[0], want) || len(merged.Submissions) > 3 {
			t.Errorf("got %q, want %q", warnings, want)
		}
	}
}

func TestCompare(t *testing.T) {
	old, current := read(t, schema1(t)), read(t, schema1(t))
	current.Submissions[0].Path, current.Submissions[0].Verdict = "ada/sum.cpp", result.TLE
	current.Submissions[1].Path, current.Submissions[1].Author = "cy/sum.py", "cy"
	var got []string
	for _, c := range result.Compare(old, current) {
		got = append(got, c.Kind+" "+c.Path)
	}
	if want := []string{"changed ada/sum.cpp", "gone bob/sum.py", "new cy/sum.py"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Whatever Read accepts, every format must render, and Read must accept again.
func FuzzRead(f *testing.F) {
	f.Add(schema1(f))
	f.Add([]byte(`{"schema":1,"problem":"p","verdict":"WA","cases":[{"verdict":"WA","failure":{"expected":{"text":"a\nb","mark":{"index":2,"line":2}},"got":{"text":"가","mark":{"index":1}},"dialogue":{"lines":[{"line":1}],"total":3}}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, _, err := result.Read(bytes.NewReader(data), "r.json")
		if err != nil {
			return
		}
		b, _ = result.Merge([]result.Part{{Batch: b}, {Batch: b}})
		report.Terminal{W: io.Discard, Columns: 80}.Batch(b)
		for _, name := range report.FormatNames() {
			format, _ := report.FormatNamed(name)
			if format.FillsRoster {
				continue
			}
			if format.Files != nil {
				for _, write := range format.Files(b) {
					if err := write(io.Discard); err != nil {
						t.Fatal(err)
					}
				}
			} else if err := format.Write(io.Discard, b); err != nil {
				t.Fatal(err)
			}
		}
		var again bytes.Buffer
		if err := report.JSON(&again, b); err != nil {
			t.Fatal(err)
		}
		if changes := result.Compare(b, read(t, again.Bytes())); len(changes) > 0 {
			t.Errorf("a JSON round trip changed %v", changes)
		}
	})
}
