package cli

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/runner"
)

func init() { register(doctorCommand) }

func doctorCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what this machine offers, and how to get the rest",
		Long: `Show the level of isolation, how time and memory are counted, the cache folder
and each language's toolchain, with the fix for whatever is missing.

The exit code is 0 even if something is missing. To require a level, name it
with --isolation.`,
		Example: `  judge doctor
  judge doctor --isolation full --json`,
		Args:              arguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
	a.buildFlags(cmd)
	_ = cmd.Flags().MarkHidden("include") // it changes nothing here
	return cmd
}

func (a *app) doctor(ctx context.Context) error {
	b, err := a.openBuilder()
	if err != nil {
		return err
	}
	c := &report.Diagnostics{Isolation: string(b.Runner.Isolation()), Accounting: b.Runner.Accounting()}
	if c.Unavailable, err = missingLevels(b.Runner.Isolation()); err != nil {
		return err
	}
	if c.Accounting == "polling" && runtime.GOOS == "linux" {
		c.AccountingFix = "verdicts are the same; for limits that the kernel backs up, run: systemd-run --user --scope -p Delegate=yes judge ..."
	}
	if a.temporaryCache == "" {
		c.Cache = b.Cache.Root()
	}

	ids := b.Languages.IDs()
	c.Languages = make([]report.LanguageCheck, len(ids))
	var probes sync.WaitGroup
	for i, id := range ids {
		probes.Go(func() { c.Languages[i] = checkLanguage(ctx, b, id) })
	}
	probes.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(c)
	}
	a.stdout.text().Doctor(c)
	return nil
}

// missingLevels tries each level that is better than the one in use.
func missingLevels(inUse runner.Isolation) ([]report.MissingLevel, error) {
	missing := []report.MissingLevel{}
	for _, level := range []runner.Isolation{runner.Full, runner.Basic} {
		if level == inUse {
			break
		}
		r, err := runner.New(runner.Options{Isolation: level})
		if refused, ok := errors.AsType[*runner.UnavailableError](err); ok {
			missing = append(missing, report.MissingLevel{Isolation: string(level), Missing: report.Missing{Cause: refused.Cause.Error(), Fix: refused.Fix}})
			continue
		}
		if err == nil {
			err = r.Close()
		}
		if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

func checkLanguage(ctx context.Context, b *program.Builder, id string) report.LanguageCheck {
	t, err := b.Toolchain(ctx, id)
	check := report.LanguageCheck{ID: id, Name: cmp.Or(t.Name, id), Path: t.Path, Version: t.Version}
	if missing, ok := errors.AsType[*program.MissingToolError](err); ok {
		check.Missing = report.Missing{Cause: missing.Cause, Fix: missing.Fix}
	} else if err != nil {
		check.Missing = report.Missing{Cause: err.Error(), Fix: "repair the installation, or correct [" + id + "] in languages.toml"}
	}
	return check
}
