package icpc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// splitTests divides the tests into groups. If judge's groups cannot reproduce the
// package's scores exactly, its own tree of folders gives them.
func (r *reader) splitTests(root *folder) ([]draftGroup, error) {
	if err := r.readGrading(root); err != nil {
		return nil, err
	}
	g, divide := r.Problem.Grading, currentGroups
	switch {
	case g == nil:
		return unscoredGroups(root), nil
	case !g.Scored, g.Minimize, g.Grader != nil:
		return r.gradedGroups(root), nil
	case g.Legacy:
		divide = r.legacyGroups
	}
	if groups, ok := divide(root); ok {
		return groups, nil
	}
	return r.gradedGroups(root), nil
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
// Here and below, ok is false if groups cannot express the scores.
func currentGroups(root *folder) (groups []draftGroup, ok bool) {
	for _, top := range root.children {
		if top.name() == problem.SampleGroup {
			groups = append(groups, top.asGroup())
			continue
		}
		mode := cmp.Or(top.Aggregation, "sum")
		switch grouped := slices.ContainsFunc(top.children, func(f *folder) bool { return f.hasSettings }); {
		case !grouped, mode == "pass-fail":
			return addGroup(groups, top, top.MaxScore.or(100), mode, top.RequirePass)
		case mode != "sum", len(top.direct) > 0:
			return nil, false
		}
		for _, f := range top.children {
			groups, ok = addGroup(groups, f, f.MaxScore.or(math.Inf(1)), cmp.Or(f.Aggregation, "pass-fail"), slices.Concat(top.RequirePass, f.RequirePass))
			if !ok {
				return nil, false
			}
		}
	}
	return groups, true
}

func addGroup(groups []draftGroup, f *folder, points float64, mode string, required []string) ([]draftGroup, bool) {
	if points < 0 || points > problem.MaxPoints {
		return nil, false
	}
	if nested := f.find(func(sub *folder) bool { return sub != f && sub.MaxScore != nil }); nested != nil && mode != "pass-fail" {
		return nil, false
	}
	g := f.asGroup()
	switch g.Points = points; mode {
	case "pass-fail":
	case "min":
		g.maxScore = points
	case "sum":
		g.ScorePerTest, g.maxScore = true, points/float64(f.size())
	default:
		return nil, false
	}
	for _, name := range required {
		// The groups are in the order of their paths.
		at, found := slices.BinarySearchFunc(groups, "data/"+name, func(q draftGroup, path string) int { return strings.Compare(q.folder.path, path) })
		switch {
		case found && !slices.Contains(g.Requires, groups[at].Name):
			g.Requires = append(g.Requires, groups[at].Name)
		case !found && name != problem.SampleGroup:
			return nil, false
		}
	}
	return append(groups, g), true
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
func (r *reader) legacyGroups(f *folder) (groups []draftGroup, ok bool) {
	if len(f.children) == 0 {
		g, ok := r.legacyLeaf(f)
		return []draftGroup{g}, ok
	}
	if len(f.direct) > 0 {
		return nil, false
	}
	children := f.children
	if f.path == "data" && slices.Contains(f.GraderFlags, "ignore_sample") && children[0].name() == problem.SampleGroup {
		groups, children = append(groups, children[0].asGroup()), children[1:]
	}
	var joined []draftGroup
	var before []string // the previous child's groups, if its failure rejects this folder
	for i, child := range children {
		more, ok := r.legacyGroups(child)
		if !ok {
			return nil, false
		}
		var names []string
		for _, g := range more {
			g.Requires, names = slices.Concat(g.Requires, before), append(names, g.Name)
			joined = append(joined, g)
		}
		if (f.OnReject != "continue" || !f.acceptsFailures()) && i+1 < len(children) {
			if before = names; child.find((*folder).acceptsFailures) != nil {
				return nil, false
			}
		}
	}
	differs := func(g draftGroup) bool {
		return g.ScorePerTest || g.Points != joined[0].Points || g.maxScore != joined[0].maxScore
	}
	switch mode := f.mode(); {
	case len(children) <= 1:
		return append(groups, joined...), true
	case mode == "sum":
	case mode == "avg" && (f.OnReject == "continue" || !f.acceptsFailures()):
		for i := range joined {
			joined[i].Points /= float64(len(children))
		}
	case mode == "min" && f.path != "data" && len(joined) == len(children) && !slices.ContainsFunc(joined, differs):
		g := f.asGroup()
		g.Points, g.maxScore = joined[0].Points, joined[0].maxScore
		return []draftGroup{g}, true
	default:
		return nil, false
	}
	// A folder that is not accepted scores nothing, so its points move to its last
	// group, which requires all the others.
	last, final := &joined[len(joined)-1], children[len(children)-1]
	for i := 0; !f.acceptsFailures() && joined[i].folder.from < final.from; i++ {
		if joined[i].Points > 0 && (r.validatorScores || final.find((*folder).acceptsFailures) != nil) {
			return nil, false
		}
		last.Points, joined[i].Points = last.Points+joined[i].Points, 0
	}
	return append(groups, joined...), true
}

func (r *reader) legacyLeaf(f *folder) (draftGroup, bool) {
	g, mode, each := f.asGroup(), f.mode(), f.AcceptScore.or(1)
	if f.size() == 1 {
		mode = "min"
	}
	if r.validatorScores { // the range is then all that bounds a test's score
		maxRange := f.node.High
		if mode != "sum" || maxRange == 0 {
			each = maxRange
		} else if math.Abs(each*float64(f.size())-maxRange) > 1e-6 {
			each = math.Inf(1)
		}
		g.maxScore = each
	}
	switch g.Points = each; {
	case each < 0, each > problem.MaxPoints, f.RejectScore.or(0) != 0:
		return g, false
	case mode == "min", each == 0:
	case !f.acceptsFailures() && !r.validatorScores: // a group that is not accepted scores nothing
		if mode == "sum" {
			g.Points *= float64(f.size())
		}
	case !f.acceptsFailures(), mode == "max", f.OnReject != "continue":
		return g, false
	case mode == "sum":
		g.ScorePerTest, g.Points = true, each*float64(f.size())
	default:
		g.ScorePerTest = true
	}
	return g, true
}
