package polygon

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

const (
	maxTests = 100_000

	// maxStressGenerators bounds the generator commands offered to `judge stress`.
	maxStressGenerators = 8
)

type testset struct {
	Name          string  `xml:"name,attr"`
	Millis        int64   `xml:"time-limit"`
	Memory        int64   `xml:"memory-limit"`
	Count         int     `xml:"test-count"`
	InputPattern  string  `xml:"input-path-pattern"`
	AnswerPattern string  `xml:"answer-path-pattern"`
	Tests         []test  `xml:"tests>test"`
	Groups        []group `xml:"groups>group"`
}

type test struct {
	Command  string  `xml:"cmd,attr"`
	FromFile string  `xml:"from-file,attr"`
	Sample   bool    `xml:"sample,attr"`
	Group    string  `xml:"group,attr"`
	Points   float64 `xml:"points,attr"`
}

func (r *reader) tests() error {
	set := r.set
	switch {
	case max(set.Count, len(set.Tests)) > maxTests:
		return fmt.Errorf("there are more than %d tests", maxTests)
	case len(set.Tests) == 0 && set.Count > 0:
		set.Tests = make([]test, set.Count)
	case set.Count != 0 && set.Count != len(set.Tests):
		return fmt.Errorf("<test-count> is %d, but <tests> lists %d", set.Count, len(set.Tests))
	}
	numbered := regexp.MustCompile(`^[^%]{0,200}%(0\d)?d[^%]{0,200}$`)
	inputs := cmp.Or(strings.TrimSpace(set.InputPattern), "tests/%02d")
	answers := cmp.Or(strings.TrimSpace(set.AnswerPattern), inputs+".a")
	for _, pattern := range []string{inputs, answers} {
		if !numbered.MatchString(pattern) {
			return fmt.Errorf("the path pattern %.100q must hold one number, like tests/%%02d", pattern)
		}
	}
	r.Problem.Tests = make([]problem.Test, len(set.Tests))
	for i, t := range set.Tests {
		if err := r.test(&r.Problem.Tests[i], t, i+1, fmt.Sprintf(inputs, i+1), fmt.Sprintf(answers, i+1)); err != nil {
			return fmt.Errorf("test %d: %w", i+1, err)
		}
	}
	r.addStressGenerators()
	return nil
}

func (r *reader) test(into *problem.Test, t test, number int, input, answer string) (err error) {
	into.Name = strconv.Itoa(number)
	if into.Input, err = r.lookup(input); err != nil {
		return err
	}
	if into.Input == nil {
		if into.Generator, err = r.generator(t); err != nil {
			return fmt.Errorf("%s is missing, and %w; download the full package", r.Show(input), err)
		}
	}
	if into.Answer, err = r.lookup(answer); err == nil && into.Answer == nil && r.Problem.NeedsStoredAnswers() {
		return fmt.Errorf("%s is missing, and there is no main solution to write it; download the full package", r.Show(answer))
	}
	return err
}

// generator returns the command that prints a test's input.
func (r *reader) generator(t test) (*problem.Generator, error) {
	words := splitCommand(t.Command)
	switch {
	case len(words) == 0:
		return nil, errors.New("no command makes it")
	case t.FromFile != "" || slices.Contains(words, ">"):
		return nil, errors.New("a generator that writes its tests to files is not supported")
	case strings.Contains(t.Command, problem.SeedMark):
		return nil, errors.New("an argument with " + problem.SeedMark + " is not supported")
	}
	spec, err := r.executable(words[0])
	if spec == nil {
		return nil, cmp.Or(err, fmt.Errorf("so is its generator %.100q", words[0]))
	}
	return &problem.Generator{Name: words[0], Program: *spec, Args: words[1:], Count: 1}, nil
}

func (r *reader) executable(name string) (*program.Spec, error) {
	for _, s := range r.Executables {
		base := path.Base(strings.ReplaceAll(s.Path, `\`, "/"))
		if base == name || strings.TrimSuffix(base, path.Ext(base)) == strings.TrimSuffix(name, ".exe") {
			return r.program(s)
		}
	}
	return nil, nil
}

// splitCommand splits at blanks outside double quotes. No shell sees the words.
func splitCommand(command string) []string {
	quoted := false
	words := strings.FieldsFunc(command, func(c rune) bool {
		quoted = quoted != (c == '"')
		return !quoted && (c == ' ' || c == '\t')
	})
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	return words
}

// addStressGenerators turns an even sample of the tests' commands into generators of
// new inputs. testlib seeds a generator from all its arguments, so an extra argument
// gives another input of the same shape.
func (r *reader) addStressGenerators() {
	if !r.hasTestlib || r.Problem.Reference == nil {
		return
	}
	var all []problem.Generator
	seeded := map[string]bool{}
	for i, t := range r.set.Tests {
		if t.Command == "" {
			continue
		}
		g, err := r.generator(t)
		if err != nil {
			continue // the test is stored, or loading has failed already
		}
		if _, known := seeded[g.Program.Path]; !known {
			seeded[g.Program.Path] = r.takesSeed(g.Program.Path)
		}
		if seeded[g.Program.Path] {
			g.Name, g.Count, g.Args, g.Group = fmt.Sprintf("%s-%d", g.Name, i+1), 0, append(g.Args, problem.SeedMark), t.Group
			all = append(all, *g)
		}
	}
	n := min(len(all), maxStressGenerators)
	for i := range n {
		r.Problem.Generators = append(r.Problem.Generators, all[i*len(all)/n])
	}
}

// takesSeed reports whether an extra argument is likely to change only a generator's seed:
// it uses testlib's rnd, and neither counts its arguments nor has optional ones.
func (r *reader) takesSeed(name string) bool {
	data, err := r.ReadText(name)
	text := string(data)
	optional := regexp.MustCompile(`has_opt|ensureNoUnusedOpts|\bopt\s*(<[^(]*>)?\s*\([^(),]*,`)
	return err == nil && strings.Contains(text, "registerGen") && strings.Contains(text, "rnd.") &&
		strings.Count(text, "argc") <= 2 && !optional.MatchString(text)
}
