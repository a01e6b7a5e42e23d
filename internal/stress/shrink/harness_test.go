package shrink

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/judge/judge/internal/spec"
)

// A format is a small problem to shrink inputs of. solve validates its input, and
// acts as the reference for bug 0 and as a wrong solution for the others.
type format struct {
	name     string
	generate func(g *writer)
	solve    func(in *reader, bug int) any
	smallest []string // the smallest known failing input of each bug, with / for a line break
}

type invalidInput struct{}

func require(ok bool) {
	if !ok {
		panic(invalidInput{})
	}
}

type reader struct{ rest string }

func (r *reader) words() []string {
	line, rest, ok := strings.Cut(r.rest, "\n")
	require(ok)
	r.rest = rest
	if line == "" {
		return nil
	}
	return strings.Split(line, " ")
}

func number(token string, lo, hi int) int {
	v, err := strconv.Atoi(token)
	require(err == nil && strconv.Itoa(v) == token && v >= lo && v <= hi)
	return v
}

func (r *reader) ints(n, lo, hi int) []int {
	words := r.words()
	require(len(words) == n)
	out := make([]int, n)
	for i, w := range words {
		out[i] = number(w, lo, hi)
	}
	return out
}

func (r *reader) count() int { return r.ints(1, 1, 1e6)[0] }

// word reads a line of n characters, or of any number if n is 0.
func (r *reader) word(n int, alphabet string) string {
	words := r.words()
	require(len(words) == 1 && (n == 0 || len(words[0]) == n) && strings.Trim(words[0], alphabet) == "")
	return words[0]
}

type writer struct {
	*rand.Rand
	strings.Builder
}

func (g *writer) in(lo, hi int) int { return lo + g.IntN(hi-lo+1) }
func (g *writer) line(v ...any)     { fmt.Fprintln(g, v...) }
func (g *writer) list(v []int)      { g.line(strings.Trim(fmt.Sprint(v), "[]")) }

func (g *writer) ints(n, lo, hi int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = g.in(lo, hi)
	}
	return out
}

func (g *writer) word(n int, alphabet string) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(out)
}

func (ft format) outcome(text string, bug int) (o Outcome) {
	defer func() {
		if r := recover(); r != nil && r != (invalidInput{}) {
			panic(r)
		}
	}()
	in := &reader{text}
	want := ft.solve(in, 0)
	require(in.rest == "")
	if want != ft.solve(&reader{text}, bug) {
		return Fails
	}
	return Passes
}

func (ft format) failingInput(tb testing.TB, bug int, seed uint64) string {
	for i := range uint64(300) {
		g := &writer{Rand: rand.New(rand.NewPCG(seed, i))}
		ft.generate(g)
		if ft.outcome(g.String(), bug) == Fails {
			return g.String()
		}
	}
	tb.Fatalf("%s: no generated input shows bug %d", ft.name, bug)
	return ""
}

// checkedShrink runs Text and checks what it promises for any input.
func checkedShrink(tb testing.TB, input string, jobs int, outcome func(string) Outcome) (result string, tries int) {
	return checkedShrinkWithin(tb, input, nil, jobs, outcome)
}

func checkedShrinkWithin(tb testing.TB, input string, rules *spec.Spec, jobs int, outcome func(string) Outcome) (result string, tries int) {
	var mu sync.Mutex
	tried := map[string]bool{}
	result = string(Text(context.Background(), []byte(input), rules, jobs, func(_ context.Context, text []byte) Outcome {
		mu.Lock()
		if tried[string(text)] {
			tb.Errorf("tried twice: %q", text)
		}
		tried[string(text)] = true
		mu.Unlock()
		return outcome(string(text))
	}))
	if smaller(input, result) || outcome(result) != Fails {
		tb.Errorf("%.200q is larger than the input or does not fail", result)
	}
	return result, len(tried)
}

func allFormats() []format {
	if testing.Short() {
		return slices.Concat(listFormats()[:2], graphFormats()[:1], textFormats()[:1], irregularFormats()[:1])
	}
	return slices.Concat(listFormats(), graphFormats(), textFormats(), irregularFormats(), builtinFormats())
}
