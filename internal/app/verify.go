package app

import (
	"context"
	"slices"

	"github.com/judge/judge/internal/author/verify"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
)

// Verify checks the named problems, or else all that the catalog lists. It calls done
// with each result as soon as that is known. If public, others will read the results, so hidden
// drivers stay hidden.
func (a *App) Verify(ctx context.Context, names []string, public bool, done func(r *verify.Result, last bool)) (*report.Verification, error) {
	if flag := a.Overrides.Flag(); flag != "" && len(names) != 1 {
		return nil, Usagef("%s changes one problem; name exactly one", flag)
	}
	a.startRunner()
	a.needsSpec = true
	problems, broken, err := a.problemsToVerify(names)
	if err != nil {
		return nil, err
	}
	all := &report.Verification{Sound: len(broken) == 0, Problems: []*verify.Result{}, Broken: []string{}}
	for _, err := range broken {
		all.Broken = append(all.Broken, err.Error())
	}
	a.warnAll(all.Broken)
	for i, p := range problems {
		if p.Drivers != nil && !public {
			p.Drivers.Hidden = false
		}
		r, err := a.verifyProblem(ctx, p)
		if err != nil {
			return nil, err
		}
		all.Problems, all.Sound = append(all.Problems, r), all.Sound && r.Sound
		done(r, i == len(problems)-1)
	}
	return all, nil
}

func (a *App) problemsToVerify(names []string) (problems []*problem.Problem, broken []error, err error) {
	if len(names) == 0 {
		problems, broken, err = a.listProblems()
		problems = slices.DeleteFunc(problems, func(p *problem.Problem) bool {
			a.warnAll(p.Warnings)
			err := p.RequireAnswers()
			if err != nil {
				broken = append(broken, err)
			}
			return err != nil
		})
	}
	for _, name := range names {
		p, err := a.openProblem(name)
		if err != nil {
			return nil, nil, err
		}
		a.onClose(p.Close)
		if err := p.RequireAnswers(); err != nil {
			return nil, nil, usage(err)
		}
		problems = append(problems, p)
	}
	return problems, broken, err
}

func (a *App) verifyProblem(ctx context.Context, p *problem.Problem) (*verify.Result, error) {
	a.replaceLimits(p)
	s, err := a.openSuite(p)
	if err != nil {
		return nil, err
	}
	a.warnAll(p.VerifyWarnings)
	if s, err = a.withTimeLimit(ctx, s); err != nil {
		return nil, err
	}
	a.announce(s)
	progress := a.ui.StartProgress()
	defer progress.Stop()
	return verify.Run(ctx, s, verify.Options{
		Jobs:     a.jobs(),
		Progress: func(done, total int, doing string) { progress.Count(done, 0, total, doing) },
	})
}
