package icpc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

const maxPoints = 1e9

// parts divides the tests into groups. Scores that judge's groups cannot give
// exactly are not given at all.
func (r *reader) parts(root *folder) ([]part, error) {
	if f := root.find(func(f *folder) bool { return f.Grading == "custom" }); f != nil {
		return nil, r.errorf(f.path, `a custom grader ("grading: custom") is not supported`)
	}
	if !r.scoring {
		if f := root.find(func(f *folder) bool { return f.forgives() || slices.Contains(f.GraderFlags, "ignore_sample") }); f != nil {
			r.warn(f.path, "grader_flags %q are not supported in a pass-fail problem, so every test must pass", strings.Join(f.GraderFlags, " "))
		}
		return plainParts(root), nil
	}
	divide := r.currentParts
	if r.legacy || root.find(func(f *folder) bool { return f.GraderFlags != nil || f.AcceptScore != nil || f.Range != nil }) != nil {
		divide = r.legacyParts
	}
	parts, err := divide(root)
	if cmp.Or(r.config.Grading.Objective, r.config.Scoring.Objective) == "min" {
		err = r.errorf(configFile, `a minimised score ("objective: min") is not supported`)
	}
	if err != nil {
		r.p.Warnings = append(r.p.Warnings, err.Error()+", so the problem is judged as pass or fail, without its scores")
		return plainParts(root), nil //nolint:nilerr // the verdicts stand
	}
	return parts, nil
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

// currentParts follows max_score, score_aggregation and require_pass.
func (r *reader) currentParts(root *folder) (parts []part, err error) {
	for _, top := range root.children {
		if top.name() == problem.SampleGroup {
			parts = append(parts, top.whole())
			continue
		}
		mode := cmp.Or(top.Aggregation, "sum")
		switch grouped := slices.ContainsFunc(top.children, func(f *folder) bool { return f.declared }); {
		case !grouped, mode == "pass-fail":
			return r.addPart(parts, top, top.MaxScore.or(100), mode, top.RequirePass)
		case mode != "sum":
			return nil, r.errorf(top.path, "score_aggregation %.40q over groups is not supported", mode)
		case len(top.own) > 0:
			return nil, r.errorf(top.path, "tests beside groups are not supported")
		}
		for _, f := range top.children {
			parts, err = r.addPart(parts, f, f.MaxScore.or(math.Inf(1)), cmp.Or(f.Aggregation, "pass-fail"), slices.Concat(top.RequirePass, f.RequirePass))
			if err != nil {
				return nil, err
			}
		}
	}
	return parts, nil
}

func (r *reader) addPart(parts []part, f *folder, points float64, mode string, required []string) ([]part, error) {
	if points < 0 || points > maxPoints {
		return nil, r.errorf(f.path, "an unbounded or negative max_score is not supported")
	}
	if nested := f.find(func(g *folder) bool { return g != f && g.MaxScore != nil }); nested != nil && mode != "pass-fail" {
		return nil, r.errorf(nested.path, "a group within a group is not supported")
	}
	p := f.whole()
	switch p.Points = points; mode {
	case "pass-fail":
	case "min":
		p.maxScore = points
	case "sum":
		p.Each, p.maxScore = true, points/float64(f.size())
	default:
		return nil, r.errorf(f.path, "score_aggregation %.40q is not supported", mode)
	}
	for _, name := range required {
		at := slices.IndexFunc(parts, func(q part) bool { return q.folder.path == "data/"+name })
		switch {
		case at >= 0 && !slices.Contains(p.Requires, parts[at].Name):
			p.Requires = append(p.Requires, parts[at].Name)
		case at < 0 && name != problem.SampleGroup:
			return nil, r.errorf(f.path, "require_pass names %.60q, which is no earlier group", name)
		}
	}
	return append(parts, p), nil
}

// mode returns how the default grader joins scores.
func (f *folder) mode() string {
	for _, flag := range slices.Backward(f.GraderFlags) {
		if slices.Contains([]string{"sum", "avg", "min", "max"}, flag) {
			return flag
		}
	}
	return "sum"
}

// forgives reports whether the group can be accepted though a test in it is not.
func (f *folder) forgives() bool {
	return slices.Contains(f.GraderFlags, "accept_if_any_accepted") || slices.Contains(f.GraderFlags, "always_accept")
}

// legacyParts follows the default grader through f and all below it.
func (r *reader) legacyParts(f *folder) (parts []part, err error) {
	if len(f.children) == 0 {
		p, err := r.legacyLeaf(f)
		return []part{p}, err
	}
	if len(f.own) > 0 {
		return nil, r.errorf(f.path, "tests beside groups are not supported")
	}
	children := f.children
	if f.path == "data" && slices.Contains(f.GraderFlags, "ignore_sample") && children[0].name() == problem.SampleGroup {
		parts, children = append(parts, children[0].whole()), children[1:]
	}
	var joined []part
	var before []string // the groups of the last child, if its failure ends this folder
	for i, child := range children {
		more, err := r.legacyParts(child)
		if err != nil {
			return nil, err
		}
		var names []string
		for _, p := range more {
			p.Requires, names = slices.Concat(p.Requires, before), append(names, p.Name)
			joined = append(joined, p)
		}
		if (f.OnReject != "continue" || !f.forgives()) && i+1 < len(children) {
			if before = names; child.find((*folder).forgives) != nil {
				return nil, r.errorf(child.path, "a group that accepts failures is not supported where its own failure would count")
			}
		}
	}
	differs := func(p part) bool { return p.Each || p.Points != joined[0].Points || p.maxScore != joined[0].maxScore }
	switch mode := f.mode(); {
	case len(children) <= 1:
		return append(parts, joined...), nil
	case mode == "sum":
	case mode == "avg" && (f.OnReject == "continue" || !f.forgives()):
		for i := range joined {
			joined[i].Points /= float64(len(children))
		}
	case mode == "min" && f.path != "data" && len(joined) == len(children) && !slices.ContainsFunc(joined, differs):
		p := f.whole()
		p.Points, p.maxScore = joined[0].Points, joined[0].maxScore
		return []part{p}, nil
	default:
		return nil, r.errorf(f.path, "the grader flag %q over these groups is not supported", mode)
	}
	// A folder that is not accepted scores nothing, so the points wait for its last
	// group, which requires all the others.
	last, final := &joined[len(joined)-1], children[len(children)-1]
	for i := 0; !f.forgives() && joined[i].folder.from < final.from; i++ {
		if joined[i].Points > 0 && (r.ownScores || final.find((*folder).forgives) != nil) {
			return nil, r.errorf(joined[i].folder.path, "points that count only if a later group is accepted are not supported")
		}
		last.Points, joined[i].Points = last.Points+joined[i].Points, 0
	}
	return append(parts, joined...), nil
}

func (r *reader) legacyLeaf(f *folder) (part, error) {
	p, mode, each := f.whole(), f.mode(), f.AcceptScore.or(1)
	if f.size() == 1 {
		mode = "min"
	}
	if r.ownScores { // the range is then all that bounds a test's score
		most := math.Inf(1)
		if len(f.Range) == 2 {
			if high, err := parseNumber(f.Range[1]); err == nil {
				most = high
			}
		}
		if mode != "sum" || most == 0 {
			each = most
		} else if math.Abs(each*float64(f.size())-most) > 1e-6 {
			each = math.Inf(1)
		}
		p.maxScore = each
	}
	switch p.Points = each; {
	case each < 0 || each > maxPoints:
		return p, r.errorf(f.path, "an unbounded or negative score for a test is not supported")
	case f.RejectScore.or(0) != 0:
		return p, r.errorf(f.path, "a reject_score other than 0 is not supported")
	case mode == "min", each == 0:
	case !f.forgives() && !r.ownScores: // a group that is not accepted scores nothing
		if mode == "sum" {
			p.Points *= float64(f.size())
		}
	case !f.forgives():
		return p, r.errorf(f.path, "the grader flag %q on a validator's scores without accept_if_any_accepted is not supported", mode)
	case mode == "max":
		return p, r.errorf(f.path, `the grader flag "max" is not supported`)
	case f.OnReject != "continue":
		return p, r.errorf(f.path, `the grader flag %q with "on_reject: break" is not supported`, mode)
	case mode == "sum":
		p.Each, p.Points = true, each*float64(f.size())
	default:
		p.Each = true
	}
	return p, nil
}
