package generate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

func TestExtremeShapes(t *testing.T) {
	for text, want := range map[string]string{
		"n=1..4\na[n]=1..1e9\n":                                "4\n1000000000 1000000000 1000000000 1000000000\n",
		"n=2..4 m=1..3\nrepeat m {\nu=1..n v=1..n w=1..9\n}\n": "4 3\n1 2 9\n2 3 9\n3 4 9\n",
		"s=/[a-z]{1,9}/\n":                                     "aaaaaaaaz\n",
		"n=2..4\nrepeat n-1 {\nu=1..n-1 v=u+1..n w=0..7\n}\ntree n u v\nsorted u": "4\n1 2 7\n2 3 7\n3 4 7\n",
	} {
		s, err := spec.Parse("spec", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		found := false
		for seed := range 60 {
			var input strings.Builder
			_, err := Input(t.Context(), s, kit.NewRand(fmt.Sprint(seed)), Extreme, &input)
			if err == nil {
				err = s.Validate(t.Context(), strings.NewReader(input.String()))
			}
			if found = found || input.String() == want; err != nil {
				t.Fatalf("%q, seed %d: %v", text, seed, err)
			}
		}
		if !found {
			t.Errorf("%q never gave %q", text, want)
		}
	}
}
