package icpc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// splitTests divides the tests into groups. If judge's groups cannot reproduce the
// package's scores exactly, the problem is judged without scores.
func (r *reader) splitTests(root *folder) ([]draftGroup, error) {
	if f := root.find(func(f *folder) bool { return f.Grading == "custom" }); f != nil {
		return nil, r.Errorf(f.path, `a custom grader ("grading: custom") is not supported`)
	}
	if !r.scoring {
		if f := root.find(func(f *folder) bool { return f.acceptsFailures() || slices.Contains(f.GraderFlags, "ignore_sample") }); f != nil {
			r.WarnAt(f.path, "grader_flags %q are not supported in a pass-fail problem, so every test must pass", strings.Join(f.GraderFlags, " "))
		}
		return unscoredGroups(root), nil
	}
	divide := r.currentGroups
	if r.legacy || root.find(func(f *folder) bool { return f.GraderFlags != nil || f.AcceptScore != nil || f.Range != nil }) != nil {
		divide = r.legacyGroups
	}
	groups, err := divide(root)
	if cmp.Or(r.config.Grading.Objective, r.config.Scoring.Objective) == "min" {
		err = r.Errorf(configFile, `a minimised score ("objective: min") is not supported`)
	}
	if err != nil {
		r.Warn("%v, so the problem is judged as pass or fail, without its scores", err)
		return unscoredGroups(root), nil //nolint:nilerr // the verdicts are still right
	}
	return groups, nil
}

func (f *folder) find(match func(*folder) bool) *folder {
	if match(f) {
		return f
	}
	for _, child := range f.children {
		if found := child.find(match); found != nil {
			return found
		}
	}
	return nil
}

// currentGroups scores as 2025-09 does: by max_score, score_aggregation and require_pass.
func (r *reader) currentGroups(root *folder) (groups []draftGroup, err error) {
	for _, top := range root.children {
		if top.name() == problem.SampleGroup {
			groups = append(groups, top.asGroup())
			continue
		}
		mode := cmp.Or(top.Aggregation, "sum")
		switch grouped := slices.ContainsFunc(top.children, func(f *folder) bool { return f.hasSettings }); {
		case !grouped, mode == "pass-fail":
			return r.addGroup(groups, top, top.MaxScore.or(100), mode, top.RequirePass)
		case mode != "sum":
			return nil, r.Errorf(top.path, "score_aggregation %.40q over groups is not supported", mode)
		case len(top.direct) > 0:
			return nil, r.Errorf(top.path, "tests beside groups are not supported")
		}
		for _, f := range top.children {
			groups, err = r.addGroup(groups, f, f.MaxScore.or(math.Inf(1)), cmp.Or(f.Aggregation, "pass-fail"), slices.Concat(top.RequirePass, f.RequirePass))
			if err != nil {
				return nil, err
			}
		}
	}
	return groups, nil
}

func (r *reader) addGroup(groups []draftGroup, f *folder, points float64, mode string, required []string) ([]draftGroup, error) {
	if points < 0 || points > problem.MaxPoints {
		return nil, r.Errorf(f.path, "an unbounded or negative max_score is not supported")
	}
	if nested := f.find(func(sub *folder) bool { return sub != f && sub.MaxScore != nil }); nested != nil && mode != "pass-fail" {
		return nil, r.Errorf(nested.path, "a group within a group is not supported")
	}
	g := f.asGroup()
	switch g.Points = points; mode {
	case "pass-fail":
	case "min":
		g.maxScore = points
	case "sum":
		g.ScorePerTest, g.maxScore = true, points/float64(f.size())
	default:
		return nil, r.Errorf(f.path, "score_aggregation %.40q is not supported", mode)
	}
	for _, name := range required {
		// The groups are in the order of their paths.
		at, found := slices.BinarySearchFunc(groups, "data/"+name, func(q draftGroup, path string) int { return strings.Compare(q.folder.path, path) })
		switch {
		case found && !slices.Contains(g.Requires, groups[at].Name):
			g.Requires = append(g.Requires, groups[at].Name)
		case !found && name != problem.SampleGroup:
			return nil, r.Errorf(f.path, "require_pass names %.60q, which is no earlier group", name)
		}
	}
	return append(groups, g), nil
}

// mode returns how the default grader aggregates scores.
func (f *folder) mode() string {
	for _, flag := range slices.Backward(f.GraderFlags) {
		if slices.Contains([]string{"sum", "avg", "min", "max"}, flag) {
			return flag
		}
	}
	return "sum"
}

