package problem

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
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

// FirstSeed returns the seed of the generator's first test.
func (g Generator) FirstSeed() int { return cmp.Or(g.Seed, 1) }

// HasSeedMark reports whether the generator's arguments hold its seed.
func (g Generator) HasSeedMark() bool {
	return slices.ContainsFunc(g.Args, func(arg string) bool { return strings.Contains(arg, SeedMark) })
}

// LastSeed returns the greatest seed that the generator takes.
func (g Generator) LastSeed() int { return cmp.Or(g.MaxSeed, math.MaxInt32) }

// Test returns the generator's test for one seed.
func (g *Generator) Test(seed int) Test {
	return Test{Name: path.Join(g.Group, g.Name+"-"+strconv.Itoa(seed)), Group: g.Group, Generator: g, Seed: seed}
}

// SpecGenerator returns a generator that draws from s, and makes no tests.
func SpecGenerator(s *spec.Spec, group string, size generate.Size) *Generator {
	return &Generator{Name: "spec", Spec: s, Size: size, Group: group, Args: []string{SeedMark}}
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
		case c.Count > 0 && l.p.noAnswer == nil && l.p.Reference == nil: // finding the line takes a millisecond
			l.p.noAnswer = l.doc.Errorf(key+"count", `the tests of generator %q have no answers; add reference = "FILE" at the top, or give --brute PROGRAM`, c.Name)
		}
		seen[[2]string{c.Group, c.Name}], total = true, total+c.Count

		g := Generator{Name: c.Name, Args: []string{SeedMark}, Count: c.Count, Group: c.Group}
		if c.Seed != nil {
			if last := g.LastSeed() - max(0, c.Count-1); *c.Seed < 1 || *c.Seed > last {
				return l.doc.Errorf(key+"seed", "seed cannot be %d: with this count it is from 1 to %d", *c.Seed, last)
			}
			g.Seed = *c.Seed
		}
		fill := l.programGenerator
		if c.Program == "" {
			fill = l.specGenerator
		}
		if err := fill(key, c, &g); err != nil {
			return err
		}
		l.p.Generators = append(l.p.Generators, g)
	}
	return nil
}

func (l *loader) programGenerator(key string, c GeneratorConfig, g *Generator) error {
	if c.Size != "" {
		return l.doc.Errorf(key+"size", "size is for a generator that draws from the spec; remove size or program")
	}
	found, err := l.program(key+"program", c.Program, "generate")
	if err != nil {
		return err
	}
	if g.Program = *found; c.Args != nil {
		g.Args = *c.Args
	}
	// A built-in derives its seed from the test's name.
	seeded := found.Builtin != "" || g.HasSeedMark()
	if g.Count > 1 && !seeded {
		l.warnAt(key+"args", "generator %q gets the same arguments for all its %d tests; add %q to args", g.Name, g.Count, SeedMark)
	}
	return nil
}

// specGenerator leaves g.Spec to bindSpec.
func (l *loader) specGenerator(key string, c GeneratorConfig, g *Generator) error {
	if c.Args != nil {
		return l.doc.Errorf(key+"args", `no program is named to take args; write program = "FILE", or remove args to draw from the spec`)
	}
	if c.Size != "" && g.Size.UnmarshalText([]byte(c.Size)) != nil {
		return l.doc.Errorf(key+"size", "unknown size %q; %s", c.Size, suggestion(c.Size, []string{"small", "medium", "max", "extreme"}))
	}
	// The first of its group and size makes the inputs that `judge gen` prints. A second must make
	// others. One that states its seed has chosen its inputs, which no other entry may change.
	alike := func(o Generator) bool {
		return o.Program.Name == "" && o.Seed == 0 && o.Group == g.Group && o.Size == g.Size
	}
	if g.Seed == 0 && slices.ContainsFunc(l.p.Generators, alike) {
		g.Args = append(g.Args, g.Name)
	}
	return nil
}

// dropUnboundGenerators removes those that have neither a program nor a spec, and their tests.
func (p *Problem) dropUnboundGenerators() {
	unbound := func(g Generator) bool { return g.Program.Name == "" && g.Spec == nil }
	p.Tests = slices.DeleteFunc(p.Tests, func(t Test) bool { return t.Generator != nil && unbound(*t.Generator) })
	p.Generators = slices.DeleteFunc(slices.Clone(p.Generators), unbound) // the tests point into the old list
}
