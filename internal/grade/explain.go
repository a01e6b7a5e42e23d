package grade

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/diagnose"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// tinyInput is the largest input on which a TLE suggests a bug, rather than a slow algorithm.
const tinyInput = 4 * units.KiB

// A Failed is a failure and the way to the test case that it happened on.
type Failed struct {
	Case *result.Case
	Load func(context.Context) (testcase.Case, error)
}

// FirstFailed returns the first failure of a run on the tests of s. Its Case is nil if there is none.
func FirstFailed(s *suite.Suite, r *result.Result) Failed {
	c := r.FirstFailure()
	return Failed{c, func(ctx context.Context) (testcase.Case, error) {
		tests := s.Problem.Tests
		return s.Load(ctx, tests[slices.IndexFunc(tests, func(t problem.Test) bool { return t.Name == c.Name })])
	}}
}

// explain adds the diagnosis of the first failure to r. That none was found is cached too.
// An error must not change the verdict, so it becomes a note.
func (g *grading) explain(ctx context.Context, r *result.Result) {
	first, e := FirstFailed(g.suite, r), NewExplainer(g.suite, g.prog, g.Options)
	if first.Case == nil || e.obstacle(first.Case) != "" {
		return
	}
	if g.results != nil && g.results.byName().Get(g.results.diagnosisKey(first.Case), &r.Diagnosis) {
		return
	}
	var err error
	r.Cached = false
	r.Diagnosis, err = e.diagnose(ctx, first)
	r.ExplainFailed = err != nil || g.prog.LacksSanitizers()
	if err != nil {
		r.Note = strings.TrimSpace(r.Note + "\nno line to name: " + display.ValidUTF8([]byte(result.RedactError(err))))
	}
	if g.results != nil && !r.ExplainFailed && ctx.Err() == nil {
		g.results.byName().Put(g.results.diagnosisKey(first.Case), r.Diagnosis)
	}
}

// An Explainer names the cause and the line of a program's failures.
type Explainer struct {
	suite         *suite.Suite
	prog, checked *program.Program // the same, if it has no checked build
	limits        problem.Limits
	judgedUnder   problem.Limits // wider than limits, if the checked build was judged
}

// NewExplainer returns the explainer of a program that was judged with these options.
func NewExplainer(s *suite.Suite, prog *program.Program, o Options) *Explainer {
	limits := o.Limits(s, prog.Language())
	return &Explainer{s, prog.Ordinary(), prog.Checked(), limits, limitsFor(prog, limits)}
}

// Prepare makes the checked build, if explaining c will need it. Explain reports any error.
func (e *Explainer) Prepare(ctx context.Context, c *result.Case) {
	if e.checked != e.prog && e.obstacle(c) == "" {
		_ = e.checked.Build(ctx)
	}
}

// Explain returns the diagnosis of the first of the failures that has one. Otherwise it says
// why there is none. An error means that the checked build could not be made or run.
func (e *Explainer) Explain(ctx context.Context, failures ...Failed) (d *result.Diagnosis, why string, err error) {
	for _, f := range failures {
		if why = e.obstacle(f.Case); why != "" {
			continue
		}
		if d, err = e.diagnose(ctx, f); d != nil || err != nil {
			return d, "", err
		}
		switch {
		case e.checked != e.prog:
			why = "the checked build found no fault on this input"
		case e.prog.Sources() == nil:
			why = "an executable has no checked build; give the source in its place"
		default:
			why = "the program left no trace of an error"
		}
	}
	return nil, why, nil
}

// obstacle says why a failure is not to be explained, or returns "".
func (e *Explainer) obstacle(c *result.Case) string {
	switch {
	case c.Hidden:
		return "the test is hidden"
	case c.Verdict == result.JE:
		return "the program is not at fault"
	case c.Failure == nil:
		return "the program ran well, and only its score fell short"
	case c.Verdict == result.TLE && inputSize(c.Failure) > tinyInput:
		return "on an input this large, the program may just be slow"
	}
	return ""
}

