package generate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// parse takes the text of a spec, with ; for line ends, or the name of a file in testdata.
func parse(t testing.TB, text string, constraints ...string) *spec.Spec {
	t.Helper()
	source := []byte(strings.ReplaceAll(text, ";", "\n"))
	if strings.HasSuffix(text, ".spec") {
		var err error
		if source, err = os.ReadFile(filepath.Join("testdata", text)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := spec.Parse("input.spec", source)
	if err == nil && constraints != nil {
		s, err = s.With("group", constraints)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return s
}

func written(t testing.TB) []string {
	files, err := filepath.Glob("testdata/*.spec")
	if err != nil || len(files) == 0 {
		t.Fatal("no specs", err)
	}
	for i := range files {
		files[i] = filepath.Base(files[i])
	}
	return files
}

// valid generates an input, and fails unless the validator accepts it.
func valid(t testing.TB, s *spec.Spec, size Size, seed int) string {
	t.Helper()
	var out bytes.Buffer
	_, err := Input(t.Context(), s, kit.NewRand(strconv.Itoa(seed)), size, &out)
	if err == nil {
		err = s.Validate(t.Context(), bytes.NewReader(out.Bytes()))
	}
	if err != nil {
		t.Fatalf("size %d, seed %d: %v\n%s\n%.300s", size, seed, err, s.Source(), out.Bytes())
	}
	return out.String()
}

// Nearly every first attempt is valid, so the rules are built and not met by luck.
func TestWrittenSpecs(t *testing.T) {
	for _, file := range written(t) {
		s := parse(t, file)
		failed := 0
		for seed := range 120 {
			size := [...]Size{Small, Small, Small, Small, Small, Medium}[seed%6]
			valid(t, s, size, seed)
			g := newGenerator(t.Context(), s, kit.NewRand(strconv.Itoa(seed)))
			if err := g.attempt(g.newMood(size, 0, maxWeight)); err != nil {
				failed++
				t.Log(file, err)
			} else if err := g.readBack(); err != nil {
				t.Errorf("%s, seed %d: %v", file, seed, err)
			}
		}
		if failed > 3 {
			t.Errorf("%s: %d first attempts of 120 failed", file, failed)
		}
	}
}

// compose returns a random spec that some input meets.
func compose(r *kit.Rand, depth int, id *int) string {
	var text strings.Builder
	for range r.Int(1, 3) {
		*id++
		part := kit.Pick(r,
			"n#=LO..HI;a#[n#]=VALUES",
			"n#=LO..HI;a#[n#]=VALUES;distinct a#",
			"n#=LO..HI;a#[n#]=VALUES;sorted a#",
			"n#=LO..HI;repeat n# {;a#=VALUES b#=VALUES;};sorted a# strictly;distinct b#",
			"n#=LO..HI;repeat n# {;a#=VALUES b#=VALUES;};distinct a# b#;sorted a#",
			"n#=LO..HI m#=1..HI;repeat n# {;a#[m#]=1..n#*m#;};permutation a#",
			"n#=LO..HI;a#[n#]=1..HI;b#[n#]=1..HI;require a# <= b#",
			"n#=LO..HI;a#[n#]=0..1e9;require sum(a#) <= 1000 && max(a#) >= 3",
			"n#=LO..HI;a#[n#]=-9..9;require sum(a#) == 0;require a# != 5",
			"n#=LO..HI;repeat n# {;k#=1..5 a#[k#]=1..400;};distinct a#",
			"a#=VALUES b#=a#..a#+HI c#=VALUES;require (b#-c#)%3 != 1",
			"a#=1..1e18 b#=1..1e18;require a#*b# <= 1e18 && a#%7 == 3",
			"x#=-5.00..5.00 y#=x#..9.5;require y#-x# >= 0.25",
			"k#=0..6;a#[2^k#]=0..1",
			"n#=1..HI;repeat n#-1 {;EDGE;};tree n# u# v#",
			"n#=1..HI m#=0..HI*HI;repeat m# {;EDGE;};graph n# u# v# FLAGS",
			"n#=1..HI m#=0..HI;repeat m# {;EDGE w#=VALUES;};graph n# u# v# FLAGS",
			"n#=1..HI;s#=/PATTERN/",
			"n#=1..HI;repeat n# {;s#=/PATTERN/;};distinct s#",
			"n#=1..HI;s#[n#]=/PATTERN/;sorted s#;require sum(len(s#)) <= 300",
			"t#=LO..HI;repeat t# {;INNER;}",
			`repeat until "end" {;"go";INNER;}`,
			`either {;"x#";INNER;} or {;"y#" a#=VALUES;} or {;"z#" a#=1..3;}`,
			"t#=1..HI;repeat t# {;n#=1..HI;a#[n#]=VALUES;INNER;};require sum(n#) <= 50",
		)
		for _, hole := range [][]string{
			{"LO", "0", "1", "2"},
			{"HI", "3", "8", "40"},
			{"VALUES", "0..1", "1..6", "-3..3", "1..1e9", "-2^63..2^63-1", "0..2^64-1"},
			{"EDGE", "u#=1..n# v#=1..n#", "u#=0..n#-1 v#=0..n#-1", "u#=1..n# v#=u#+1..n#", "u#=2..n# v#=1..u#-1"},
			{"FLAGS", "", "simple", "connected", "simple connected", "acyclic", "directed simple", "directed acyclic", "directed acyclic simple connected"},
			{"PATTERN", "[a-c]{1,n#}", "[01]{n#}", "[A-Z][a-z]*", "YES|NO", "(ab|c){1,3}x?", "0|-?[1-9][0-9]{0,n#}", "[가-힣]{2}"},
		} {
			if strings.Contains(part, "a#+HI") && hole[0] == "VALUES" {
				hole = hole[:5]
			}
			part = strings.ReplaceAll(part, hole[0], kit.Pick(r, hole[1:]...))
		}
		inner := strings.ReplaceAll("i#=0..9", "#", strconv.Itoa(*id))
		part = strings.ReplaceAll(part, "#", strconv.Itoa(*id))
		if depth > 0 && strings.Contains(part, "INNER") {
			inner = compose(r, depth-1, id)
		}
		text.WriteString(strings.ReplaceAll(part, "INNER", inner) + ";")
	}
	return text.String()
}

func TestComposedSpecs(t *testing.T) {
	for seed := range 400 {
		s := parse(t, compose(kit.NewRand("spec", strconv.Itoa(seed)), 2, new(int)))
		for i, size := range []Size{Small, Small, Small, Medium} {
			valid(t, s, size, 4*seed+i)
		}
		if !strings.Contains(s.Source(), "until") && !strings.Contains(s.Source(), "]*") && strings.Count(s.Source(), "repeat t") < 2 {
			valid(t, s, kit.Pick(kit.NewRand(strconv.Itoa(seed)), Max, large), seed)
		}
	}
}

// scramble returns lines whose bounds, counts and rules are any expressions of the names so far.
func scramble(r *kit.Rand, depth int, names *[]string) string {
	var expr func(depth int) string
	name := func() string { return kit.Pick(r, (*names)[max(0, len(*names)-4):]...) }
	expr = func(depth int) string {
		switch kind := r.Int(0, 9); {
		case kind < 3:
			return kit.Pick(r, "0", "1", "2", "3", "7", "(-2)", "20")
		case kind < 6 || depth == 0:
			return name()
		case kind == 6:
			return kit.Pick(r, "sum", "min", "max", "len", "abs") + "(" + expr(depth-1) + ")"
		}
		return "(" + expr(depth-1) + kit.Pick(r, "+", "-", "*", "/", "%", "^", "<", "||") + expr(depth-1) + ")"
	}
	var text strings.Builder
	for range r.Int(1, 3) {
		switch kind := r.Int(0, 9); {
		case kind < 5 || depth == 0 || text.Len() == 0:
			x := "x" + strconv.Itoa(len(*names))
			text.WriteString(x + kit.Pick(r, "", "", "["+expr(1)+"]") + "=" + kit.Pick(r, "0", "1", expr(1)) + ".." + kit.Pick(r, "9", "2.5", "30", expr(2)))
			*names = append(*names, x)
		case kind == 5:
			text.WriteString("repeat " + kit.Pick(r, expr(1), `until "0"`) + " {;" + scramble(r, depth-1, names) + "}")
		case kind == 6:
			text.WriteString("either {;" + scramble(r, depth-1, names) + "} or {;" + scramble(r, depth-1, names) + "}")
		case kind == 7:
			text.WriteString("require " + expr(2) + kit.Pick(r, "<=", "!=", ">=") + expr(1))
		default:
			text.WriteString(kit.Pick(r, "distinct "+name(), "sorted "+name(), "permutation "+name(), "distinct "+name()+" "+name(), "graph 9 "+name()+" "+name()+" simple"))
		}
		text.WriteString(";")
	}
	return text.String()
}

// Whatever the spec, an input is valid, or else the error says where the spec is in the way.
func TestScrambledSpecs(t *testing.T) {
	met := 0
	for seed := 0; met < 1000; seed++ {
		r, names := kit.NewRand("scramble", strconv.Itoa(seed)), []string{"n"}
		text := "n=1..6;" + scramble(r, 2, &names) + scramble(r, 2, &names)
		s, err := spec.Parse("input.spec", []byte(strings.ReplaceAll(text, ";", "\n")))
		if err != nil {
			continue
		}
		g := newGenerator(t.Context(), s, r)
		if err := g.attempt(g.newMood(kit.Pick(r, Small, Medium, large, Max), 0, 5000)); err != nil {
			if !strings.HasPrefix(err.Error(), "input.spec:") {
				t.Errorf("%s: %v", text, err)
			}
		} else if met++; !g.ambiguous && g.readBack() != nil {
			t.Errorf("%s: %v\n%.200s", text, g.readBack(), g.out)
		}
	}
}

// If this fails, a seed gives other bytes than before: raise Version along with the hash.
func TestSeedsArePinned(t *testing.T) {
	h := sha256.New()
	for _, file := range written(t) {
		s := parse(t, file)
		for seed := range 12 {
			fmt.Fprint(h, valid(t, s, [...]Size{Small, Small, Medium}[seed%3], seed))
		}
	}
	for seed := range 30 {
		fmt.Fprint(h, valid(t, parse(t, "cases.spec", "sum(n) <= 3000"), Size(seed%2)*Max, seed))
	}
	if got, want := fmt.Sprintf("%s %.8x", Version, h.Sum(nil)), "1 34f6493a31f29d33"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"n=1..5;require n > 10", `input.spec:2: cannot meet "require n > 10": no value of n allows it`},
		{"t=1..9;repeat t {;n=1..5;require n < 1;}", `input.spec:4: cannot meet "require n < 1": no value in range allows it`},
		{"n=10..20;a[n]=1..5;distinct a", `input.spec:3: cannot meet "distinct a"`},
		{"n=2..9;repeat n {;u=1..n v=1..n;};tree n u v", `input.spec:5: cannot meet "tree n u v"`},
		{"n=1..4 m=7..9;repeat m {;u=1..n v=1..n;};graph n u v simple", `input.spec:5: cannot meet "graph n u v simple"`},
		{"n=1..5;m=n+10..11-n", `input.spec:2: cannot meet "m=n+10..11-n"`},
		{"n=1..5;repeat n-6 {;a=1..2;}", `input.spec:2: cannot meet "n-6 >= 0"`},
		{"t=5..9;repeat t {;n=3..9;};require sum(n) <= 14", `input.spec:5: cannot meet "require sum(n) <= 14"`},
		{"a=1..1e9 b=1..1e9;require a*a == 2*b*b", `input.spec:2: cannot meet "require a*a == 2*b*b"`},
		{`s=/[a-z]{9}/;require s == "0"`, `input.spec:2: cannot meet`},
		{"a[30]=/[a-z]/;distinct a", `input.spec:2: cannot meet "distinct a"`},
		{"repeat 1e6 {;a[1e6]=0..1;}", "input.spec:1: the input would have over"},
		{"n=1e17..1e18;s=/a{n}/", "input.spec:2: the input would have over"},
		{"repeat 1e9 {;repeat 1e9 {;a=1..2;};}", "input.spec:1: the input would have over"},
	} {
		var out bytes.Buffer
		_, err := Input(t.Context(), parse(t, c.text), kit.NewRand(), Max, &out)
		if err == nil || !strings.Contains(err.Error(), c.want) || out.Len() > 0 {
			t.Errorf("%s: got %v and %d bytes, want %s", c.text, err, out.Len(), c.want)
		}
	}
}

func TestMaxIsLargestOrSaysWhyNot(t *testing.T) {
	for _, c := range []struct{ text, shortfall string }{
		{"n=1..1e4;a[n]=1..1e9;b[n]=1..1e9;require sum(a*b) <= 1e9", ""},
		{"n=1..1e4;a[n]=1..1e9;b[n]=1..1e9;require sum(a*b) <= n+20", ""},
		{"n=1..1e4;s=/[a-z]{n}/;require s == \"a\"", "input.spec:3: cannot meet"},
	} {
		var out bytes.Buffer
		shortfall, err := Input(t.Context(), parse(t, c.text), kit.NewRand(), Max, &out)
		largest := strings.HasPrefix(out.String(), "10000\n")
		if err != nil || largest != (c.shortfall == "") || largest != (shortfall == "") || !strings.HasPrefix(shortfall, c.shortfall) {
			t.Errorf("%s: got %.20q, %q, %v", c.text, out.Bytes(), shortfall, err)
		}
	}
}

func TestHugeMaximumIsCapped(t *testing.T) {
	s := parse(t, "h=1..1e9 w=1..1e9;repeat h {;row=/[.#]{w}/;}")
	g := newGenerator(t.Context(), s, kit.NewRand())
	if testing.Short() {
		t.Skip("writes tens of megabytes")
	}
	if err := g.search(Max); err != nil || g.weight < maxWeight/2 || g.weight > maxWeight {
		t.Errorf("got a weight of %d, %v", g.weight, err)
	}
	if got := g.shortfall(); !strings.Contains(got, "44 million characters") {
		t.Errorf("got the shortfall %q", got)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Input(ctx, parse(t, "graph.spec"), kit.NewRand(), Max, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSizeText(t *testing.T) {
	for _, want := range []Size{Mixed, Small, Medium, Max} {
		text, _ := want.MarshalText()
		got := large
		if err := got.UnmarshalText(text); err != nil || got != want {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
	if err := new(Size).UnmarshalText([]byte("large")); err == nil {
		t.Error("large is no public size")
	}
}

// BenchmarkMax also reports the time to generate an input over the time to validate it.
func BenchmarkMax(b *testing.B) {
	for _, file := range written(b) {
		b.Run(file, func(b *testing.B) {
			s := parse(b, file)
			var out bytes.Buffer
			var validating time.Duration
			for seed := 0; b.Loop(); seed++ {
				out.Reset()
				if _, err := Input(b.Context(), s, kit.NewRand(strconv.Itoa(seed)), Max, &out); err != nil {
					b.Fatal(err)
				}
				b.StopTimer()
				start := time.Now()
				if err := s.Validate(b.Context(), &out); err != nil {
					b.Fatal(err)
				}
				validating += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(validating), "x-validate")
		})
	}
}
