package polygon

import (
	"errors"
	"fmt"
	"slices"
)

// passes reads Polygon's "Run solutions twice". The first run is interactive, and the file
// that the interactor writes is the input of the second: the program's own, or with
// "Interactive second invocation", which lists both runs in <runs>, the interactor's.
func (r *reader) passes() error {
	switch count := r.Judging.RunCount; {
	case count <= 1:
		return nil
	case count > 2:
		return fmt.Errorf("run-count is %d, and only Polygon's multi-pass problems of two runs are supported", count)
	case r.Interactor == nil:
		return errors.New("run-count is 2, but there is no interactor to write the second run's input; in Polygon, make the problem interactive")
	case len(r.Interactor.Runs) > 0 && !slices.Contains(r.Interactor.Runs, 1):
		return errors.New("the interactor's <runs> lack run 1, so nothing writes the second run's input")
	}
	p := r.Problem
	p.Passes, p.LastPassStandard = 2, !slices.Contains(r.Interactor.Runs, 2)
	if p.LastPassStandard && len(p.Checker.Tools) == 0 {
		p.Checker.CompareLog = true // nothing else would judge the second run
	}
	return nil
}
