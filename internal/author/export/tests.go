// Package export writes a problem out for other tools.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
)

// A ConflictError says that an export was refused, because it would have put two
// different files under one name, or the format would have changed a verdict.
type ConflictError struct{ message string }

func (e *ConflictError) Error() string { return e.message }

// Tests writes NAME.in and NAME.ans for every test into dir, flat, with "-" for
// "/". It makes jobs tests at once, or one a core if jobs is 0. A file that is
// already there must have the same content. After an error, dir is as it was.
func Tests(ctx context.Context, s *suite.Suite, dir string, jobs int) error {
	if err := s.Check(); err != nil {
		return err
	}
	stems, err := flatten(s.Problem.Tests)
	if err != nil {
		return err
	}
	st, err := newStage(dir)
	if err != nil {
		return err
	}
	defer st.remove()
	if err := st.addTests(ctx, s, s.Problem.Tests, stems, jobs); err != nil {
		return err
	}
	return st.publish()
}

// addTests stages each test's input and answer under its stem.
func (s *stage) addTests(ctx context.Context, from *suite.Suite, tests []problem.Test, stems []string, jobs int) error {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i, t := range tests {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			tc, err := from.Load(groupCtx, t)
			if err == nil {
				err = s.add(stems[i]+".in", func(w io.Writer) error { return tc.Input.Copy(groupCtx, w) })
			}
			if err == nil {
				err = s.add(stems[i]+".ans", func(w io.Writer) error { return tc.Answer.Copy(groupCtx, w) })
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func flatten(tests []problem.Test) ([]string, error) {
	stems, owners := make([]string, len(tests)), make(map[string]string, len(tests))
	for i, t := range tests {
		stems[i] = strings.ReplaceAll(t.Name, "/", "-")
		if other, taken := owners[stems[i]]; taken {
			return nil, &ConflictError{fmt.Sprintf("tests %q and %q would both be written as %q; rename one of them", other, t.Name, stems[i]+".in")}
		}
		owners[stems[i]] = t.Name
	}
	return stems, nil
}
