package grade

import (
	"context"
	"time"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/diagnose"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// limitsFor returns the limits under which prog is judged. A checked build gets wider ones.
func limitsFor(prog *program.Program, l problem.Limits) problem.Limits {
	if prog.Ordinary() != prog {
		l.Time, l.Memory, l.Output = 5*l.Time+2*time.Second, max(3*l.Memory, units.GiB), l.Output+units.MiB
	}
	return l
}

// judgeChecked judges a checked build. No limit is wide enough for every correct program, so a
// test on which it runs out of time, memory or stack is left to the ordinary build.
func (t *testRun) judgeChecked(ctx context.Context) error {
	checked, ordinary := *t, *t
	checked.request.Limits, checked.trace = runLimits(limitsFor(t.request.Program, t.limits)), &spool.Ends{}
	ordinary.request.Program = t.request.Program.Ordinary()
	if err := checked.judgeBuild(ctx); err != nil {
		return err
	}
	c := &checked.result
	exhausted := c.Verdict == result.TLE || c.Verdict == result.MLE
	if c.Verdict == result.RE {
		run := traceOf(c)
		run.Stderr = checked.trace.String()
		if d := diagnose.Find(t.request.Program, run); d != nil {
			c.Message, exhausted = inPass(c.Failure.Pass, d.Message), diagnose.IsStackOverflow(d)
		}
	}
	if *t = checked; !exhausted {
		return nil
	}
	if err := ordinary.judgeBuild(ctx); err != nil {
		return err
	}
	if v := ordinary.result.Verdict; v == result.AC || v == result.WA || v != c.Verdict && c.Verdict != result.RE {
		*t = ordinary
		t.suite.Builder.Warn("on some tests the checked build ran out of time, memory or stack, so the ordinary build was judged there\n" +
			"a higher --time-limit or --memory-limit may let it finish")
	}
	return nil
}
