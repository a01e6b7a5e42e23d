package problems

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/program/kit"
)

var update = flag.Bool("update", false, "rewrite each problem's testdata/hashes.txt")

type generator struct {
	Name, Group, Program string
	Args                 []string
	Count                int
}

func (g generator) String() string { return path.Join(g.Group, g.Name) }

func (g generator) argsFor(seed int) []string {
	args := slices.Clone(g.Args)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "{seed}", strconv.Itoa(seed))
	}
	return args
}

func eachProblem(t *testing.T, test func(*testing.T, kit.Builtin)) {
	for _, p := range All() {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			test(t, p)
		})
	}
}

func generators(t *testing.T, p kit.Builtin) []generator {
	t.Helper()
	var config struct{ Generator []generator }
	if _, err := toml.DecodeFS(p.Files, "problem.toml", &config); err != nil {
		t.Fatal(err)
	}
	if len(config.Generator) == 0 {
		t.Fatal("problem.toml has no generator")
	}
	for _, g := range config.Generator {
		if want := "builtin:" + p.ID + "/generate"; g.Program != want {
			t.Fatalf("%s: program is %q, want %q", g, g.Program, want)
		}
	}
	return config.Generator
}

func generate(t *testing.T, p kit.Builtin, r *kit.Rand, args []string) []byte {
	t.Helper()
	var input bytes.Buffer
	w := bufio.NewWriter(&input)
	if err := p.Generate(r, args, w); err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return input.Bytes()
}

func answer(t *testing.T, solver func(io.Reader, io.Writer) error, input []byte) string {
	t.Helper()
	var out strings.Builder
	if err := solver(bytes.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// storedInputs maps the stored tests' paths, without .in, to their inputs.
func storedInputs(t *testing.T, p kit.Builtin) map[string][]byte {
	t.Helper()
	inputs := map[string][]byte{}
	err := fs.WalkDir(p.Files, "tests", func(file string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(file, ".in"); ok && err == nil {
			inputs[name], err = fs.ReadFile(p.Files, file)
		}
		return err
	})
	if err != nil || len(inputs) == 0 {
		t.Fatalf("found %d stored tests: %v", len(inputs), err)
	}
	return inputs
}

func TestStoredAnswers(t *testing.T) {
	eachProblem(t, func(t *testing.T, p kit.Builtin) {
		for name, input := range storedInputs(t, p) {
			want, err := fs.ReadFile(p.Files, name+".ans")
			if err != nil {
				t.Fatal(err)
			}
			if ref, brute := answer(t, p.Solve, input), answer(t, p.Brute, input); ref != string(want) || brute != string(want) {
				t.Errorf("%s: stored %q, reference %q, brute force %q", name, want, ref, brute)
			}
		}
	})
}

// TestSuite checks that the tests are valid and distinct, reach every bound,
// and match their pinned hashes.
func TestSuite(t *testing.T) {
	if testing.Short() {
		t.Skip("generates every test")
	}
	eachProblem(t, func(t *testing.T, p kit.Builtin) {
		seen := map[[sha256.Size]byte]string{}
		reached := map[string]kit.Bound{}
		check := func(name string, input []byte) []byte {
			bounds, err := kit.Validate(input, p.Validate)
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
			for _, b := range bounds {
				old := reached[b.Name]
				reached[b.Name] = kit.Bound{AtMin: old.AtMin || b.AtMin, AtMax: old.AtMax || b.AtMax}
			}
			sum := sha256.Sum256(input)
			if same, ok := seen[sum]; ok {
				t.Errorf("%s is the same as %s", name, same)
			}
			seen[sum] = name
			return sum[:]
		}
		for name, input := range storedInputs(t, p) {
			check(name, input)
		}
		var hashes strings.Builder
		answers := sha256.New()
		for _, g := range generators(t, p) {
			if g.Count == 0 {
				continue
			}
			h := sha256.New()
			for seed := 1; seed <= g.Count; seed++ {
				args := g.argsFor(seed)
				input := generate(t, p, kit.NewRand(args...), args)
				h.Write(check(fmt.Sprintf("%s-%d", g, seed), input))
				fmt.Fprintln(answers, answer(t, p.Solve, input))
			}
			fmt.Fprintf(&hashes, "%x %s\n", h.Sum(nil)[:12], g)
		}
		for name, b := range reached {
			if !b.AtMin || !b.AtMax {
				t.Errorf("%s: least value reached: %t, greatest: %t", name, b.AtMin, b.AtMax)
			}
		}
		fmt.Fprintf(&hashes, "%x (answers)\n", answers.Sum(nil)[:12])
		comparePinned(t, p, hashes.String())
	})
}

func comparePinned(t *testing.T, p kit.Builtin, got string) {
	t.Helper()
	file := filepath.Join(p.ID, "testdata", "hashes.txt")
	if *update && p.Digests == nil { // they promise that the tests have not changed
		testenv.Write(t, file, got)
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatalf("%v; make it with go test ./problems -update", err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("generated tests changed; if that is meant, delete the Digests in %s.go and run go test ./problems -update (-pinned +now):\n%s", p.ID, diff)
	}
}

// TestReplay does to each generator's choices what the shrinker does.
func TestReplay(t *testing.T) {
	eachProblem(t, func(t *testing.T, p kit.Builtin) {
		for _, g := range generators(t, p) {
			if testing.Short() && (g.Count > 0 || g.Name == "lasting-any") { // keep the small stress generators
				continue
			}
			// Small shapes get many rounds, and the largest only one.
			for seed, spent := 1, 0; seed <= 30 && spent < 100_000; seed++ {
				args := g.argsFor(1000 + seed)
				r := kit.NewRand(args...).Record()
				input := generate(t, p, r, args)
				spent += len(input)
				if !bytes.Equal(generate(t, p, kit.Replay(r.Choices()), args), input) {
					t.Fatalf("%q: the same choices gave another input", args)
				}
				inputs := map[string][]byte{"original": input}
				for how, choices := range edits(kit.NewRand(append(args, "edits")...), r.Choices()) {
					inputs[how] = generate(t, p, kit.Replay(choices), args)
				}
				for how, input := range inputs {
					if _, err := kit.Validate(input, p.Validate); err != nil {
						t.Fatalf("%q with %s choices: %v", args, how, err)
					}
				}
			}
		}
	})
}

func edits(r *kit.Rand, choices []uint64) map[string][]uint64 {
	from := r.Int(0, len(choices))
	to := r.Int(from, min(from+8, len(choices)))
	random := make([]uint64, len(choices))
	for i := range random {
		random[i] = uint64(r.Int(0, 1<<kit.Pick(r, 1, 3, 8, 62)))
	}
	return map[string][]uint64{
		"zero":      nil,
		"greatest":  slices.Repeat([]uint64{1<<64 - 1}, 2*len(choices)),
		"truncated": choices[:from],
		"deleted":   slices.Concat(choices[:from], choices[to:]),
		"random":    random,
	}
}

// TestEmbedded guards the go:embed lists: a source left out would not be part
// of the problem's digest, and stale tests would be served from the cache.
func TestEmbedded(t *testing.T) {
	eachProblem(t, func(t *testing.T, p kit.Builtin) {
		err := fs.WalkDir(os.DirFS(p.ID), ".", func(file string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case d.IsDir() && (file == "testdata" || d.Name() == "__pycache__"):
				return fs.SkipDir
			case strings.HasSuffix(file, "_test.go") || strings.HasPrefix(d.Name(), "."):
				return nil
			}
			_, err = fs.Stat(p.Files, file)
			return err
		})
		if err != nil {
			t.Errorf("not embedded: %v", err)
		}
	})
}
