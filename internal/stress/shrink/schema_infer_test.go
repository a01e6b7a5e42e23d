package shrink

import (
	"reflect"
	"strings"
	"testing"
)

func TestInferSchemas(t *testing.T) {
	header := func(tokens int) rule { return rule{rows: fixedSize(1), cols: fixedSize(tokens), header: true} }
	n, m := size{of: axis{0, 0}, mul: 1}, size{of: axis{0, 1}, mul: 1}
	array := rule{rows: fixedSize(1), cols: n}
	for text, want := range map[string]schema{
		"4 5/5 1 9 7/1 2/2 3/2 4/1 4/1 3/":         {rules: []rule{header(2), array, {rows: m, cols: fixedSize(2)}}},
		"4/1 2/1 3/3 4/":                           {rules: []rule{header(1), {rows: size{of: n.of, mul: 1, add: -1}, cols: fixedSize(2)}}},
		"2 5/..#../#...#/":                         {rules: []rule{header(2), {rows: n, cols: m, chars: true}}},
		"2/4/9 8 7 9/3/7 7 8/":                     {rules: []rule{header(1), array}, multiCase: true, hasCaseCount: true},
		"4/9 8 7 9/3/7 7 8/2/9 6/5/8 8 6 7 9/END/": {rules: []rule{header(1), array}, multiCase: true, hasEndMarker: true},
	} {
		text = strings.ReplaceAll(text, "/", "\n")
		got := inferSchemas(tokenize(text), 1)[0]
		if want.cost = got.cost; !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v, want %+v", text, *got, want)
		}
		if again := got.parse(tokenize(text)).text(); again != text {
			t.Errorf("%q parsed and printed is %q", text, again)
		}
	}
}
