package app

import (
	"context"
	"sync"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

// StartExplaining begins the checked build, so that it is made while the failure is shrunk. The
// caller must call explain once, with the smaller failure if there is one. That fills in the
// result's diagnosis, or says why there is none. It says nothing if no test failed or ctx has ended.
func (r *Run) StartExplaining(ctx context.Context) (explain func(smaller *stress.Result) (why string)) {
	first := r.firstFailed()
	if first.Case == nil || first.Case.Verdict == result.JE {
		return func(*stress.Result) string { return "" }
	}
	e := grade.NewExplainer(r.suite, r.prog, r.app.gradeOptions())
	var build sync.WaitGroup
	build.Go(func() { e.Prepare(ctx, first.Case) })
	return func(smaller *stress.Result) (why string) {
		defer build.Wait()
		failures := []grade.Failed{first}
		if smaller != nil {
			failures = []grade.Failed{smaller.Failed(), first}
		}
		r.Result.Diagnosis, why = r.app.explain(ctx, e, failures...)
		return why
	}
}

// explain gives an error as the reason for no diagnosis, since it must not change the verdict.
func (a *App) explain(ctx context.Context, e *grade.Explainer, failures ...grade.Failed) (*result.Diagnosis, string) {
	progress := a.ui.StartProgress()
	defer progress.Stop()
	progress.Doing("looking for the faulty line")
	d, why, err := e.Explain(ctx, failures...)
	switch {
	case ctx.Err() != nil:
		return nil, ""
	case err != nil:
		return nil, result.RedactError(err)
	}
	return d, why
}
