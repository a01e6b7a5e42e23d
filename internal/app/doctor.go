package app

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/runner"
)

// Doctor finds what this machine offers: isolation, accounting, a cache and toolchains.
func (a *App) Doctor(ctx context.Context) (*report.Diagnostics, error) {
	b, err := a.openBuilder()
	if err != nil {
		return nil, err
	}
	d := &report.Diagnostics{Isolation: string(b.Runner.Isolation()), Accounting: b.Runner.Accounting()}
	if d.Unavailable, err = missingLevels(b.Runner.Isolation()); err != nil {
		return nil, err
	}
	if d.Accounting == "polling" && runtime.GOOS == "linux" {
		d.AccountingFix = "verdicts are the same; for limits that the kernel backs up, run: systemd-run --user --scope -p Delegate=yes judge ..."
	}
	if low := b.LowLimits(); low != "" {
		d.LowLimits = fault.Warning(low)
	}
	if !a.temporaryCache {
		d.Cache = b.Cache.Root()
	}
	ids := b.Languages.IDs()
	d.Languages = make([]report.LanguageCheck, len(ids))
	var probes sync.WaitGroup
	for i, id := range ids {
		probes.Go(func() { d.Languages[i] = checkLanguage(ctx, b, id) })
	}
	probes.Wait()
	return d, ctx.Err()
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
	} else if fault.Is(err) {
		check.Missing = report.Missing{Cause: err.Error(), Fix: "remove that cause, and run judge doctor again"}
	} else if err != nil {
		check.Missing = report.Missing{Cause: err.Error(), Fix: "repair the installation, or correct [" + id + "] in languages.toml"}
	}
	return check
}
