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

// settings is testdata.yaml, test_group.yaml, or a test's own file.
type settings struct {
	Args        words         `yaml:"args"`
	OutputArgs  words         `yaml:"output_validator_args"`
	OutputFlags words         `yaml:"output_validator_flags"`
	InputArgs   validatorArgs `yaml:"input_validator_args"`
	InputFlags  validatorArgs `yaml:"input_validator_flags"`

	OnReject    string  `yaml:"on_reject"`
	Grading     string  `yaml:"grading"`
	GraderFlags words   `yaml:"grader_flags"`
	AcceptScore *number `yaml:"accept_score"`
	RejectScore *number `yaml:"reject_score"`
	Range       words   `yaml:"range"`

	MaxScore    *number `yaml:"max_score"`
	Aggregation string  `yaml:"score_aggregation"`
	RequirePass words   `yaml:"require_pass"`
	Draft       struct {
		Score       *number `yaml:"score"`
		Aggregation string  `yaml:"aggregation"`
		RequirePass words   `yaml:"require_pass"`
	} `yaml:"scoring"`

	Unknown unknownKeys `yaml:",inline"`
}

const settingKeys = `args output_validator_args output_validator_flags input_validator_args input_validator_flags
	on_reject grading grader_flags accept_score reject_score range max_score score_aggregation require_pass scoring
	input_visualizer_args output_visualizer_args static_validator_args full_feedback hint description`

// firstSet returns the first choice that is not nil. An empty one counts as set.
func firstSet[T ~[]string | ~map[string]words](choices ...T) T {
	for _, c := range choices {
		if c != nil {
			return c
		}
	}
	return nil
}

// readSettings returns the settings in file, which may be "", with those inherited from parent.
func (r *reader) readSettings(file string, parent settings) (s settings, err error) {
	if file != "" {
		if err := r.readYAML(file, &s, r.constants); err != nil {
			return s, err
		}
		r.warnUnknown(file, s.Unknown, settingKeys)
	}
	s.Args = firstSet(s.Args, parent.Args)
	s.OutputArgs, s.InputArgs = firstSet(s.OutputArgs, s.OutputFlags, parent.OutputArgs), firstSet(s.InputArgs, s.InputFlags, parent.InputArgs)
	s.OnReject, s.Grading = cmp.Or(s.OnReject, parent.OnReject), cmp.Or(s.Grading, parent.Grading)
	s.GraderFlags, s.Range = firstSet(s.GraderFlags, parent.GraderFlags), firstSet(s.Range, parent.Range)
	s.AcceptScore, s.RejectScore = cmp.Or(s.AcceptScore, parent.AcceptScore), cmp.Or(s.RejectScore, parent.RejectScore)
	s.MaxScore, s.Aggregation = cmp.Or(s.MaxScore, s.Draft.Score), cmp.Or(s.Aggregation, s.Draft.Aggregation)
	s.RequirePass = firstSet(s.RequirePass, s.Draft.RequirePass)
	return s, nil
}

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
	slices.SortStableFunc(entries, func(a, b problem.Entry) int {
		return strings.Compare(strings.TrimSuffix(a.Name, ".in"), strings.TrimSuffix(b.Name, ".in"))
	})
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
	if own := byName[stem+".yaml"]; own != nil && !r.legacy && stem != "test_group" && stem != "testdata" {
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
