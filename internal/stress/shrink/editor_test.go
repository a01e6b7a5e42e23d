package shrink

import (
	"math/rand/v2"
	"testing"
)

// From one very plain sample that a wrong solution passes, edits must find many bugs.
func TestEditsFindBugsThatASampleMisses(t *testing.T) {
	const sampleSize, edits = 30, 1000
	var bugs, found, tried, accepted int
	for _, ft := range allFormats() {
		g := &writer{Rand: rand.New(rand.NewPCG(1, 0))}
		ft.generate(g)
		// Shrinking gives a valid input of a sample's size, with the plainest values.
		sample, _ := checkedShrink(t, g.String(), 1, func(text string) Outcome {
			if len(text) < min(sampleSize, g.Len()) || ft.outcome(text, 0) == Invalid {
				return Invalid
			}
			return Fails
		})
		for i := range ft.smallest {
			if ft.outcome(sample, i+1) == Fails {
				continue
			}
			e, outcome, n := NewEditor([][]byte{[]byte(sample)}, 1), Passes, 0
			for ; n < edits && outcome != Fails; n++ {
				_, text := e.Next(func(_ int, text []byte) bool {
					if tried++; len(text) > maxParentSize { // the formats' solutions are slow
						return false
					}
					outcome = ft.outcome(string(text), i+1)
					return outcome != Invalid
				})
				if text != nil {
					accepted++
				}
			}
			if bugs++; outcome == Fails {
				found++
			}
			t.Logf("%s, bug %d: found is %v after %d edits of %q", ft.name, i+1, outcome == Fails, n, sample)
		}
	}
	if t.Logf("found %d of %d bugs; %d of %d edits were valid", found, bugs, accepted, tried); 5*found < 2*bugs || 3*accepted < tried {
		t.Fail()
	}
}

// A validator may accept anything, so the editor must cope with any text.
func FuzzEditor(f *testing.F) {
	for _, text := range []string{"", "\n", " \n", "0\n", "1\n\n", "2 0\n\n\n", "-999999999999999999 999999999999999999", "3\né ü ö\r\n", "1\n1\n0 0\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e := NewEditor([][]byte{[]byte(text)}, 1)
		for range 100 {
			if _, edit := e.Next(func(int, []byte) bool { return true }); len(edit) > maxEditSize || edit != nil && string(edit) == text {
				t.Fatalf("%q was edited to %.90q", text, edit)
			}
		}
	})
}
