package infer

import (
	"reflect"
	"strings"
	"testing"
)

func TestInferSchemas(t *testing.T) {
	header := func(tokens int) Rule { return Rule{Rows: fixedSize(1), Cols: fixedSize(tokens), Header: true} }
	n, m := Size{Of: Axis{0, 0}, Mul: 1}, Size{Of: Axis{0, 1}, Mul: 1}
	array := Rule{Rows: fixedSize(1), Cols: n}
	for text, want := range map[string]Schema{
		"4 5/5 1 9 7/1 2/2 3/2 4/1 4/1 3/":         {Rules: []Rule{header(2), array, {Rows: m, Cols: fixedSize(2)}}},
		"4/1 2/1 3/3 4/":                           {Rules: []Rule{header(1), {Rows: Size{Of: n.Of, Mul: 1, Add: -1}, Cols: fixedSize(2)}}},
		"2 5/..#../#...#/":                         {Rules: []Rule{header(2), {Rows: n, Cols: m, Chars: true}}},
		"2/4/9 8 7 9/3/7 7 8/":                     {Rules: []Rule{header(1), array}, MultiCase: true, HasCaseCount: true},
		"4/9 8 7 9/3/7 7 8/2/9 6/5/8 8 6 7 9/END/": {Rules: []Rule{header(1), array}, MultiCase: true, HasEndMarker: true},
	} {
		text = strings.ReplaceAll(text, "/", "\n")
		got := Schemas(Tokenize(text), 1)[0]
		if want.Cost = got.Cost; !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v, want %+v", text, *got, want)
		}
		if again := got.Parse(Tokenize(text)).Text(); again != text {
			t.Errorf("%q parsed and printed is %q", text, again)
		}
	}
}