// diagnose reads the trace that the failure has kept, and runs its input again if that may tell more.
func (e *Explainer) diagnose(ctx context.Context, f Failed) (*result.Diagnosis, error) {
	c, run := f.Case, traceOf(f.Case)
	kept := diagnose.Find(e.prog, run)
	tracing := e.tracing(c)
	prog := e.checked.Traced(tracing)
	if e.checked == e.prog {
		partial := c.Failure.Stderr.Before > 0 || kept != nil && kept.Line == 0
		if !diagnose.Reads(prog) || !partial && tracing == (program.Tracing{}) {
			return kept, nil
		}
	}
	if err := prog.Build(ctx); err != nil {
		return nil, err
	}
	tc, err := f.Load(ctx)
	if err != nil {
		return nil, err
	}
	_, err = fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		var stderr spool.Ends
		o, err := e.suite.Run(ctx, kind.Request{Program: prog, Limits: runLimits(e.widened()), Case: tc, Output: io.Discard, Stderr: &stderr})
		if err != nil {
			return true, err
		}
		if o.Interactive && o.Failure == "" && o.Run.Status != runner.OK {
			stderr = spool.Ends{} // the interactor had left, so the program failed only for lack of a reply
		}
		run.Stderr, run.Crashed = stderr.String(), o.Run.Status == runner.Failed || o.Run.Status == runner.Signaled
		run.Stuck = isStuck(c) && o.Run.Status != runner.OK
		return o.Run.Status != runner.OK, nil
	})
	if err != nil {
		return nil, err
	}
	d := diagnose.Find(prog, run)
	if d != nil && c.Verdict == result.WA && e.checked != e.prog && diagnose.IsStackOverflow(d) {
		d = nil // the recursion ends, and only the checks have made its frames too large
	}
	return cmp.Or(d, kept), nil
}

// tracing returns what a runtime needs to report a failure that may be an endless recursion or loop.
func (e *Explainer) tracing(c *result.Case) (t program.Tracing) {
	const maxStack = 128 * units.MiB // the JVM takes a second and five times that memory to report its overflow
	if e.prog.Sources() == nil {
		return t
	}
	if c.Verdict == result.MLE || c.Failure.Signal == "SIGSEGV" || c.Verdict == result.TLE && c.MemoryKiB*units.KiB > e.limits.Memory/8 {
		t.Stack = min(e.limits.Memory/4, maxStack)
	}
	if c.Verdict == result.TLE && diagnose.FindsLoops(e.prog) || isStuck(c) && e.checked != e.prog {
		t.After = e.limits.Time / 2
	}
	return t
}

// widened returns limits that leave room for the checks and for a report.
func (e *Explainer) widened() problem.Limits {
	const goStack = 1280 * units.MiB // what Go has used when it reports a stack overflow
	l := e.limits
	l.Time, l.Memory, l.Output = max(2*l.Time+2*time.Second, e.judgedUnder.Time), max(3*l.Memory, goStack), l.Output+units.MiB
	return l
}

// traceOf returns what a failure has kept of how its run ended.
func traceOf(c *result.Case) diagnose.Run {
	f := c.Failure
	return diagnose.Run{
		Stderr: f.Stderr.Text, Crashed: f.ExitCode != 0 || f.Signal != "", Unfinished: isUnfinished(c),
		Stuck: isStuck(c),
	}
}

// isStuck reports whether the program broke a limit on a tiny input.
func isStuck(c *result.Case) bool {
	return (c.Verdict == result.TLE || c.Verdict == result.MLE || c.Verdict == result.OLE) && inputSize(c.Failure) <= tinyInput
}

// isUnfinished reports whether the program ended well, and its output is only the start of the answer.
func isUnfinished(c *result.Case) bool {
	got := c.Failure.Got
	return isSilent(c) || c.Verdict == result.WA && got.Mark != nil && got.After == 0 && strings.TrimSpace(got.Text[got.Mark.Index:]) == ""
}

// isSilent reports whether the program ended well, with nothing on stdout.
func isSilent(c *result.Case) bool {
	return c.Verdict == result.WA && !c.Failure.Interactive && strings.TrimSpace(c.Failure.Got.Text) == ""
}
