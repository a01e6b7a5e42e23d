package suite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

const (
	graderRole   = "grader"
	graderOutput = 64 * units.KiB // it prints one line
)

// A Grade is an ICPC verdict and a score, as a grader reads and prints them.
type Grade struct {
	Verdict string
	Score   float64
}

// AskGrader returns what the package's grader makes of a folder's items.
func (s *Suite) AskGrader(ctx context.Context, f *problem.Folder, items []Grade) (Grade, error) {
	var input strings.Builder
	for _, item := range items {
		score := strconv.FormatFloat(item.Score, 'f', -1, 64)
		if !strings.Contains(score, ".") {
			score += ".0" // as problemtools writes it
		}
		fmt.Fprintln(&input, item.Verdict, score)
	}
	key, err := s.ProgramKey(ctx, graderRole, s.Problem.Grading.Grader)
	if err != nil {
		return Grade{}, err
	}
	key = cache.Key(slices.Concat([]string{key, input.String()}, f.Flags)...)
	output, err := s.Builder.Cache.Bytes(ctx, "grades", key, func() (output []byte, err error) {
		_, err = fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
			output, err = s.runGrader(ctx, f, input.String())
			return false, err
		})
		return output, err
	})
	if err != nil {
		return Grade{}, err
	}
	return parseGrade(string(output))
}

// runGrader returns the grader's output, if that is a Grade.
func (s *Suite) runGrader(ctx context.Context, f *problem.Folder, input string) ([]byte, error) {
	c := call{role: graderRole, spec: s.Problem.Grading.Grader, args: f.Flags}
	p, err := s.Build(ctx, c.role, c.spec)
	if err != nil {
		return nil, err
	}
	var stdout bytes.Buffer
	var stderr spool.Tail
	cmd := runner.Command{Args: c.args, Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr, Limits: s.toolLimits()}
	cmd.Limits.Output = graderOutput
	if cmd.Files, err = c.workingFiles(p); err != nil {
		return nil, ProgramError(c.role, c.spec, err)
	}
	run, err := p.Run(ctx, cmd)
	switch {
	case err != nil:
		return nil, ProgramError(c.role, c.spec, err)
	case run.Status != runner.OK:
		err = errors.New(ending.Describe(run, cmd.Limits))
	default:
		_, err = parseGrade(stdout.String())
	}
	if err != nil {
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("%s failed on %s: %v\n%s", c, display.Escape(f.Path), err, quote(string(stderr.Bytes())))))
	}
	return stdout.Bytes(), nil
}

func parseGrade(output string) (Grade, error) {
	if words := strings.Fields(output); len(words) == 2 && slices.Contains([]string{"AC", "WA", "TLE", "RTE", "MLE", "OLE"}, words[0]) {
		if score, err := strconv.ParseFloat(words[1], 64); err == nil && math.Abs(score) < math.MaxFloat64 {
			return Grade{words[0], score}, nil
		}
	}
	return Grade{}, fmt.Errorf(`it printed %.60q, where AC, WA, TLE or RTE and a score are due, as in "AC 50"`, strings.TrimSpace(output))
}

// grading adds the package's tree of folders.
func (d *digester) grading(p *problem.Problem) {
	g := p.Grading
	d.add("grading", g.Legacy, g.Scored, g.Minimize, g.ToolScores)
	if g.Grader != nil {
		d.program(graderRole, g.Grader)
	}
	seen := map[*problem.Folder]bool{}
	for _, t := range p.Tests {
		d.add("in", cmp.Or(t.Folder, g.Root).Path)
		for f := t.Folder; f != nil && !seen[f]; f = f.Parent {
			seen[f] = true
			d.add("folder", f.Path, f.Break, f.Custom, strings.Join(f.Flags, " "), f.Aggregation, f.Accept, f.Reject, f.Low, f.High)
			for _, required := range f.Requires {
				d.add("requires", required.Path)
			}
		}
	}
}
