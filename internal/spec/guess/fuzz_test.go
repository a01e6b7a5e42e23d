package guess

import (
	"bytes"
	"strings"
	"testing"

	"github.com/judge/judge/internal/spec"
)

// FuzzSpec splits its input into examples at each |.
func FuzzSpec(f *testing.F) {
	for _, seed := range []string{
		"3\n1 2 3\n|2\n5 -5\n", "4 3\n1 2\n2 3\n3 4\n", "2 2\n.#\n#.\n", "1 2\n3 4\n0 0\n", "2\n3 1 2 3\n0\n",
		"3\nadd 1\npop\nadd 2\n", "0.5 -1.25\n", "a  b\n\n\"\\/\n", "12:30\n|007\n", "2\n1\n5\n2\n6 7\n", "\xff", "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		examples := bytes.Split(data, []byte("|"))
		text, err := Spec(t.Context(), examples)
		if err != nil {
			return
		}
		s, err := spec.Parse("guess", []byte(text))
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		for _, example := range examples {
			if input := clean(example); input != "\n" {
				if err := s.Validate(t.Context(), strings.NewReader(input)); err != nil {
					t.Fatalf("%q: %v by\n%s", input, err, text)
				}
			}
		}
	})
}
