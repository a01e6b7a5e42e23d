package standalone

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

// A ; is a line end. The ranges are small, so that an edit often decides a rule.
var specs = []string{
	`n=2..5 m=n-1..6;a[n]=-9..9;repeat m { u=1..n v=1..n };graph n u v simple connected;q=1..3;repeat q { either { "1" x=1..n } or { "2" l=1..n r=l..n } }`,
	`t=1..3;repeat t {;h=1..3 w=1..3;repeat h { row=/[.#]{w}/ };};require sum(h*w) <= 9`,
	`n=1..5;repeat n-1 { u=0..n-1 v=0..n-1 };tree n u v`,
	`n=3..5 m=0..3;repeat m { u=1..n v=1..n };graph n u v directed acyclic simple`,
	`n=4..5 m=0..3;repeat m { u=1..n v=1..n };graph n u v acyclic`,
	`a=-2^63..2^63-1 b=0..2^64-1;require a*b*(b%3) != 1`,
	`a=-9..9 b=-4..4 k=-1..200;require a/b + a%b >= -1 && !(abs(a) == 3) || min(a,b)^k > max(a,-b,2)`,
	`x=-1.00..9.00 y=x/3..9 z=0.0..y*0.75+3;require x*y - z < 20.5 && x^2 != 1`,
	`n=0..3 a[n]=1..5;b[n]=1..5;"";"the \"end\"";require a <= b+2 && max(a) < 5`,
	`a[2]=1..3;b[2]=1..3;require a*9 > sum(a*b);distinct a b`,
	`repeat until "0 0" { a=0..3 b=0..3 };k=len(a)..sum(a+b)`,
	`repeat until eof { s=/[a-cé]{1,2}/ };sorted s strictly;require sum(len(s)) <= 6 && s != "b"`,
	`repeat 2 {;n=1..3;repeat n { p=1..n };permutation p;require p*n != 4;};require sum(p*n) < 25`,
	`repeat 2 {;a[2]=0.0..3.0;sorted a;};distinct a`,
	`repeat 2 {;either { "1" x=1..5 } or { "1" x=1..9 y=1..x };require x != 3 && y != 2;};require sum(x) < 12 && x+y != 5`,
	`either { "a" } or { "a";n=1..5 };k=1..3 j=1..3`,
	`s=/[a-c ]{1,5}/ t=/[1 ]{1,3}/ "!";u=/.{0,3}/;v[2]=/\d \d/`,
	`n=0..3 s=/(0|1[+-]?|){n,2}(ab)*[^a]/`,
	`n=0..1;repeat 3 { repeat n { x=1..2 } };require min(x) == 1`,
	`either {;"a" p[3]=1..3;permutation p;} or {;"b" p[2]=0..1;permutation p;};repeat 2 { p=1..3 };distinct p`,
}

// corrupt makes one small edit.
func corrupt(r *rand.Rand, input []byte) []byte {
	at := r.IntN(len(input) + 1)
	if r.IntN(2) == 0 && at < len(input) && input[at] > ' ' {
		return slices.Concat(input[:at], []byte{byte('0' + r.IntN(6))}, input[at+1:])
	}
	pieces := []string{"", "", " ", "\n", "\r", "\t", "-", "+", "0", "1", "9", ".", ".5", "a", "é", "\xff", "0 0\n", "1 1\n"}
	return slices.Concat(input[:at], []byte(pieces[r.IntN(len(pieces))]), input[min(len(input), at+r.IntN(2)):])
}

func TestAcceptsExactlyWhatTheSpecDoes(t *testing.T) {
	testenv.Need(t, "python3")
	type trial struct {
		Spec  string
		Input []byte
		err   error
	}
	var trials []trial
	parsed, r := map[string]*spec.Spec{}, rand.New(rand.NewPCG(1, 2))
	for _, text := range specs {
		s, err := spec.Parse("s", []byte(strings.ReplaceAll(text, ";", "\n")))
		if err != nil {
			t.Fatal(text, err)
		}
		parsed[text] = s
		for seed := range 30 {
			var valid bytes.Buffer
			if _, err := generate.Input(t.Context(), s, kit.NewRand(fmt.Sprint(seed)), generate.Small, &valid); err != nil {
				t.Fatal(text, err)
			}
			for input, i := valid.Bytes(), 0; i < 60; i++ {
				err := s.Validate(t.Context(), bytes.NewReader(input))
				if _, invalid := errors.AsType[*spec.Invalid](err); err != nil && !invalid {
					t.Fatal(text, err)
				}
				trials = append(trials, trial{text, append([]byte{}, input...), err})
				if err != nil {
					input = valid.Bytes()
				}
				input = corrupt(r, input)
			}
		}
	}
	program := filepath.Join(t.TempDir(), "validator.py")
	testenv.Write(t, program, string(Validator(parsed)))
	python := exec.Command("python3", "-B", "-c", `import base64, json, sys, validator as v
json.dump([v.validate(v.SPECS[t["Spec"]], base64.b64decode(t["Input"])) for t in json.load(sys.stdin)], sys.stdout)`)
	request, _ := json.Marshal(trials)
	python.Dir, python.Stdin, python.Stderr = filepath.Dir(program), bytes.NewReader(request), t.Output()
	out, err := python.Output()
	var reasons []string
	if err := errors.Join(err, json.Unmarshal(out, &reasons)); err != nil {
		t.Fatal(err)
	}
	differ := map[string]string{}
	for i, trial := range trials {
		if (trial.err == nil) != (reasons[i] == "") {
			differ[trial.Spec] = fmt.Sprintf("input %q\nthe spec: %v\nthe program: %s", trial.Input, trial.err, reasons[i])
		}
	}
	for text, how := range differ {
		t.Errorf("%s\n%s", text, how)
	}
}
