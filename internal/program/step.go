package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

// fillEntry returns the function that fills a cache entry by calling fill, and again on an
// empty folder if the machine disturbed the compiler.
func fillEntry(ctx context.Context, fill func(ctx context.Context, dir string) error) func(dir string) error {
	return func(dir string) error {
		_, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
			if err := emptyDir(dir); err != nil {
				return false, err
			}
			return false, fill(ctx, dir)
		})
		return err
	}
}

// runStep runs one command on files, and copies the resulting files to dir. It returns
// what a command that succeeded has printed.
func (s *sourceProgram) runStep(ctx context.Context, t *toolchain, argv []string, files fs.FS, readable []string, dir string) (messages string, err error) {
	var output headBuffer
	limits := s.compileLimits()
	result, err := s.b.Runner.Run(ctx, runner.Command{
		Args:   expand(t.resolve(argv), s.vars("."), s.extra, t.Values, memoryVars(limits.Memory)),
		Env:    s.lang.environ(t, memoryVars(limits.Memory)),
		Stdout: &output, Stderr: &output,
		Readable: readable, Files: files, KeepIn: dir, Limits: limits,
	})
	result.Disturbance = stepDisturbance(result, output.String())
	fault.Observe(ctx, result, err)
	if result.Disturbance != "" {
		fault.Spoil(ctx, "cannot compile: "+result.Disturbance)
		return "", errors.New(result.Disturbance)
	}
	if result.LowLimit != "" {
		fmt.Fprintln(&output, "judge:", fault.Warning(result.LowLimit))
	}
	if err != nil {
		return "", fmt.Errorf("cannot run the %s compiler: %w", s.lang.title(), err)
	}
	var limit string
	switch result.Status {
	case runner.OK:
		return output.String(), nil
	case runner.Failed:
		if output.String() == "" {
			fmt.Fprintf(&output, "the compiler ended with exit code %d\n", result.ExitCode)
		}
		return "", &CompileError{Output: output.String()}
	case runner.Signaled:
		return "", fmt.Errorf("the %s compiler was ended by a signal (%v): %s", s.lang.title(), result.Signal, oneLine(output.String()))
	case runner.CPULimit:
		limit = "time limit of " + units.Duration(limits.CPU)
	case runner.WallLimit:
		limit = "time limit of " + units.Duration(limits.Wall) + " on the wall clock"
	case runner.MemoryLimit:
		limit = "memory limit of " + units.Size(limits.Memory)
	case runner.OutputLimit:
		limit = "output limit of " + units.Size(limits.Output) + " of messages"
	case runner.ScratchLimit:
		limit = "scratch limit of " + units.Size(limits.Scratch) + " of files"
	default:
		limit = string(result.Status)
	}
	return "", &CompileError{Output: "the compiler went over the compile " + limit + "\n" + output.String(), Limit: true}
}
