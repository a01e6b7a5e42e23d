package knights

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/program/kit"
)

type generator struct {
	Name, Group string
	Args        []string
	Count       int
}

func generators(t testing.TB) []generator {
	t.Helper()
	var config struct{ Generator []generator }
	if _, err := toml.DecodeFS(files, "problem.toml", &config); err != nil || len(config.Generator) == 0 {
		t.Fatalf("problem.toml has %d generators, error %v", len(config.Generator), err)
	}
	return config.Generator
}

func (g generator) args(seed int) []string {
	args := slices.Clone(g.Args)
	args[len(args)-1] = strconv.Itoa(seed)
	return args
}

// generated returns the input for a source of choices, which must be valid.
func generated(t testing.TB, r *kit.Rand, args []string) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := generate(r, args, bufio.NewWriter(&b)); err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	if _, err := kit.Validate(b.Bytes(), validate); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &b)
	}
	return b.Bytes()
}

func answer(t testing.TB, solver func(io.Reader, io.Writer) error, input []byte) string {
	t.Helper()
	var out strings.Builder
	if err := solver(bytes.NewReader(input), &out); err != nil {
		t.Fatalf("%v\n%s", err, input)
	}
	return out.String()
}

func TestReferenceAgreesWithBruteForce(t *testing.T) {
	for _, g := range generators(t) {
		seeds, hurt := g.Count, 0
		if seeds == 0 {
			seeds = 1000
		}
		if testing.Short() && (g.Count == 0 || g.Group != "small") {
			continue
		}
		for seed := 1; seed <= seeds; seed++ {
			args := g.args(seed)
			input := generated(t, kit.NewRand(args...), args)
			got, want := answer(t, solve, input), answer(t, brute, input)
			if got != want {
				t.Fatalf("%v: reference %q, brute force %q\n%s", args, got, want, input)
			}
			if got != "0\n" {
				hurt++
			}
		}
		// An answer of 0 hides most bugs. A lone knight can have no other.
		if g.Name != "solo" && (hurt < seeds/10 || hurt < g.Count*2/3) {
			t.Errorf("%s: only %d of %d answers are above 0", g.Name, hurt, seeds)
		}
	}
}

func TestAnyChoicesGiveAValidInputAtExtremeSizes(t *testing.T) {
	// The generators of problem.toml are tried in package problems.
	var all []generator
	for _, shape := range []string{"random", "crowd", "tiling"} {
		for _, sizes := range []string{"3 1 1", "3 30 100", "40 1 1", "40 30 1"} {
			all = append(all, generator{Args: strings.Fields(shape + " " + sizes + " {seed}")})
		}
	}
	r := kit.NewRand("choices")
	for _, g := range all {
		for seed := 1; seed <= 12 && (seed == 1 || !testing.Short()); seed++ {
			args := g.args(seed)
			source := kit.NewRand(args...).Record()
			input := generated(t, source, args)
			made := source.Choices()
			if again := generated(t, kit.Replay(made), args); !bytes.Equal(again, input) {
				t.Fatalf("%v: replaying the choices gave another input", args)
			}
			cut := r.Int(0, len(made))
			noise := make([]uint64, len(made))
			for i := range noise {
				noise[i] = uint64(r.Int(0, 1<<r.Int(0, 10)))
			}
			highest := slices.Repeat([]uint64{1 << 63}, 2*len(made))
			for _, choices := range [][]uint64{nil, made[:cut], made[cut:], noise, highest} {
				generated(t, kit.Replay(choices), args)
			}
		}
	}
}

// Rotating, mirroring and renumbering a duel must not change its answer.
func TestAnswerSurvivesSymmetries(t *testing.T) {
	r := kit.NewRand("symmetries")
	for range 300 {
		d := tiling(r, r.Int(3, 12), r.Int(2, 12), 30)
		text := func() []byte {
			var b bytes.Buffer
			w := bufio.NewWriter(&b)
			d.write(w)
			if err := w.Flush(); err != nil {
				t.Fatal(err)
			}
			return b.Bytes()
		}
		before := text()
		want := answer(t, solve, before)
		for _, change := range []func(){d.rotate, d.mirror, func() { d.renumber(r, 2) }} {
			change()
			if got := answer(t, solve, text()); got != want {
				t.Fatalf("%q for\n%s\nbut %q for\n%s", want, before, got, text())
			}
		}
	}
}

func TestSimplestChoicesGiveTheSmallestInput(t *testing.T) {
	const want = "3 1 1\n0 0 0\n0 0 0\n0 0 0\n1 1 1 1 1\n1 0\n"
	if got := generated(t, kit.Replay(nil), strings.Fields("random 40 30 100 1")); string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

func TestGenerateRefusesBadArguments(t *testing.T) {
	for _, args := range []string{"", "circle 1", "line", "line x", "line -1", "crowd 1", "crowd 2 1 1 1", "random 3 31 1 1", "tiling 3 1 0 1"} {
		if generate(kit.NewRand(), strings.Fields(args), bufio.NewWriter(io.Discard)) == nil {
			t.Errorf("%q was accepted", args)
		}
	}
}

func TestReferenceReportsUnreadableInput(t *testing.T) {
	for _, input := range []string{"", "3 1 1 0 0", "99 1 1", "3 1 1 0 0 0 0 0 0 0 0 0 3 3 2 2 1 1 0"} {
		if solve(strings.NewReader(input), io.Discard) == nil {
			t.Errorf("%q was answered", input)
		}
	}
}

// BenchmarkSuite makes, validates and answers every generated test.
func BenchmarkSuite(b *testing.B) {
	all := generators(b)
	for b.Loop() {
		for _, g := range all {
			for seed := 1; seed <= g.Count; seed++ {
				args := g.args(seed)
				answer(b, solve, generated(b, kit.NewRand(args...), args))
			}
		}
	}
}
