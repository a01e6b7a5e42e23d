package grade

import (
	"math"
	"slices"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

const (
	// fullScore is the worth of a problem whose groups have no points.
	fullScore = 100

	// never is the position of something that has not happened.
	never = math.MaxInt
)

// A scorer knows which tests have failed, and from that which can be skipped.
// Positions are indices into the problem's tests.
//
// Failures may arrive in any order. One from a test that later proves skippable
// changes nothing, because the scores that it counts in were already decided.
type scorer struct {
	tests     []problem.Test
	groups    []*groupState            // a group comes after those that it requires
	countsIn  map[string][]*groupState // by a test's group: that one, and those that include it
	firstFail int
	folders   *folderState // nil unless the problem has a Grading
	byFolders bool         // they give the scores
}

// A groupState is the state of one declared group.
type groupState struct {
	problem.Group
	requires   []*groupState
	dependents []*groupState

	firstFail int
	firstZero int // the first failure that earned no credit
	blocked   int // from here on, a group that it requires is broken
	decided   int // from here on, its tests can change no score
}

// broken returns the position from which the group cannot pass in full.
func (g *groupState) broken() int { return min(g.firstFail, g.blocked) }

func newScorer(p *problem.Problem) *scorer {
	s := &scorer{tests: p.Tests, countsIn: map[string][]*groupState{}, firstFail: never}
	if p.Grading != nil {
		s.folders, s.byFolders = newFolderState(p), p.Grading.Decides
	}
	byName := map[string]*groupState{}
	var declare func(name string) *groupState
	declare = func(name string) *groupState {
		if g := byName[name]; g != nil {
			return g
		}
		g := &groupState{Group: p.Group(name), firstFail: never, firstZero: never}
		byName[name] = g
		for _, counted := range append([]string{name}, g.Includes...) {
			s.countsIn[counted] = append(s.countsIn[counted], g)
		}
		for _, name := range g.Requires {
			required := declare(name) // the samples need no declaration
			g.requires = append(g.requires, required)
			required.dependents = append(required.dependents, g)
		}
		s.groups = append(s.groups, g)
		return g
	}
	for _, g := range p.Groups {
		declare(g.Name)
	}
	s.update()
	return s
}

// fail records that the test at a position failed, with some credit or none.
func (s *scorer) fail(at int, c result.Case) {
	if s.folders != nil && rejected(c) {
		s.folders.reject(at)
	}
	s.firstFail = min(s.firstFail, at)
	changed := false
	for _, g := range s.countsIn[s.tests[at].Group] {
		if at < g.firstZero {
			g.firstFail, changed = min(g.firstFail, at), true
			if c.Credit == 0 {
				g.firstZero = at
			}
		}
	}
	if changed {
		s.update()
	}
}

func (s *scorer) update() {
	for _, g := range s.groups {
		g.blocked = never
		for _, required := range g.requires {
			g.blocked = min(g.blocked, required.broken())
		}
	}
	for _, g := range slices.Backward(s.groups) {
		switch {
		case g.Points == 0:
			g.decided = -1
		case g.ScorePerTest:
			g.decided = g.blocked
		default:
			g.decided = min(g.firstZero, g.blocked) // until then its minimum can fall
		}
		for _, dependent := range g.dependents {
			g.decided = max(g.decided, min(g.broken(), dependent.decided))
		}
	}
}

// skippable reports whether failures before a position mean that its test can change
// neither the verdict nor the score.
func (s *scorer) skippable(at int) bool {
	if s.firstFail >= at || s.folders != nil && s.folders.needs(at) {
		return false
	}
	return s.byFolders || !slices.ContainsFunc(s.countsIn[s.tests[at].Group], func(g *groupState) bool { return g.decided >= at })
}

// score fills in the scores of r, whose verdict and cases are final. Only the
// selected tests count, and a group with none of them earns nothing.
func score(r *result.Result, p *problem.Problem, selected []int) {
	s := newScorer(p) // a new one, which has not seen the results that were dropped
	earned := map[string][]float64{}
	for _, at := range selected {
		c := &r.Cases[at]
		for _, g := range s.countsIn[c.Group] {
			earned[g.Name] = append(earned[g.Name], c.Earned())
		}
		if c.Verdict.Failed() {
			s.fail(at, *c)
		}
	}
	for _, g := range s.groups {
		group := result.Group{Name: g.Name, MaxScore: g.Points, Includes: g.Includes}
		switch shares := earned[g.Name]; {
		case g.blocked != never:
			i := slices.IndexFunc(g.requires, func(required *groupState) bool { return required.broken() == g.blocked })
			group.BlockedBy = g.requires[i].Name
		case shares == nil:
		case g.ScorePerTest:
			var sum float64
			for _, share := range shares {
				sum += share
			}
			group.Score = g.Points * (sum / float64(len(shares)))
		default:
			group.Score = g.Points * slices.Min(shares)
		}
		if g.Points > 0 {
			r.Score += group.Score
			r.MaxScore += group.MaxScore
			group.Score, group.MaxScore = round(group.Score), round(group.MaxScore)
			r.Groups = append(r.Groups, group)
		}
	}
	r.Score, r.MaxScore = round(r.Score), round(r.MaxScore)
	if r.Groups == nil {
		r.MaxScore = fullScore
		if r.Verdict == result.AC {
			r.Score = fullScore
		}
	}
}

// round drops the noise of binary fractions, so that 0.1 and 0.2 make 0.3.
func round(points float64) float64 { return math.Round(points*1e6) / 1e6 }
