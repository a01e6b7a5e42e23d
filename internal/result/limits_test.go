package result

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func list(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func TestLongListsAreRefused(t *testing.T) {
	long := list("{}", maxListItems+1)
	for _, text := range []string{
		`{"schema":1,"problem":"p","verdict":"AC","cases":` + long + `}`,
		`{"schema":1,"submissions":[{"path":"a\"\\","verdict":"AC","groups":` + long + `}]}`,
		`{"schema":1,"submissions":[],"skipped":` + long + `}`,
	} {
		if _, _, err := Read(strings.NewReader(text), "r.json"); err == nil || !strings.Contains(err.Error(), "limit of 250000") {
			t.Errorf("%.70s: %v", text, err)
		}
	}
	if _, err := ReadSubmission([]byte(`{"verdict":"AC","groups":` + long + `}`)); err == nil {
		t.Error("a worker's result has no limit")
	}
}

func TestLargeResultsOpen(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	const n = maxListItems + 1
	b, _, err := Read(strings.NewReader(`{"schema":1,"submissions":`+list(`{"path":"a","verdict":"AC"}`, n)+`}`), "r.json")
	if err != nil || len(b.Submissions) != n {
		t.Errorf("many submissions: %v", err)
	}
	note := strings.Repeat(",", n)
	b, _, err = Read(strings.NewReader(`{"schema":1,"problem":"p","verdict":"AC","note":"`+note+`","cases":`+list(`{"verdict":"AC"}`, maxListItems)+`}`), "r.json")
	if err != nil || len(b.Submissions[0].Cases()) != maxListItems || b.Submissions[0].Note != note {
		t.Errorf("many tests: %v", err)
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	_, _, err := Read(io.MultiReader(strings.NewReader(`{"schema":1,"submissions":[`), spaces{}), "r.json")
	if err == nil || !strings.Contains(err.Error(), "limit of 128 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzLimitedJSONKeepsTheMeaning(f *testing.F) {
	f.Add([]byte(` {"a  \"  \\":  [1,\t 2], "b":  "  "}`))
	f.Add([]byte(`[1  2]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		kept, err := io.ReadAll(&limitedJSON{r: iotest.HalfReader(bytes.NewReader(text))})
		var want, got any
		wantErr, gotErr := json.Unmarshal(text, &want), json.Unmarshal(kept, &got)
		if err == nil && ((wantErr == nil) != (gotErr == nil) || !reflect.DeepEqual(want, got)) {
			t.Errorf("%q became %q", text, kept)
		}
	})
}
