package grade

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem"
)

func TestSelectTests(t *testing.T) {
	tests := []problem.Test{
		{Name: "sample/1", Group: "sample"}, {Name: "sample/2", Group: "sample"}, {Name: "1"}, {Name: "a[1"},
		{Name: "large/max-1", Group: "large"}, {Name: "large/deep/2", Group: "large"}, {Name: "\u1100\u1161"},
	}
	for pattern, want := range map[string][]int{
		"": {0, 1, 2, 3, 4, 5, 6}, "*": {0, 1, 2, 3, 4, 5, 6}, "sample/2": {1}, "sample": {0, 1}, "sample/": {0, 1},
		"large/*": {4, 5}, "1": {2}, "2": {1, 5}, "*max*": {4}, "a[1": {3}, "가": {6},
	} {
		if got, err := selectTests(&problem.Problem{Tests: tests}, pattern); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q selects %v, %v; want %v", pattern, got, err, want)
		}
	}
	for pattern, want := range map[string]string{
		"smaple/2": `did you mean "sample/2"?`, "lrage/*": `did you mean "large"?`, "[": "not a valid glob",
		"zzzzzz": `the first test is "sample/1"`, "/": "no test matches",
	} {
		_, err := selectTests(&problem.Problem{Tests: tests}, pattern)
		if _, ok := errors.AsType[*NoMatchError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}
