package export

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

// keys is a YAML mapping.
type keys map[string]any

func (x *plan) yaml(name string, k keys) error {
	if len(k) == 0 {
		x.files[name] = []byte("{}\n")
		return nil
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(k), encoder.Close())
	x.files[name] = text.Bytes()
	return err
}

func (x *plan) icpc() error {
	x.addGates()
	for _, step := range []func() error{x.metadata, x.inputValidators, x.data, x.submissions, x.includes} {
		if err := step(); err != nil {
			return err
		}
	}
	var lost []string
	for what, has := range map[string]bool{
		"aliases":                         len(x.p.Aliases) > 0,
		"the languages' allowances":       len(x.p.Allowances) > 0,
		"the brute force":                 x.p.Brute != nil,
		"generators (their tests are in)": len(x.p.Generators) > 0,
		"which groups are hidden":         slices.ContainsFunc(x.p.Groups, func(g problem.Group) bool { return g.Hidden }),
	} {
		if has {
			lost = append(lost, what)
		}
	}
	if slices.Sort(lost); lost != nil {
		x.warn("left out what an ICPC package cannot say: %s", strings.Join(lost, ", "))
	}
	return nil
}

// metadata writes problem.yaml and the statements.
func (x *plan) metadata() error {
	p, titles := x.p, map[string]string{}
	for _, lang := range slices.Sorted(maps.Keys(p.Statements)) {
		titles[lang] = p.Title
		if err := x.statement(p.Statements[lang], "statement/problem."+plain(lang, true)+path.Ext(p.Statements[lang].Path)); err != nil {
			return err
		}
	}
	if len(titles) == 0 {
		x.warn("the problem has no statement, so statement/problem.en.md holds only its title")
		x.files["statement/problem.en.md"], titles["en"] = []byte(p.Title+"\n"), p.Title
	}
	kinds := []string{"pass-fail"}
	if p.Scored() {
		kinds[0] = "scoring"
	}
	if p.Interactor != nil {
		kinds = append(kinds, "interactive")
	}
	mebibytes := func(what string, n int64) int64 {
		if n%units.MiB != 0 {
			x.warn("the %s limit of %s is rounded up to whole MiB", what, units.Size(n))
		}
		return (n + units.MiB - 1) / units.MiB
	}
	limits := keys{"time_limit": p.Limits.Time.Seconds(), "memory": mebibytes("memory", p.Limits.Memory), "output": mebibytes("output", p.Limits.Output)}
	if seconds := p.Limits.Time.Seconds(); seconds != math.Trunc(seconds) {
		limits["time_resolution"] = seconds // the limit must be a multiple of it
	}
	k := keys{"problem_format_version": "2025-09", "type": kinds, "name": titles, "uuid": uuid(p), "limits": limits}
	if p.Source != "" {
		k["source"] = p.Source
	}
	return x.yaml("problem.yaml", k)
}

