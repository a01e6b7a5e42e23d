package submission

import (
	"cmp"
	"maps"
	"slices"

	"github.com/judge/judge/internal/result"
)

// An ungraded is work that cannot be graded. Whether it becomes a submission is known
// only once all the others are.
type ungraded struct {
	Entry // its Problem is "" if nothing names one

	// A name in the named layout may be no person's, so some need more evidence.
	ifClass              bool // there are several other authors
	ifAuthorsHaveFolders bool // others have WHO/PROBLEM
}

func (f *finder) addUngraded(p *person, problem string, reason error) {
	f.ungraded = append(f.ungraded, ungraded{Entry: p.entry(problem, reason)})
}

// settleUngraded gives a submission to each person who has none for the problem of their
// ungraded work. Work that names no problem counts for the one that most people solved.
func (f *finder) settleUngraded() {
	type key struct {
		result.Person
		problem string // "" for any
	}
	has, authors, counts := map[key]bool{}, map[string]bool{}, map[string]int{}
	mark := func(e Entry) {
		has[key{e.person(), e.Problem}], has[key{e.person(), ""}] = true, true
		counts[e.Problem]++
	}
	for _, e := range f.Entries {
		mark(e)
		authors[e.Author] = true
	}
	usual := ""
	for _, problem := range slices.Sorted(maps.Keys(counts)) {
		if counts[problem] > counts[usual] {
			usual = problem
		}
	}
	// Work that names a problem goes first, since its reason says more.
	slices.SortStableFunc(f.ungraded, func(a, b ungraded) int { return cmp.Compare(b.Problem, a.Problem) })
	listed := map[string]bool{}
	for _, u := range f.ungraded {
		e := u.Entry
		e.Problem = cmp.Or(e.Problem, usual)
		switch doubtful := u.ifClass || u.ifAuthorsHaveFolders; {
		case u.ifClass && len(authors) < 2, u.ifAuthorsHaveFolders && !f.authorsHaveFolders:
		case has[key{e.person(), u.Problem}]:
			if len(u.all) > 0 && !doubtful {
				f.skip(e.Path, e.Reason)
			}
		case e.Problem == "":
			if !doubtful {
				f.skip(e.Path, e.Reason)
			}
		default:
			mark(e)
			f.Entries, listed[e.Path] = append(f.Entries, e), true
		}
	}
	f.Skipped = slices.DeleteFunc(f.Skipped, func(s result.Skipped) bool { return listed[s.Path] })
}
