package guess

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/judge/judge/internal/spec"
)

// Each spec stands in for a validator, once with its messages and once without.
func TestWidenFindsTheValidatorsRanges(t *testing.T) {
	for _, c := range []struct {
		spec     string
		examples []string
		want     []string
	}{
		{"n=1..500\na[n]=-30..1e9\n", []string{"3\n5 1 5\n", "4\n7 7 2 40\n", "1\n9\n"}, []string{"n=1..500", "a[n]=-30..1000000000"}},
		{"n=1..777 q=1..50\na[n]=1..99\nrepeat q {\ni=1..n\n}\n", []string{"3 2\n50 1 50\n1\n1\n", "5 4\n7 7 2 40 1\n5\n2\n2\n1\n"}, []string{"n=1..777 m=1..50", "=1..99", "=1..n\n"}},
		{"s=/[a-z]{2,300}/\n", []string{"abca\n", "cab\n"}, []string{"/[a-z]{2,300}/"}},
	} {
		validator, err := spec.Parse("validator", []byte(c.spec))
		if err != nil {
			t.Fatal(err)
		}
		var examples [][]byte
		for _, text := range c.examples {
			examples = append(examples, []byte(text))
		}
		for _, silent := range []bool{false, true} {
			got, err := Widen(t.Context(), examples, func(input []byte) string {
				switch err := validator.Validate(t.Context(), bytes.NewReader(input)); {
				case err == nil:
					return ""
				case !silent:
					return err.Error()
				}
				return "no"
			})
			if err != nil {
				t.Fatal(err)
			}
			for _, want := range c.want {
				if !strings.Contains(got.Source(), want) {
					t.Errorf("silent %t: no %q in\n%s", silent, want, got.Source())
				}
			}
		}
	}
}

func TestWidenKeepsWhatIsNotChecked(t *testing.T) {
	examples := [][]byte{[]byte("3\n5 1 5\n"), []byte("4\n7 7 2 40\n")}
	guessed, _ := Spec(t.Context(), examples)
	got, err := Widen(t.Context(), examples, func([]byte) string { return "" })
	if err != nil || !strings.HasSuffix(guessed, got.Source()) {
		t.Errorf("got %v, %v; want %s", got, err, guessed)
	}
}

func TestWidenReadsTestlibsMessage(t *testing.T) {
	got, err := Widen(t.Context(), [][]byte{[]byte("7\n")}, func(input []byte) string {
		return fmt.Sprintf("FAIL Integer parameter [name=n] equals to %s, violates the range [-10^7, 2*10^9] (stdin, line 1)", bytes.TrimSpace(input))
	})
	if err != nil || got.Source() != "n=-10000000..2000000000\n" {
		t.Errorf("got %v, %v", got, err)
	}
}
