// Package timelimit derives the time limit of a problem that states none, by timing
// its solutions. The limit is valid only for the machine that measured it. To use another
// machine's, set Problem.Limits.Time, and nothing is measured.
package timelimit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
)

// trialLimit is the time limit while measuring.
const trialLimit = time.Minute

// Derive sets p.Limits.Time and the measurements in p.DerivedTimeLimit, unless p has
// a limit. Call it before making a suite of p. progress is told what is being measured.
func Derive(ctx context.Context, p *problem.Problem, b *program.Builder, jobs int, progress func(string)) error {
	if p.Limits.Time > 0 || p.DerivedTimeLimit == nil {
		return nil
	}
	trial := *p
	trial.Limits.Time = trialLimit
	s := suite.New(&trial, b)
	digest, err := s.Digest(ctx)
	if err != nil {
		return err
	}
	host, _ := os.Hostname() // a cache may be shared, or restored elsewhere
	key := []string{digest, host, fmt.Sprint(b.Runner.Isolation()), b.LowLimits()}
	var programs []*program.Program
	for _, solution := range p.Solutions {
		if !solution.Timed {
			continue
		}
		// A solution that this machine cannot run is skipped; verify reports it.
		if prog, err := b.Open(solution.Program); err == nil {
			if progKey, err := prog.Key(ctx); err == nil {
				programs, key = append(programs, prog), append(key, prog.Name(), progKey)
			}
		}
	}
	record, err := b.Cache.Bytes(ctx, "slowest", cache.Key(key...), func() ([]byte, error) {
		name, cpu, err := slowest(ctx, s, programs, jobs, progress)
		return fmt.Append(nil, int64(cpu), " ", name), err
	})
	if err != nil {
		return err
	}
	nanos, name, _ := strings.Cut(string(record), " ")
	cpu, err := strconv.ParseInt(nanos, 10, 64)
	if err != nil {
		return err
	}
	d := p.DerivedTimeLimit
	d.Slowest, d.CPU = name, time.Duration(cpu)
	p.Limits.Time = d.Step * time.Duration(max(1, math.Ceil(float64(d.CPU)*d.Factor/float64(d.Step))))
	return nil
}

// slowest returns the program and the CPU time of the longest run that ended normally.
func slowest(ctx context.Context, s *suite.Suite, programs []*program.Program, jobs int, progress func(string)) (name string, cpu time.Duration, err error) {
	for _, prog := range programs {
		progress("timing " + prog.Name() + " to derive the time limit")
		r, err := grade.Run(ctx, s, prog, grade.Options{Jobs: jobs})
		if _, missing := errors.AsType[*program.MissingToolError](err); missing {
			continue
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return "", 0, err
		}
		for _, c := range r.Cases {
			if c.Verdict == result.JE {
				return "", 0, fmt.Errorf("cannot derive the time limit: %s", c.Message)
			}
			if (c.Verdict == result.AC || c.Verdict == result.WA) && c.CPU.Duration() >= cpu {
				name, cpu = prog.Name(), c.CPU.Duration()
			}
		}
	}
	if name == "" {
		return "", 0, fmt.Errorf("problem %q states no time limit, and none of the solutions to derive one from runs here; "+
			"give --time-limit, or state one in the problem", s.Problem.ID)
	}
	return name, cpu, nil
}
