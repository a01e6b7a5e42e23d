package suite

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

// TestlibOverview returns the test overview log that a testlib validator writes for a valid
// input, or "" for any other validator. It takes a run of its own, which decides nothing,
// because a validator may read the further arguments in its own way.
func (s *Suite) TestlibOverview(ctx context.Context, validator int, tc testcase.Case, group string) (log string, err error) {
	const file = "test-overview.log"
	c := s.validatorCall(validator, tc, group)
	p, err := s.Open(c.role, c.spec)
	if err != nil || !slices.ContainsFunc(p.OwnFiles(), func(f program.OwnFile) bool { return bytes.Contains(f.Text, []byte("registerValidation")) }) {
		return "", err
	}
	if c.keepIn, err = os.MkdirTemp("", "judge-overview-"); err != nil {
		return "", err
	}
	defer os.RemoveAll(c.keepIn)
	c.args = append(c.args, "--testOverviewLogFileName", file)
	_, err = fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		path := filepath.Join(c.keepIn, file)
		run, _, err := s.call(ctx, c, nil)
		text, _ := os.ReadFile(path) // an old testlib writes none
		os.Remove(path)
		if log = ""; run.Status == runner.OK || run.ExitCode == icpcValid {
			log = string(text)
		}
		return log == "", err
	})
	return log, err
}
