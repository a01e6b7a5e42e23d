package cli

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
)

const sampleBytes = 16 * units.KiB

func init() { register(showCommand) }

func showCommand(a *app) *cobra.Command {
	var lang string
	cmd := &cobra.Command{
		Use:   "show PROBLEM",
		Short: "Show a problem's statement, limits and samples",
		Example: `  judge show bossroom
  judge show knights --lang ko`,
		Args:              arguments,
		ValidArgsFunction: a.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.findProblem(cmd, args[0])
			if err != nil {
				return err
			}
			page := report.ProblemDetails{ProblemInfo: report.NewProblemInfo(p)}
			if page.Language, page.Statement, err = readStatement(p, lang); err != nil {
				return wrongCall(err)
			}
			if page.Samples, err = a.readSamples(cmd.Context(), p); err != nil {
				return err
			}
			if a.json {
				return a.printJSON(page)
			}
			return a.stdout.text().Problem(p, page)
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "", "show the statement in language `CODE`, such as en or ko (default from the locale)")
	_ = cmd.RegisterFlagCompletionFunc("lang", a.completeFrom(statementLanguages))
	a.problemsFlag(cmd)
	a.buildFlags(cmd)
	return cmd
}

func statementLanguages(p *problem.Problem) []string {
	return slices.Sorted(maps.Keys(p.Statements))
}

// readStatement returns the statement in the language asked for. If none was, it
// tries the locale's, then English, then any.
func readStatement(p *problem.Problem, asked string) (lang, markdown string, err error) {
	known := statementLanguages(p)
	wanted := []string{asked}
	if asked == "" {
		wanted = append([]string{localeLanguage(), "en"}, known...)
	}
	for _, lang := range wanted {
		if file, ok := p.Statements[lang]; ok {
			text, err := fs.ReadFile(file.FS, file.Path)
			return lang, string(textfile.Decode(text)), err
		}
	}
	if len(known) == 0 {
		return "", "", nil
	}
	return "", "", wrongCallf("problem %q has no statement in %q; it has: %s", p.ID, asked, strings.Join(known, ", "))
}

// localeLanguage returns "ko" for a locale such as ko_KR.UTF-8.
func localeLanguage() string {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	return strings.ToLower(locale[:strings.IndexAny(locale+".", "_-.@")])
}

// readSamples returns the samples. One that cannot be made gets a warning, as
// the statement is still worth reading.
func (a *app) readSamples(ctx context.Context, p *problem.Problem) ([]report.Sample, error) {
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
			a.warn("%s is left out: %v", t.Name, err)
			continue
		}
		samples = append(samples, sample)
	}
	return samples, nil
}

func readSample(ctx context.Context, s *suite.Suite, t problem.Test) (report.Sample, error) {
	tc, err := s.Load(ctx, t)
	input, answer := tc.Input, tc.Answer
	sample := report.Sample{Name: t.Name, Cut: max(input.Size(), answer.Size()) > sampleBytes}
	if err == nil {
		sample.Input, err = readStart(ctx, input)
	}
	if err == nil {
		sample.Answer, err = readStart(ctx, answer)
	}
	return sample, err
}

func readStart(ctx context.Context, d testcase.Data) (string, error) {
	r, release, err := d.Open(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	text, err := io.ReadAll(io.LimitReader(r, 2*sampleBytes))
	return string(display.Head(text, sampleBytes)), err
}
