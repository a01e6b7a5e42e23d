package grade

import (
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// rejected reports whether a package takes a test as failed. It accepts one that is partly right.
func rejected(c result.Case) bool { return c.Verdict.Failed() && c.Score == nil && c.Credit == 0 }

// A folderState knows which tests the package's own result can do without. Like a scorer, it
// takes failures in any order. It asks no grader, so it keeps any test that one might want.
type folderState struct {
	tests    []problem.Test
	end      map[*problem.Folder]int // the position after the folder's last test
	cut      map[*problem.Folder]int // from here on, its tests do not count
	rejected map[*problem.Folder]bool
}

func newFolderState(p *problem.Problem) *folderState {
	s := &folderState{p.Tests, map[*problem.Folder]int{}, map[*problem.Folder]int{}, map[*problem.Folder]bool{}}
	for at, t := range p.Tests {
		for f := t.Folder; f != nil; f = f.Parent {
			s.end[f], s.cut[f] = at+1, never
		}
	}
	return s
}

// reject records that the test at a position was rejected, and so each folder that is sure to be.
func (s *folderState) reject(at int) {
	next := at + 1 // the position of the item after the rejected one
	for f := s.tests[at].Folder; f != nil; next, f = s.end[f], f.Parent {
		if f.Break {
			s.cut[f] = min(s.cut[f], next)
		}
		if f.Custom || f.AlwaysAccept || f.AcceptAny {
			return
		}
		s.rejected[f] = true
	}
}

// needs reports whether the test at a position may count, given the failures before it.
func (s *folderState) needs(at int) bool {
	for f := s.tests[at].Folder; f != nil; f = f.Parent {
		if s.cut[f] <= at {
			return false
		}
		for _, required := range f.Requires {
			if s.rejected[required] {
				return false
			}
		}
	}
	return true
}
