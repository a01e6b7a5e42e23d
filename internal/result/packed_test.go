package result

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// randomResult has every kind of case, and figures that only an edited file could hold.
func randomResult(random *rand.Rand, tests int) *Result {
	r := &Result{Verdict: WA, Cases: make([]Case, tests)}
	for i := range r.Cases {
		c := &r.Cases[i]
		*c = Case{
			Name: fmt.Sprint("묶음/", i), Group: strings.Repeat("g", i%3), Hidden: random.IntN(4) == 0,
			Verdict: packedVerdicts[random.IntN(len(packedVerdicts))],
			CPU:     Millis(random.IntN(1e7)) / 1000, Wall: Millis(random.IntN(1e4)) / 1000, MemoryKiB: random.Int64N(1 << 22),
		}
		switch random.IntN(12) {
		case 0:
			c.Failure = &Failure{Input: Excerpt{Text: "secret\n"}, Got: Excerpt{Text: "3", Mark: &Mark{}}}
		case 1:
			c.Printed = NewPrinted(Excerpt{Text: "secret", Size: 6}, Excerpt{})
		case 2:
			c.CPU, c.Wall = Millis(random.Float64()), 1e300
		case 3:
			c.CPU, c.MemoryKiB = -0.5, -1
		case 4:
			c.Credit = random.Float64()
		case 5:
			c.Unchecked, c.LowLimit = true, "low"
		case 6, 7, 8:
			c.Message = strings.Repeat("secret \xff\x00", random.IntN(30))
		}
	}
	return r
}

func TestPackLosesOnlyHiddenDetails(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for tests := range 300 {
		r := randomResult(random, tests)
		want, got := NewSubmission(r, "a.c", "a"), Submission{Result: *r, Path: "a.c", Author: "a"}
		got.Pack()
		got.Pack()
		got.Redact()
		if !reflect.DeepEqual(got.Unpacked(), &want) {
			t.Fatalf("%d tests unpack as\n%+v, not\n%+v", tests, got.Cases(), want.Cases())
		}
		summary := func(s *Submission) []any {
			cpu, memory := s.Peak()
			return []any{cpu, memory, s.FirstFailure(), s.FirstJE(), s.JudgeFailed(), s.Marginal()}
		}
		if !reflect.DeepEqual(summary(&got), summary(&want)) {
			t.Fatalf("%d tests are summed up as %v, not %v", tests, summary(&got), summary(&want))
		}
	}
}

func TestPackedCasesAreSmall(t *testing.T) {
	const people, tests, allowed = 200, 250, 32 // bytes a case
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	random, class, before := rand.New(rand.NewPCG(1, 2)), make([]Submission, people), heap()
	for i := range class {
		r := &Result{Verdict: WA}
		for j := range tests {
			r.Cases = append(r.Cases, Case{
				Name: fmt.Sprint("random/", j), Verdict: WA, CPU: Millis(random.IntN(1e5)) / 1000, MemoryKiB: 1024,
				Message: fmt.Sprintf("line 1, token 1: expected %d, got %d", j, random.IntN(1e6)),
			})
		}
		class[i] = NewSubmission(r, "a.c", "a")
		class[i].Pack()
	}
	if each := (heap() - before) / (people * tests); each > allowed {
		t.Errorf("a packed case takes %d bytes", each)
	}
	runtime.KeepAlive(class)
}
