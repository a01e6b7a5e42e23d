package icpc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// Links can make a small package endless.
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

	Others others `yaml:",inline"`
}

const settingKeys = `args output_validator_args output_validator_flags input_validator_args input_validator_flags
	on_reject grading grader_flags accept_score reject_score range max_score score_aggregation require_pass scoring
	input_visualizer_args output_visualizer_args static_validator_args full_feedback hint description`

func first[T ~[]string | ~map[string]words](choices ...T) T {
	for _, c := range choices {
		if c != nil {
			return c
		}
	}
	return nil
}

// readSettings returns a file's settings, and the parent's where those are inherited.
func (r *reader) readSettings(file string, parent settings) (s settings, err error) {
	if file != "" {
		if err := r.decode(r.sources, file, &s); err != nil {
			return s, err
		}
		r.warnUnknown(file, s.Others, settingKeys)
	}
	s.Args = first(s.Args, parent.Args)
	s.OutputArgs, s.InputArgs = first(s.OutputArgs, s.OutputFlags, parent.OutputArgs), first(s.InputArgs, s.InputFlags, parent.InputArgs)
	s.OnReject, s.Grading = cmp.Or(s.OnReject, parent.OnReject), cmp.Or(s.Grading, parent.Grading)
	s.GraderFlags, s.Range = first(s.GraderFlags, parent.GraderFlags), first(s.Range, parent.Range)
	s.AcceptScore, s.RejectScore = cmp.Or(s.AcceptScore, parent.AcceptScore), cmp.Or(s.RejectScore, parent.RejectScore)
	s.MaxScore, s.Aggregation = cmp.Or(s.MaxScore, s.Draft.Score), cmp.Or(s.Aggregation, s.Draft.Aggregation)
	s.RequirePass = first(s.RequirePass, s.Draft.RequirePass)
	return s, nil
}

// A folder is one of data/. Its tests and all below it are Problem.Tests[from:to].
type folder struct {
	settings
	path     string
	declared bool // it has a file of settings
	from, to int
	own      []int     // the tests directly in it
	children []*folder // those that hold tests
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
	if len(r.p.Tests) == 0 {
		return r.errorf("data", "there are no tests; put NAME.in and NAME.ans in data/sample or data/secret")
	}
	if err := r.group(root); err != nil {
		return err
	}
	r.shareRules()
	return nil
}

func (r *reader) readFolder(dir string, parent settings, depth int) (*folder, error) {
	entries, err := r.list(dir)
	if err != nil {
		return nil, err
	}
	if r.entries += len(entries) + 10; depth > maxDepth || r.entries > maxEntries {
		return nil, r.errorf(dir, "data/ is over %d folders deep or holds over %d files; look for a link that leads in a circle", maxDepth, maxEntries)
	}
	// A test sorts by its name alone, so "a" precedes "a-1".
	slices.SortStableFunc(entries, func(a, b entry) int {
		return strings.Compare(strings.TrimSuffix(a.name, ".in"), strings.TrimSuffix(b.name, ".in"))
	})
	has := make(map[string]*entry, len(entries))
	for i, e := range entries {
		has[e.name] = &entries[i]
	}
	f, file := &folder{path: dir, from: len(r.p.Tests)}, ""
	if e := cmp.Or(has["test_group.yaml"], has["testdata.yaml"]); e != nil {
		f.declared, file = true, e.path
	}
	if f.settings, err = r.readSettings(file, parent); err != nil {
		return nil, err
	}
	for _, e := range entries {
		stem, ext := strings.TrimSuffix(e.name, path.Ext(e.name)), path.Ext(e.name)
		switch {
		case depth == 0 && e.name != "sample" && e.name != "secret":
			r.passOver(e)
		case e.dir && (ext != ".files" || has[stem+".in"] == nil):
			child, err := r.readFolder(e.path, f.settings, depth+1)
			if err != nil {
				return nil, err
			}
			if child.size() > 0 {
				f.children = append(f.children, child)
			} else if child.MaxScore.or(0) > 0 {
				r.warn(child.path, "this group has no tests, so its points are left out")
			}
		case ext == ".in":
			f.own = append(f.own, len(r.p.Tests))
			if err := r.readTest(f, e, stem, has); err != nil {
				return nil, err
			}
		case ext == ".ans" && has[stem+".in"] == nil:
			r.warn(e.path, "there is no %s.in, so this is no test", stem)
		}
	}
	f.to = len(r.p.Tests)
	return f, nil
}

// passOver accounts for what lies in data/ besides the samples and the secret tests.
func (r *reader) passOver(e entry) {
	switch {
	case e.dir && (strings.HasPrefix(e.name, "invalid_") || strings.HasPrefix(e.name, "valid_") || e.name == "bad"):
		r.caveat(e.path, "tests of the validators are not run")
	case e.dir, path.Ext(e.name) == ".in":
		r.warn(e.path, "skipped, as tests belong in data/sample or data/secret")
	}
}

func (r *reader) readTest(f *folder, input entry, stem string, has map[string]*entry) (err error) {
	t, s := problem.Test{Input: r.file(input.path)}, f.settings
	if answer := has[stem+".ans"]; answer != nil {
		t.Answer = r.file(answer.path)
	} else if !r.interactive {
		return r.errorf(input.path, "there is no %s.ans beside it; add the answer, or remove the test", stem)
	}
	if own := has[stem+".yaml"]; own != nil && !r.legacy && stem != "test_group" && stem != "testdata" {
		if s, err = r.readSettings(own.path, s); err != nil {
			return err
		}
	}
	if files := has[stem+".files"]; files != nil && files.dir {
		t.Rules.Files = r.file(files.path)
	}
	if len(s.Args) > 0 {
		t.Rules.ProgramArgs = s.Args
	}
	t.Rules.ValidatorArgs = r.inputArgs(s.InputArgs)
	if args := slices.Concat(r.config.ValidatorFlags, s.OutputArgs); r.custom {
		t.Rules.Args = args
	} else if t.Rules.Compare, err = comparison(args); err != nil {
		return r.errorf(input.path, "the flags for the default validator are wrong: %w", err)
	}
	r.p.Tests = append(r.p.Tests, t)
	return nil
}

// inputArgs returns the arguments of each input validator, or nil if none has any.
func (r *reader) inputArgs(args validatorArgs) (each [][]string) {
	if len(args) == 0 {
		return nil
	}
	for _, v := range r.p.Validators {
		name := path.Base(v.Path)
		each = append(each, first(args[name], args[strings.TrimSuffix(name, path.Ext(name))], args[""]))
	}
	return each
}

// shareRules makes what holds for all tests hold for a new input too.
func (r *reader) shareRules() {
	p := r.p
	common := p.Tests[len(p.Tests)-1].Rules // a secret test's
	if common.Compare != nil {
		p.Checker.Compare = *common.Compare
	}
	sameArgs := !slices.ContainsFunc(p.Tests, func(t problem.Test) bool { return !slices.Equal(t.Rules.Args, common.Args) })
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
		p.Checker.Tools[i].Args = common.Args
	}
	if p.Interactor != nil {
		p.Interactor.Args = common.Args
	}
}
