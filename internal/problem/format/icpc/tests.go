package icpc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// A loop of links would otherwise make data/ infinite.
const (
	maxDepth   = 16
	maxEntries = 500_000
)

// A folder is data/ or a folder below it. All the tests under it are Problem.Tests[from:to].
type folder struct {
	settings
	path        string
	hasSettings bool
	from, to    int
	direct      []int     // the tests directly in it
	children    []*folder // those that hold tests
}

func (f *folder) size() int { return f.to - f.from }

// name is the name of the folder's group: "sample", "secret", or what follows "secret/".
func (f *folder) name() string {
	name := strings.TrimPrefix(f.path, "data/")
	if rest, ok := strings.CutPrefix(name, "secret/"); ok && rest != problem.SampleGroup && rest != "secret" {
		name = rest
	} else if strings.HasPrefix(name, "sample/") {
		return problem.SampleGroup
	}
	return strings.ReplaceAll(name, "/", "-")
}

func (r *reader) readData() error {
	root, err := r.readFolder("data", settings{}, 0)
	if err != nil {
		return err
	}
	if len(r.Problem.Tests) == 0 {
		return r.Errorf("data", "there are no tests; put NAME.in and NAME.ans in data/sample or data/secret")
	}
	if err := r.declareGroups(root); err != nil {
		return err
	}
	r.hoistRules()
	return nil
}

func (r *reader) readFolder(dir string, parent settings, depth int) (*folder, error) {
	entries, err := r.list(dir)
	if err != nil {
		return nil, err
	}
	if r.dataEntries += len(entries) + 10; depth > maxDepth || r.dataEntries > maxEntries {
		return nil, r.Errorf(dir, "data/ is over %d folders deep or holds over %d files; look for a link that leads in a circle", maxDepth, maxEntries)
	}
	// A test sorts by its name alone, so "a" precedes "a-1".
	order := func(e problem.Entry) string {
		if e.IsDir {
			return e.Name
		}
		return strings.TrimSuffix(e.Name, ".in")
	}
	slices.SortStableFunc(entries, func(a, b problem.Entry) int { return strings.Compare(order(a), order(b)) })
	byName := make(map[string]*problem.Entry, len(entries))
	for i, e := range entries {
		byName[e.Name] = &entries[i]
	}
	f, file := &folder{path: dir, from: len(r.Problem.Tests)}, ""
	if e := cmp.Or(byName["test_group.yaml"], byName["testdata.yaml"]); e != nil {
		f.hasSettings, file = true, e.Path
	}
	if f.settings, err = r.readSettings(file, parent); err != nil {
		return nil, err
	}
	for _, e := range entries {
		stem, ext := strings.TrimSuffix(e.Name, path.Ext(e.Name)), path.Ext(e.Name)
		switch {
		case (stem == "test_group" || stem == "testdata") && (ext == ".yaml" || ext == ".yml") && e.Path != file, ext == ".yml" && byName[stem+".in"] != nil:
			r.WarnAt(e.Path, "not read: a folder's settings are in one test_group.yaml or testdata.yaml, and a test's in NAME.yaml")
		case depth == 0 && e.Name != "sample" && e.Name != "secret":
			r.warnSkipped(e)
		case e.IsDir && (ext != ".files" || byName[stem+".in"] == nil):
			child, err := r.readFolder(e.Path, f.settings, depth+1)
			if err != nil {
				return nil, err
			}
			if child.size() > 0 {
				f.children = append(f.children, child)
			} else if child.MaxScore.or(0) > 0 {
				r.WarnAt(child.path, "this group has no tests, so its points are left out")
			}
		case ext == ".in":
			f.direct = append(f.direct, len(r.Problem.Tests))
			if err := r.readTest(f, e, stem, byName); err != nil {
				return nil, err
			}
		case ext == ".ans" && byName[stem+".in"] == nil:
			r.WarnAt(e.Path, "there is no %s.in, so this is no test", stem)
		}
	}
	f.to = len(r.Problem.Tests)
	return f, nil
}

// warnSkipped warns of an entry of data/ other than sample and secret.
func (r *reader) warnSkipped(e problem.Entry) {
	switch {
	case e.IsDir && (strings.HasPrefix(e.Name, "invalid_") || strings.HasPrefix(e.Name, "valid_") || e.Name == "bad"):
		r.WarnVerify(e.Path, "tests of the validators are not run")
	case e.IsDir, path.Ext(e.Name) == ".in":
		r.WarnAt(e.Path, "skipped, as tests belong in data/sample or data/secret")
	}
}

func (r *reader) readTest(f *folder, input problem.Entry, stem string, byName map[string]*problem.Entry) (err error) {
	t, s := problem.Test{Input: r.File(input.Path)}, f.settings
	if answer := byName[stem+".ans"]; answer != nil {
		t.Answer = r.File(answer.Path)
	} else if !r.interactive {
		return r.Errorf(input.Path, "there is no %s.ans beside it; add the answer, or remove the test", stem)
	}
	switch own := byName[stem+".yaml"]; {
	case own == nil, stem == "test_group", stem == "testdata":
	case r.legacy:
		r.WarnAt(own.Path, "not read, as a legacy package has no settings for one test; write problem_format_version: 2025-09 in %s", configFile)
	default:
		if s, err = r.readSettings(own.Path, s); err != nil {
			return err
		}
	}
	if files := byName[stem+".files"]; files != nil && files.IsDir {
		t.Rules.Files = r.File(files.Path)
	}
	if len(s.Args) > 0 {
		t.Rules.ProgramArgs = s.Args
	}
	t.Rules.ValidatorArgs = r.inputArgs(s.InputArgs)
	if args := slices.Concat(r.config.ValidatorFlags, s.OutputArgs); r.customValidator {
		t.Rules.Args = args
	} else if t.Rules.Compare, err = comparison(args); err != nil {
		return r.Errorf(input.Path, "the flags for the default validator are wrong: %w", err)
	}
	r.Problem.Tests = append(r.Problem.Tests, t)
	return nil
}

// inputArgs returns the arguments of each input validator, or nil if none has any.
func (r *reader) inputArgs(args validatorArgs) (each [][]string) {
	if len(args) == 0 {
		return nil
	}
	for _, v := range r.Problem.Validators {
		name := path.Base(v.Path)
		each = append(each, firstSet(args[name], args[strings.TrimSuffix(name, path.Ext(name))], args[""]))
	}
	return each
}

// hoistRules moves the rules that the tests share to the problem, so that they apply
// to a new input too.
func (r *reader) hoistRules() {
	p := r.Problem
	shared := p.Tests[len(p.Tests)-1].Rules // the last test is a secret one
	if shared.Compare != nil {
		p.Checker.Compare = *shared.Compare
	}
	sameArgs := !slices.ContainsFunc(p.Tests, func(t problem.Test) bool { return !slices.Equal(t.Rules.Args, shared.Args) })
	for i := range p.Tests {
		rules := &p.Tests[i].Rules
		if rules.Compare != nil && *rules.Compare == p.Checker.Compare {
			rules.Compare = nil
		}
		if sameArgs {
			rules.Args = nil
		}
	}
	if !sameArgs {
		return
	}
	for i := range p.Checker.Tools {
		p.Checker.Tools[i].Args = shared.Args
	}
	if p.Interactor != nil {
		p.Interactor.Args = shared.Args
	}
}