// acceptsFailures reports whether the group can be accepted though a test in it is not.
func (f *folder) acceptsFailures() bool {
	return slices.Contains(f.GraderFlags, "accept_if_any_accepted") || slices.Contains(f.GraderFlags, "always_accept")
}

// legacyGroups scores f and all below it as the legacy default grader does.
func (r *reader) legacyGroups(f *folder) (groups []draftGroup, err error) {
	if len(f.children) == 0 {
		g, err := r.legacyLeaf(f)
		return []draftGroup{g}, err
	}
	if len(f.direct) > 0 {
		return nil, r.Errorf(f.path, "tests beside groups are not supported")
	}
	children := f.children
	if f.path == "data" && slices.Contains(f.GraderFlags, "ignore_sample") && children[0].name() == problem.SampleGroup {
		groups, children = append(groups, children[0].asGroup()), children[1:]
	}
	var joined []draftGroup
	var before []string // the previous child's groups, if its failure rejects this folder
	for i, child := range children {
		more, err := r.legacyGroups(child)
		if err != nil {
			return nil, err
		}
		var names []string
		for _, g := range more {
			g.Requires, names = slices.Concat(g.Requires, before), append(names, g.Name)
			joined = append(joined, g)
		}
		if (f.OnReject != "continue" || !f.acceptsFailures()) && i+1 < len(children) {
			if before = names; child.find((*folder).acceptsFailures) != nil {
				return nil, r.Errorf(child.path, "a group that accepts failures is not supported where its own failure would count")
			}
		}
	}
	differs := func(g draftGroup) bool {
		return g.ScorePerTest || g.Points != joined[0].Points || g.maxScore != joined[0].maxScore
	}
	switch mode := f.mode(); {
	case len(children) <= 1:
		return append(groups, joined...), nil
	case mode == "sum":
	case mode == "avg" && (f.OnReject == "continue" || !f.acceptsFailures()):
		for i := range joined {
			joined[i].Points /= float64(len(children))
		}
	case mode == "min" && f.path != "data" && len(joined) == len(children) && !slices.ContainsFunc(joined, differs):
		g := f.asGroup()
		g.Points, g.maxScore = joined[0].Points, joined[0].maxScore
		return []draftGroup{g}, nil
	default:
		return nil, r.Errorf(f.path, "the grader flag %q over these groups is not supported", mode)
	}
	// A folder that is not accepted scores nothing, so its points move to its last
	// group, which requires all the others.
	last, final := &joined[len(joined)-1], children[len(children)-1]
	for i := 0; !f.acceptsFailures() && joined[i].folder.from < final.from; i++ {
		if joined[i].Points > 0 && (r.validatorScores || final.find((*folder).acceptsFailures) != nil) {
			return nil, r.Errorf(joined[i].folder.path, "points that count only if a later group is accepted are not supported")
		}
		last.Points, joined[i].Points = last.Points+joined[i].Points, 0
	}
	return append(groups, joined...), nil
}

func (r *reader) legacyLeaf(f *folder) (draftGroup, error) {
	g, mode, each := f.asGroup(), f.mode(), f.AcceptScore.or(1)
	if f.size() == 1 {
		mode = "min"
	}
	if r.validatorScores { // the range is then all that bounds a test's score
		maxRange := math.Inf(1)
		if len(f.Range) == 2 {
			if high, err := parseNumber(f.Range[1]); err == nil {
				maxRange = high
			}
		}
		if mode != "sum" || maxRange == 0 {
			each = maxRange
		} else if math.Abs(each*float64(f.size())-maxRange) > 1e-6 {
			each = math.Inf(1)
		}
		g.maxScore = each
	}
	switch g.Points = each; {
	case each < 0 || each > problem.MaxPoints:
		return g, r.Errorf(f.path, "an unbounded or negative score for a test is not supported")
	case f.RejectScore.or(0) != 0:
		return g, r.Errorf(f.path, "a reject_score other than 0 is not supported")
	case mode == "min", each == 0:
	case !f.acceptsFailures() && !r.validatorScores: // a group that is not accepted scores nothing
		if mode == "sum" {
			g.Points *= float64(f.size())
		}
	case !f.acceptsFailures():
		return g, r.Errorf(f.path, "the grader flag %q on a validator's scores without accept_if_any_accepted is not supported", mode)
	case mode == "max":
		return g, r.Errorf(f.path, `the grader flag "max" is not supported`)
	case f.OnReject != "continue":
		return g, r.Errorf(f.path, `the grader flag %q with "on_reject: break" is not supported`, mode)
	case mode == "sum":
		g.ScorePerTest, g.Points = true, each*float64(f.size())
	default:
		g.ScorePerTest = true
	}
	return g, nil
}