// uuid returns a version 8 UUID that lasts while the problem keeps its names.
func uuid(p *problem.Problem) string {
	h := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.ID, p.Title, p.Source))
	h[6], h[8] = h[6]&0x0f|0x80, h[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

func (x *plan) inputValidators() error {
	if len(x.p.Validators) == 0 {
		x.warn("the problem has no validator, which an ICPC package needs; add one to input_validators/")
	}
	for _, spec := range x.p.Validators {
		b, err := x.open(spec)
		if err != nil {
			return err
		}
		dir := x.names.claim("input_validators/" + plain(b.name, true))
		x.validators = append(x.validators, path.Base(dir))
		if spec.Builtin != "" || x.p.ValidatorProtocol == problem.ICPC {
			x.putFolder(b, dir)
		} else if err := x.inputValidator(b, dir); err != nil {
			return err
		}
	}
	return nil
}

// checking adds the output validator, if the default one will not do, and returns
// the function that gives a test's arguments for it.
func (x *plan) checking() (func(t problem.Test, partial bool) []string, error) {
	tools := x.tools()
	some := func(f func(problem.Test) bool) bool { return slices.ContainsFunc(x.p.Tests, f) }
	switch {
	case len(tools) == 0 && x.p.Checker.Extra == nil && !some(func(t problem.Test) bool { return x.comparison(t).Kind == checker.Lines }):
		return func(t problem.Test, _ bool) []string { return compareFlags(*x.comparison(t)) }, nil
	case len(tools) == 1 && tools[0].Protocol == problem.ICPC && (!x.p.Scored() && tools[0].MaxScore == problem.Unscored || !x.mayScore(tools[0])):
		b, err := x.open(tools[0].Program)
		if err == nil {
			x.putFolder(b, "output_validator")
		}
		return func(t problem.Test, _ bool) []string { return slices.Concat(tools[0].Args, t.Rules.Args) }, err
	}
	return x.adapterArgs, x.outputValidator("output_validator")
}

// data places the tests, and writes their groups' settings.
func (x *plan) data() error {
	args, err := x.checking()
	if err != nil {
		return err
	}
	batches := x.batches(problem.SampleGroup)
	to, secret := map[string]string{}, batches
	if batches[0].Name == problem.SampleGroup {
		to[problem.SampleGroup], secret = "sample", batches[1:]
	}
	var given []string
	var total float64
	for _, b := range secret {
		given, total = append(given, plain(cmp.Or(strings.TrimPrefix(b.Name, "secret/"), "ungrouped"), true)), total+b.Points
	}
	for i, name := range ordered(given, strings.Compare) {
		to[secret[i].Name] = "secret/" + name
	}
	switch {
	case len(secret) == 0:
		x.warn("the problem has only samples, and an ICPC package needs tests in data/secret too")
	case x.p.Scored():
		if err := x.yaml("data/secret/test_group.yaml", keys{"max_score": int64(total), "score_aggregation": "sum"}); err != nil {
			return err
		}
	case len(secret) == 1 && (secret[0].Name == "" || secret[0].Name == "secret"):
		to[secret[0].Name] = "secret"
	}
	for _, b := range batches {
		dir := "data/" + to[b.Name]
		x.place(b, dir, true, strings.Compare)
		k, err := x.scoring(b, to)
		if err != nil {
			return err
		}
		partial := k["score_aggregation"] == "sum" || k["score_aggregation"] == "min"
		usual := args(x.p.Tests[b.tests[0]], partial)
		if len(usual) > 0 {
			k["output_validator_args"] = usual
		}
		if len(b.ValidatorArgs) > 0 {
			k["input_validator_args"] = b.ValidatorArgs
		}
		err = x.yaml(dir+"/test_group.yaml", k)
		for _, at := range b.tests {
			own := keys{}
			if given := args(x.p.Tests[at], partial); !slices.Equal(given, usual) {
				own["output_validator_args"] = given
			}
			err = cmp.Or(err, x.testCase(at, own))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// testCase writes what sets one test apart from its group, k included.
func (x *plan) testCase(at int, k keys) error {
	t := x.p.Tests[at]
	if len(t.Rules.ProgramArgs) > 0 {
		k["args"] = t.Rules.ProgramArgs
	}
	if slices.ContainsFunc(t.Rules.ValidatorArgs, func(args []string) bool { return !slices.Equal(args, x.p.Group(t.Group).ValidatorArgs) }) {
		byName := keys{}
		for i, args := range t.Rules.ValidatorArgs {
			byName[x.validators[i]] = args
		}
		k["input_validator_args"] = byName
	}
	if f := t.Rules.Files; f != nil {
		if err := x.copyFolder(f.FS, f.Path, x.stems[at]+".files"); err != nil {
			return err
		}
	}
	if len(k) == 0 {
		return nil
	}
	return x.yaml(x.stems[at]+".yaml", k)
}

// includes writes the files that are added to every submission.
func (x *plan) includes() error {
	for lang, fsys := range x.p.Overlays {
		if err := x.copyFolder(fsys, ".", "include/"+cmp.Or(map[string]string{"": "default", "python": "python3"}[lang], lang)); err != nil {
			return err
		}
	}
	return nil
}

// scoring returns the keys that say how a group is scored.
func (x *plan) scoring(b batch, to map[string]string) (keys, error) {
	if b.Name == problem.SampleGroup && b.Points > 0 {
		return nil, refuse("the samples are worth %v points, and in a 2025-09 package they score nothing; use the problem where it is", b.Points)
	}
	if !x.p.Scored() || b.Name == problem.SampleGroup {
		return keys{}, nil
	}
	if b.Points != math.Trunc(b.Points) {
		return nil, refuse("group %q has %v points, and ICPC allows only whole numbers; scale the points, or use --format judge", b.Name, b.Points)
	}
	k := keys{"max_score": int64(b.Points), "score_aggregation": "pass-fail"}
	if requires := renamed(b.Requires, to); requires != nil {
		k["require_pass"] = requires
	}
	required := slices.ContainsFunc(x.p.Groups, func(g problem.Group) bool { return slices.Contains(g.Requires, b.Name) })
	switch programs := slices.ContainsFunc(x.tools(), x.mayScore); {
	case b.Points == 0:
	case required && programs:
		x.warn("group %q is required by another, so ICPC scores it all or nothing, even if the checker gives partial scores", b.Name)
	case b.Each:
		k["score_aggregation"] = "sum"
	case programs:
		k["score_aggregation"] = "min"
	}
	return k, nil
}
