package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// Digest identifies all that a result depends on: tests, limits, checker and
// scoring. It is the same on every machine and in every release, so a new setting
// adds a line only where it is used. A generated input or answer is represented by
// its program's sources, so nothing is built or generated.
func (s *Suite) Digest(ctx context.Context) (string, error) {
	p, h := s.Problem, sha256.New()
	d := digester{suite: s, w: h}
	d.add("limits", int64(p.Limits.Time), p.Limits.Memory, p.Limits.Output)
	for _, lang := range slices.Sorted(maps.Keys(p.Allowances)) {
		d.add("allowance", lang, p.Allowances[lang].Factor, int64(p.Allowances[lang].Extra))
		if memory := p.LimitsFor(lang).Memory; memory != p.Limits.Memory {
			d.add("memory", memory)
		}
	}
	for _, lang := range slices.Sorted(maps.Keys(p.Overlays)) {
		d.add("overlay", lang, folderDigest(p.Overlays[lang], "."))
	}
	d.drivers()
	if l := p.BuildLimits; l != (program.BuildLimits{}) {
		d.add("build limits", int64(l.Time), l.Memory, l.Code)
	}
	d.checking()
	for _, g := range p.Groups {
		d.add("group", g.Name, g.Points, g.ScorePerTest, strings.Join(g.Requires, "/"))
		if len(g.Includes) > 0 {
			d.add("includes", strings.Join(g.Includes, "/"))
		}
	}
	if p.GradedByPackage() {
		d.grading(p)
	}
	for _, t := range p.Tests {
		if err := cmp.Or(d.err, ctx.Err()); err != nil {
			return "", err
		}
		d.test(ctx, t)
	}
	if d.err != nil {
		return "", d.err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// A digester writes one unambiguous line for each fact, and keeps the first error.
type digester struct {
	suite *Suite
	w     io.Writer
	err   error
}

func (d *digester) add(fields ...any) {
	for _, field := range fields {
		text := fmt.Sprint(field)
		fmt.Fprintf(d.w, "%d:%s", len(text), text)
	}
	fmt.Fprintln(d.w)
}

func (d *digester) drivers() {
	p := d.suite.Problem
	for _, id := range p.DriverLanguages() {
		// One that cannot be read fails only the submissions in its language.
		if driver, err := d.suite.Builder.Driver(p.Drivers, id); err == nil {
			d.add("driver", id, driver.Digest())
		}
	}
}

// checking adds all that decides whether a run is right, apart from a test's own rules.
func (d *digester) checking() {
	c := d.suite.Problem.Checker
	d.compare(c.Compare)
	if c.Extra != nil {
		d.add(c.Extra.Name)
	}
	if settings := d.suite.Kind.Settings(); settings != "" {
		d.add(settings)
	}
	for _, tool := range d.suite.Tools() {
		d.tool(tool)
	}
}

func (d *digester) compare(c checker.Checker) {
	d.add("compare", string(cmp.Or(c.Kind, checker.Tokens)), c.IgnoreCase, c.AbsTolerance, c.RelTolerance, c.SameSpace)
}

func (d *digester) toolSettings(args []string, maxScore float64) {
	for _, arg := range args {
		d.add("tool argument", arg)
	}
	if maxScore > 0 {
		d.add("max score", maxScore)
	}
}

func (d *digester) test(ctx context.Context, t problem.Test) {
	d.add("test", t.Name, t.Group)
	if t.Checksums != (problem.Checksums{}) {
		d.add("sums", t.Checksums.Input, t.Checksums.Answer)
	}
	if t.Rules.Compare != nil {
		d.compare(*t.Rules.Compare)
	}
	d.toolSettings(t.Rules.Args, t.Rules.MaxScore)
	if given := programRulesKey(t.Rules); given != "" {
		d.add("given", given)
	}
	if t.Input != nil {
		d.file(ctx, "input", t.Input)
	} else {
		d.generator(t.Generator)
		for _, arg := range t.Generator.Arguments(t.Seed) {
			d.add("argument", arg)
		}
	}
	if t.Answer != nil {
		d.file(ctx, "answer", t.Answer)
		return
	}
	if reference := d.suite.Problem.Reference; reference != nil {
		d.program("reference", reference)
	}
	if d.suite.BruteSolves() {
		d.program(bruteRole, d.suite.Problem.Brute)
	}
}

func (d *digester) generator(g *problem.Generator) {
	if g.Spec != nil {
		d.drawing(g)
	} else {
		d.program("generator", &g.Program)
	}
}

func (d *digester) file(ctx context.Context, role string, file *problem.File) {
	digest, err := d.suite.fileDigest(ctx, file)
	d.err = cmp.Or(d.err, err)
	d.add(role, digest)
}

func (d *digester) tool(tool Tool) {
	d.add("protocol", tool.Protocol)
	if l := d.suite.Problem.ToolLimits; l != (problem.Limits{}) {
		d.add("tool limits", int64(l.Time), l.Memory, l.Output)
	}
	if tool.MaxScore == problem.Unscored {
		d.add("no score")
	}
	if tool.Filter != nil {
		d.add(tool.Filter.Name)
	}
	d.toolSettings(tool.Args, tool.MaxScore)
	d.program(tool.Role, &tool.Program)
}

func (d *digester) program(role string, spec *program.Spec) {
	p, err := d.suite.Open(role, spec)
	if err != nil {
		d.err = cmp.Or(d.err, err)
		return
	}
	d.add(role, p.Digest())
}
