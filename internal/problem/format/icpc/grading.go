package icpc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// readGrading gives the problem the package's tree of folders, unless its result is simply
// whether every test passes.
func (r *reader) readGrading(root *folder) error {
	custom := root.find(func(f *folder) bool { return f.Grading == "custom" })
	lenient := root.find((*folder).acceptsFailures) != nil || slices.Contains(root.GraderFlags, "ignore_sample")
	if !r.scoring && custom == nil && !lenient {
		return nil
	}
	g := &problem.Grading{
		Scored: r.scoring, Minimize: cmp.Or(r.config.Grading.Objective, r.config.Scoring.Objective) == "min",
		Legacy: r.legacy || custom != nil || root.find(func(f *folder) bool { return f.GraderFlags != nil || f.AcceptScore != nil || f.Range != nil }) != nil,
	}
	g.ToolScores = r.scoring && r.customValidator && (r.validatorScores || !g.Legacy)
	if r.Problem.Grading = g; r.legacy {
		g.Package = r.FS
	}
	if custom != nil {
		if err := r.readGrader(custom); err != nil {
			return err
		}
	}
	if err := r.addFolder(root, nil, map[string]*problem.Folder{}); err != nil {
		r.Warn("%v; until then the problem is judged as pass or fail, without its scores", err)
		r.Problem.Grading = nil
		return nil
	}
	g.Root = root.node
	for i := range r.Problem.Checker.Tools {
		r.Problem.Checker.Tools[i].KeepScore = g.ToolScores
	}
	if r.Problem.Interactor != nil {
		r.Problem.Interactor.KeepScore = g.ToolScores
	}
	return nil
}

func (r *reader) readGrader(user *folder) error {
	programs, err := r.list("graders")
	switch programs = slices.DeleteFunc(programs, isNotProgram); {
	case err != nil:
		return err
	case len(programs) != 1:
		return r.Errorf(user.path, `"grading: custom" needs one custom grader in graders/, which has %d programs`, len(programs))
	}
	spec := r.program(programs[0])
	spec.KeepData = r.holdsScript(programs[0])
	r.Problem.Grading.Grader = &spec
	return nil
}

// addFolder adds f and all below it to the tree. earlier has the finished folders, by path.
func (r *reader) addFolder(f *folder, parent *problem.Folder, earlier map[string]*problem.Folder) (err error) {
	g, n := r.Problem.Grading, &problem.Folder{Path: f.path, Parent: parent, Low: math.Inf(-1), High: math.Inf(1)}
	if f.node = n; g.Legacy {
		err = r.setLegacy(f)
	} else {
		err = r.setCurrent(f, earlier)
	}
	if err != nil {
		return err
	}
	var best []float64
	for _, i := range f.direct {
		r.Problem.Tests[i].Folder = n
		if g.Legacy && g.ToolScores {
			best = append(best, math.Inf(1))
		} else {
			best = append(best, n.Accept)
		}
	}
	for _, child := range f.children {
		if err := r.addFolder(child, n, earlier); err != nil {
			return err
		}
		best = append(best, child.node.Best)
	}
	if n.LastOnly {
		best = best[len(best)-1:]
	}
	if n.Best = n.High; !n.Custom {
		n.Best = min(n.High, n.Aggregate(best))
	}
	earlier[f.path] = n
	return nil
}

func (r *reader) setLegacy(f *folder) (err error) {
	n := f.node
	n.Break, n.Custom, n.Flags = f.OnReject != "continue", f.Grading == "custom", f.GraderFlags
	n.Accept, n.Reject, n.Aggregation = f.AcceptScore.or(1), f.RejectScore.or(0), problem.Aggregation(f.mode())
	if math.IsInf(n.Accept, 0) || math.IsInf(n.Reject, 0) {
		return r.Errorf(f.path, "make accept_score and reject_score finite numbers")
	}
	for _, flag := range f.GraderFlags {
		switch {
		case n.Custom:
		case flag == "worst_error", flag == "first_error", flag == "always_accept":
			n.FirstError, n.AlwaysAccept = flag == "first_error", flag == "always_accept"
		case flag == "accept_if_any_accepted":
			n.AcceptAny = true
		case flag == "ignore_sample":
			n.LastOnly = n.Parent == nil
		}
	}
	if f.Range == nil {
		return nil
	}
	var errLow, errHigh error
	if len(f.Range) == 2 {
		n.Low, errLow = parseNumber(f.Range[0])
		n.High, errHigh = parseNumber(f.Range[1])
	}
	if len(f.Range) != 2 || errLow != nil || errHigh != nil || n.Low > n.High {
		n.Low, n.High = math.Inf(-1), math.Inf(1)
		r.WarnAt(f.path, `the range %.40q is not used; write the lowest and the highest score, as in "range: 0 100"`, strings.Join(f.Range, " "))
	}
	return nil
}

