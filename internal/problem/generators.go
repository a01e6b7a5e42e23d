package problem

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// SeedMark is the placeholder for the seed in a generator's Args.
const SeedMark = "{seed}"

const maxGenerated = 100_000

// Arguments returns the generator's arguments for one seed.
func (g Generator) Arguments(seed int) []string {
	args := make([]string, len(g.Args))
	for i, arg := range g.Args {
		args[i] = strings.ReplaceAll(arg, SeedMark, strconv.Itoa(seed))
	}
	return args
}

// LastSeed returns the greatest seed that the generator takes.
func (g Generator) LastSeed() int { return cmp.Or(g.MaxSeed, math.MaxInt32) }

// Test returns the generator's test for one seed.
func (g *Generator) Test(seed int) Test {
	return Test{Name: path.Join(g.Group, g.Name+"-"+strconv.Itoa(seed)), Group: g.Group, Generator: g, Seed: seed}
}

// VisibleGenerators returns those that are in no hidden group.
func (p *Problem) VisibleGenerators() (visible []*Generator) {
	for i := range p.Generators {
		if g := &p.Generators[i]; !p.Group(g.Group).Hidden {
			visible = append(visible, g)
		}
	}
	return visible
}

func (l *loader) generators() error {
	seen, total := map[[2]string]bool{}, 0
	for i, c := range l.config.Generators {
		key := fmt.Sprintf("generator.%d.", i)
		if err := l.checkName(key+"name", "generator", c.Name); err != nil {
			return err
		}
		if c.Group != "" {
			if err := l.checkName(key+"group", "group", c.Group); err != nil {
				return err
			}
		}
		switch {
		case seen[[2]string{c.Group, c.Name}]:
			return l.doc.Errorf(key+"name", "there is already a generator %q in this group; rename one of them", c.Name)
		case c.Count < 0 || c.Count > maxGenerated-total:
			return l.doc.Errorf(key+"count", "count cannot be %d: it is 0 or more, and all generators together make at most %d tests", c.Count, maxGenerated)
		case c.Count > 0 && l.p.noAnswer == nil:
			l.p.noAnswer = l.doc.Errorf(key+"count", `the tests of generator %q have no answers; add reference = "FILE" at the top, or give --brute PROGRAM`, c.Name)
		}
		seen[[2]string{c.Group, c.Name}], total = true, total+c.Count

		spec, err := l.program(key+"program", c.Program, "generate")
		if err != nil {
			return err
		}
		g := Generator{Name: c.Name, Program: *spec, Args: []string{SeedMark}, Count: c.Count, Group: c.Group}
		if c.Args != nil {
			g.Args = *c.Args
		}
		// A built-in derives its seed from the test's name.
		seeded := spec.Builtin != "" || slices.ContainsFunc(g.Args, func(arg string) bool { return strings.Contains(arg, SeedMark) })
		if g.Count > 1 && !seeded {
			l.warnAt(key+"args", "generator %q gets the same arguments for all its %d tests; add %q to args", g.Name, g.Count, SeedMark)
		}
		l.p.Generators = append(l.p.Generators, g)
	}
	return nil
}
