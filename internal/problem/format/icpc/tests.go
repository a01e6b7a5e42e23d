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
	node        *problem.Folder // in the Grading, if there is one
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
	root, err := r.readFolder("data", r.recipeSettings(), 0)
	if err != nil {
		return err
	}
	if err := r.checkTestsExist(); err != nil {
		return err
	}
	if err := r.declareGroups(root); err != nil {
		return err
	}
	r.hoistRules()
	r.readValidationCases(root.settings)
	return nil
}

// checkTestsExist refuses a package with no tests. One that is kept for BAPCtools often
// has only its samples, and a recipe for the rest.
func (r *reader) checkTestsExist() error {
	tests := r.Problem.Tests
	switch generates := r.CheckFile(recipeFile) == nil; {
	case len(tests) == 0 && generates:
		return r.Errorf("data", "there are no tests; %s", generateAdvice)
	case len(tests) == 0:
		return r.Errorf("data", "there are no tests; put NAME.in and NAME.ans in data/sample or data/secret")
	case generates && !strings.HasPrefix(tests[len(tests)-1].Input.Path, "data/secret/"):
		r.WarnAt("data", "there are no secret tests; %s", generateAdvice)
	}
	return nil
}

// listData returns the entries of a folder in data/, in judging order and by name.
func (r *reader) listData(dir string) ([]problem.Entry, map[string]*problem.Entry, error) {
	entries, err := r.list(dir)
	if err != nil {
		return nil, nil, err
	}
	if r.dataEntries += len(entries) + 10; strings.Count(dir, "/") > maxDepth || r.dataEntries > maxEntries {
		return nil, nil, r.Errorf(dir, "data/ is over %d folders deep or holds over %d files; look for a link that leads in a circle", maxDepth, maxEntries)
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
	return entries, byName, nil
}

// settingsFile returns the path of a folder's settings, or "".
func settingsFile(byName map[string]*problem.Entry) string {
	return cmp.Or(byName["test_group.yaml"], byName["testdata.yaml"], &problem.Entry{}).Path
}

func (r *reader) readFolder(dir string, parent settings, depth int) (*folder, error) {
	entries, byName, err := r.listData(dir)
	if err != nil {
		return nil, err
	}
	file := settingsFile(byName)
	f := &folder{path: dir, from: len(r.Problem.Tests), hasSettings: file != ""}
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
	if _, known := caseFolders[e.Name]; e.IsDir && !known || path.Ext(e.Name) == ".in" {
		r.WarnAt(e.Path, "skipped, as tests belong in data/sample or data/secret")
	}
}

func (r *reader) readTest(f *folder, input problem.Entry, stem string, byName map[string]*problem.Entry) (err error) {
	t := problem.Test{Input: r.File(input.Path)}
	if answer := byName[stem+".ans"]; answer != nil {
		t.Answer = r.File(answer.Path)
	} else if !r.interactive {
		return r.Errorf(input.Path, "there is no %s.ans beside it; add the answer, or remove the test", stem)
	}
	if t.Rules, err = r.readRules(f.settings, input, stem, byName); err == nil {
		r.Problem.Tests = append(r.Problem.Tests, t)
	}
	return err
}

// readRules returns the rules of a test in a folder with the settings s.
func (r *reader) readRules(s settings, input problem.Entry, stem string, byName map[string]*problem.Entry) (rules problem.Rules, err error) {
	switch own := byName[stem+".yaml"]; {
	case own == nil, stem == "test_group", stem == "testdata":
	case r.legacy:
		r.WarnAt(own.Path, "not read, as a legacy package has no settings for one test; write problem_format_version: 2025-09 in %s", configFile)
	default:
		if s, err = r.readSettings(own.Path, s); err != nil {
			return rules, err
		}
	}
	if files := byName[stem+".files"]; files != nil && files.IsDir {
		rules.Files = r.File(files.Path)
	}
	if len(s.Args) > 0 {
		rules.ProgramArgs = s.Args
	}
	rules.ValidatorArgs = r.inputArgs(s.InputArgs)
	if args := slices.Concat(r.config.ValidatorFlags, s.OutputArgs); r.customValidator {
		rules.Args = args
	} else if rules.Compare, err = comparison(args); err != nil {
		return rules, r.Errorf(input.Path, "the flags for the default validator are wrong: %w", err)
	}
	return rules, nil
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