// setCurrent reads a folder as 2025-09 does. One that is no group there has its parent's rules.
func (r *reader) setCurrent(f *folder, earlier map[string]*problem.Folder) error {
	n := f.node
	switch {
	case n.Parent == nil:
		n.Aggregation = problem.Sum
		return nil
	case f.name() == problem.SampleGroup:
		n.Aggregation, n.High, n.Break, n.Ignored = problem.PassFail, 0, true, true
		return nil
	case f.path == "data/secret":
		n.Aggregation, n.High = problem.Aggregation(cmp.Or(f.Aggregation, "sum")), f.MaxScore.or(100)
	case f.hasSettings && n.Parent.Path == "data/secret", f.MaxScore != nil:
		n.Aggregation, n.High = problem.Aggregation(cmp.Or(f.Aggregation, "pass-fail")), f.MaxScore.or(math.Inf(1))
	default:
		if n.Aggregation, n.Accept, n.Break = n.Parent.Aggregation, n.Parent.Accept, n.Parent.Break; n.Aggregation == problem.PassFail {
			n.High = 0
		}
		return nil
	}
	if n.Parent.Aggregation == problem.PassFail { // only the parent has a score
		n.Aggregation, n.High = problem.PassFail, 0
	}
	switch n.Low = 0; n.Aggregation {
	case problem.PassFail:
		n.Break = true
	case problem.Min:
		n.Accept, n.Break = n.High, len(f.children) == 0
	case problem.Sum:
		n.Accept = n.High / float64(f.size())
	default:
		return r.Errorf(f.path, "write pass-fail, sum or min as score_aggregation, not %.40q", n.Aggregation)
	}
	if n.High < 0 || math.IsInf(n.High, 1) && (n.Aggregation == problem.PassFail || !r.customValidator && len(f.direct) > 0) {
		return r.Errorf(f.path, "give this group a max_score of 0 or more, as an unbounded one needs sum or min, and a validator that gives scores")
	}
	for _, name := range f.RequirePass {
		if required := earlier["data/"+name]; required != nil {
			n.Requires = append(n.Requires, required)
		} else if name != problem.SampleGroup {
			return r.Errorf(f.path, "require_pass names %.60q, which is no earlier group; name one", name)
		}
	}
	return nil
}

// gradedGroups leaves the scores to the tree. It returns groups that have the points of
// the smallest folders whose scores add up to the whole. There are none if the score has
// no upper bound or is minimised, as points are neither.
func (r *reader) gradedGroups(root *folder) []draftGroup {
	g := r.Problem.Grading
	g.Decides = true
	for i, t := range r.Problem.Tests {
		if each := t.Folder.Accept; g.ToolScores && !g.Legacy && !math.IsInf(each, 1) {
			r.Problem.Tests[i].Rules.MaxScore = each
		}
	}
	if full, ok := g.FullScore(); !ok || g.Minimize || full <= 0 || full > problem.MaxPoints {
		return unscoredGroups(root)
	}
	return root.parts()
}

func (f *folder) parts() (groups []draftGroup) {
	n, counted := f.node, f.children
	if n.LastOnly {
		counted = counted[len(counted)-1:]
	}
	sum, divides := 0.0, !n.Custom && len(f.direct) == 0 && (n.Aggregation == problem.Sum || len(counted) == 1 && n.Aggregation != problem.PassFail)
	for _, child := range counted {
		sum, divides = sum+child.node.Best, divides && child.node.Best >= 0
	}
	if divides && math.Abs(sum-n.Best) < 1e-6 && f.name() != problem.SampleGroup {
		for _, child := range f.children {
			if slices.Contains(counted, child) {
				groups = append(groups, child.parts()...)
			} else {
				groups = append(groups, unscoredGroups(child)...)
			}
		}
		return groups
	}
	n.Group = f.name()
	if groups = unscoredGroups(f); len(groups) == 1 && n.Parent != nil {
		groups[0] = f.asGroup()
	} else if len(f.direct) == 0 {
		groups = append(groups, draftGroup{Group: problem.Group{Name: n.Group}, folder: f})
	}
	whole := &groups[slices.IndexFunc(groups, func(g draftGroup) bool { return g.folder == f })]
	whole.Points = n.Best
	for _, g := range groups {
		if g.folder != f {
			whole.Includes = append(whole.Includes, g.Name)
		}
	}
	return groups
}

// declared returns what a submission's folder and source say of its own result.
func (r *reader) declared(folder string, e problem.Entry) (d problem.Declared) {
	if g := r.Problem.Grading; g == nil || !g.Legacy {
		return d
	}
	d.Partial = folder == "partially_accepted"
	d.Verdict = map[string]string{"accepted": "AC", "partially_accepted": "AC", "wrong_answer": "WA", "time_limit_exceeded": "TLE", "run_time_error": "RTE"}[folder]
	source, _ := r.ReadText(e.Path) // a folder declares no grades
	_, rest, _ := strings.Cut(string(source), "@EXPECTED_GRADES@")
	line, _, _ := strings.Cut(rest, "\n")
	d.Grades = strings.FieldsFunc(strings.ToUpper(line), func(c rune) bool { return c < 'A' || c > 'Z' })
	return d
}
