package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

// sampleBytes is how much of a sample's input or answer is shown.
const sampleBytes = 16 * units.KiB

// Show returns a problem with its statement and samples. The statement is in the
// language lang. If that is "", it is in the preferred one, or English, or any.
func (a *App) Show(ctx context.Context, name, lang, preferred string) (*problem.Problem, report.ProblemDetails, error) {
	p, err := a.openProblem(name)
	if err != nil {
		return nil, report.ProblemDetails{}, err
	}
	defer p.Close()
	details := report.ProblemDetails{ProblemInfo: report.NewProblemInfo(p), HiddenSamples: p.Group(problem.SampleGroup).Hidden}
	if details.Language, details.Statement, err = readStatement(p, lang, preferred); err != nil {
		return nil, details, usage(err)
	}
	details.Samples, err = a.readSamples(ctx, p)
	return p, details, err
}

func readStatement(p *problem.Problem, asked, preferred string) (lang, markdown string, err error) {
	known := slices.Sorted(maps.Keys(p.Statements))
	wanted := []string{asked}
	if asked == "" {
		wanted = append([]string{preferred, "en"}, known...)
	}
	for _, lang := range wanted {
		if file, ok := p.Statements[lang]; ok {
			text, err := problem.ReadStatement(file)
			return lang, string(textfile.Decode(text)), err
		}
	}
	if len(known) == 0 {
		return "", "", nil
	}
	return "", "", Usagef("problem %q has no statement in %q; it has: %s", p.ID, asked, strings.Join(known, ", "))
}

// readSamples returns the samples. One that cannot be made gets a warning, as
// the statement is still worth reading.
func (a *App) readSamples(ctx context.Context, p *problem.Problem) ([]report.Sample, error) {
	s, err := a.openSuite(p)
	if err != nil {
		return nil, err
	}
	a.warnOfAllowances(s)
	samples := []report.Sample{}
	for _, t := range p.Tests {
		if t.Group != problem.SampleGroup {
			continue
		}
		sample, err := readSample(ctx, s, t)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			a.warn("%s is left out: %s", t.Name, result.RedactError(err))
			continue
		}
		samples = append(samples, sample)
	}
	return samples, nil
}

func readSample(ctx context.Context, s *suite.Suite, t problem.Test) (report.Sample, error) {
	tc, err := s.Load(ctx, t)
	if err != nil {
		return report.Sample{}, err
	}
	input, inputErr := tc.Input.Head(ctx, sampleBytes)
	answer, answerErr := tc.Answer.Head(ctx, sampleBytes)
	cut := max(tc.Input.Size(), tc.Answer.Size()) > sampleBytes
	return report.Sample{Name: t.Name, Input: string(input), Answer: string(answer), Cut: cut}, cmp.Or(inputErr, answerErr)
}
