package kind

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

const passInMemory = 512 * units.KiB // a longer output of a pass goes to disk

// passes runs a program several times on one test, each time as another kind does. Every
// pass is a run of its own, with a new scratch folder and the whole of each limit.
//
// The problem's tool writes each further pass's input. An ICPC checker or interactor writes
// nextpass.in, and gives the verdict when it writes none. A testlib interactor, as in
// Polygon, writes its log; then all passes are run, and the checker judges the last.
type passes struct {
	p   *problem.Problem
	one Kind // of a single pass
}

func (passes) Name() string { return "multi-pass" }

func (k passes) Output() Output {
	if k.p.ChecksLog() {
		return ToolOutput
	}
	return NoOutput
}

func (k passes) Tool() (string, *problem.Tool) {
	if role, tool := k.one.Tool(); tool != nil {
		return role, tool
	}
	return "checker", &k.p.Checker.Tools[0]
}

func (k passes) Settings() string {
	return fmt.Sprintf("%d passes, last is standard: %t, %s", k.p.Passes, k.p.LastPassStandard, k.one.Settings())
}

func (k passes) Run(ctx context.Context, r Request) (*Outcome, error) {
	testInput := r.Case.Input
	r.Tool.Pass = &protocol.Pass{}
	var peak runner.Result
	var partly *protocol.CheckResult // the least credit that a testlib interactor gave an earlier pass
	for n := 1; ; n++ {
		o, next, err := k.runPass(ctx, r, n)
		if err != nil {
			return nil, fmt.Errorf("pass %d: %w", n, err)
		}
		peak.CPU, peak.Wall, peak.Memory = max(peak.CPU, o.Run.CPU), max(peak.Wall, o.Run.Wall), max(peak.Memory, o.Run.Memory)
		if partly != nil && (o.Check == nil || partly.Credit < o.Check.Credit) {
			o.Check, o.CheckedBy = partly, r.Tool.String()
		}
		if next == nil {
			o.Run.CPU, o.Run.Wall, o.Run.Memory = peak.CPU, peak.Wall, peak.Memory
			o.Input, o.Pass, o.PassInput = testInput, n, r.Case.Input
			return o, nil
		}
		if n == k.p.Passes {
			return nil, fmt.Errorf("%s failed: it wrote nextpass.in in pass %d, the last that the problem allows; "+
				"raise passes in problem.toml, or limits.validation_passes in problem.yaml", &r.Tool, n)
		}
		if r.Tool.Protocol == problem.Testlib && !o.Check.Accepted() {
			partly = o.Check
		}
		r.Tool.Pass, r.Case.Input = next, testcase.Bytes(next.Input)
	}
}

// runPass runs pass n, and returns the next one. If there is none, it writes r.Output.
func (k passes) runPass(ctx context.Context, r Request, n int) (o *Outcome, next *protocol.Pass, err error) {
	one, last := k.one, n == k.p.Passes
	if last && k.p.LastPassStandard {
		one = standard{}
	}
	final, output := r.Output, spool.New(passInMemory, r.Cache.Temp)
	defer output.Close()
	r.Output = output
	o, err = one.Run(ctx, r)
	if err = cmp.Or(output.Err(), err); err != nil {
		return nil, nil, err
	}

	switch {
	case o.Failure != "":
	case r.Tool.Protocol == problem.ICPC:
		if o.Check == nil {
			if o.Check, err = checkPass(ctx, r, output.Reader()); err != nil {
				return nil, nil, err
			}
			o.CheckedBy = r.Tool.String()
		}
		next = o.Check.Next
	case !last && o.Check.Credit > 0:
		next = &protocol.Pass{}
		next.Input, err = io.ReadAll(output.Reader())
	}
	if next == nil {
		_, err = io.Copy(final, output.Reader())
	}
	return o, next, err
}

// checkPass has the checker judge the output of a pass, against that pass's input.
func checkPass(ctx context.Context, r Request, output *io.SectionReader) (*protocol.CheckResult, error) {
	input, answer, release, err := r.Case.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	check, err := r.Tool.Check(ctx, input, answer, output)
	return &check, err
}
