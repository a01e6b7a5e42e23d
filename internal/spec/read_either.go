package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// errNoMatch stands for a message while branches are tried, since most are thrown away.
var errNoMatch = errors.New("the branch does not match")

// A trial is where the reading goes back to after it tries a branch.
type trial struct {
	offset int64
	line   int
	mark   Mark
}

func (r *reader) either(e *Either) error {
	chosen, candidates := 0, 0
	for i, branch := range e.Branches {
		if r.mayStart(branch) {
			chosen, candidates = i, candidates+1
		}
	}
	r.spend(int64(len(e.Branches)))
	if candidates == 0 {
		return r.noBranch(e)
	}
	if candidates > 1 {
		var done bool
		if chosen, done = r.tryBranches(e); done {
			return nil
		}
	}
	if r.observer != nil {
		r.observer.Branch(e, chosen)
	}
	return r.nodes(e.Branches[chosen])
}

// firstItem returns the item that a branch starts with, if that is fixed text or a number in a fixed range.
func firstItem(branch []Node) *Item {
	if len(branch) == 0 {
		return nil
	}
	if line, ok := branch[0].(*Line); ok {
		if it := line.Items[0]; it.Kind == Literal || it.fixed && it.Count == nil {
			return it
		}
	}
	return nil
}

// mayStart reports whether the next value leaves a branch possible.
func (r *reader) mayStart(branch []Node) bool {
	switch it := firstItem(branch); {
	case it == nil:
		return true
	case it.Kind == Literal:
		return r.startsWith(it.Literal)
	default:
		value, size := scanNumber(r.ahead(maxNumberBytes), it.Var.Decimals)
		return size > 0 && !value.Less(it.lo) && !it.hi.Less(value)
	}
}

func (r *reader) noBranch(e *Either) error {
	var starts []string
	for _, branch := range e.Branches {
		it := firstItem(branch)
		start := quote(it.Literal)
		if it.Kind == Number {
			start = fmt.Sprintf("%s=%s..%s", it.Var.Name, it.Lo.Text, it.Hi.Text)
		}
		if !slices.Contains(starts, start) {
			starts = append(starts, start)
		}
	}
	return r.unexpected(strings.Join(starts, " or "))
}

// tryBranches returns the first of the branches that match the most, or else the one that
// got furthest. It leaves the reading as it found it, unless that branch is done.
func (r *reader) tryBranches(e *Either) (best int, done bool) {
	if r.trying == len(r.trials) {
		r.trials = append(r.trials, new(trial))
	}
	t, observer, doubt := r.trials[r.trying], r.observer, r.doubt
	t.offset, t.line = r.offset(), r.env.line
	r.env.Save(&t.mark)
	r.trying, r.observer = r.trying+1, nil
	matched, failed := int64(-1), int64(-1)
	for i, branch := range e.Branches {
		if !r.spend(int64(len(r.env.slots)+len(r.env.totals))) || !r.mayStart(branch) {
			continue
		}
		err := r.nodes(branch)
		if done = err == nil && e.oneLine && observer == nil; done {
			break
		}
		if err == nil && matched >= 0 && matched != r.offset() {
			doubt = e
		}
		switch {
		case err == nil && r.offset() > matched:
			best, matched = i, r.offset()
		case err != nil && matched < 0 && r.offset() > failed:
			best, failed = i, r.offset()
		}
		r.spend(16 + r.offset() - t.offset)
		r.at, r.env.line = int(t.offset-r.dropped), t.line
		r.env.Restore(&t.mark)
	}
	r.trying, r.observer, r.doubt = r.trying-1, observer, doubt
	return best, done
}

// isOneLine reports whether a branch is one line, and then perhaps rules.
func isOneLine(branch []Node) bool {
	if len(branch) == 0 {
		return false
	}
	_, isLine := branch[0].(*Line)
	return isLine && !hasLine(branch[1:])
}
