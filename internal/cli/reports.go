package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/report/html"
	"github.com/judge/judge/internal/result"
)

type renderer func(io.Writer, *result.Batch) error

func reportFormats() map[string]renderer {
	return map[string]renderer{
		"json":       func(w io.Writer, b *result.Batch) error { return report.BatchJSON(w, b, nil) },
		"junit":      report.JUnit,
		"csv":        report.CSV,
		"markdown":   report.Markdown,
		"html":       html.Write,
		"gradescope": report.Gradescope,
	}
}

// reports is what --report asks for.
type reports struct {
	cmd     *cobra.Command // the one that runs
	asked   []string       // as FORMAT=FILE
	files   []reportFile
	caveats []string // warnings that a CI job must not bury in its log
}

// reportFlag adds --report. The command calls checkReports before its work and
// before it prints, and writeReports after.
func (a *app) reportFlag(cmd *cobra.Command) {
	names := slices.Sorted(maps.Keys(reportFormats()))
	cmd.Flags().StringArrayVar(&a.reports.asked, "report", nil, "write a report, as `FORMAT=FILE`: "+strings.Join(names, ", ")+" (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("report", func(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(word, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var starts []string
		for _, name := range names {
			starts = append(starts, name+"=")
		}
		return starts, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
	})
}

// checkReports refuses a report that could not be written, or would destroy
// something. If one goes to stdout, the text for people moves to stderr.
func (a *app) checkReports() error {
	for _, asked := range a.reports.asked {
		f, err := a.parseReport(asked)
		if err != nil {
			return wrongCallf("--report %s: %w", asked, err)
		}
		a.reports.files = append(a.reports.files, f)
	}
	if slices.ContainsFunc(a.reports.files, func(f reportFile) bool { return f.stream == a.stdout }) {
		a.stdout = a.stderr
	}
	return nil
}

func (a *app) parseReport(asked string) (reportFile, error) {
	format, path, _ := strings.Cut(asked, "=")
	formats := reportFormats()
	if formats[format] == nil {
		names := slices.Sorted(maps.Keys(formats))
		near := map[string]string{"md": "markdown", "xml": "junit"}[strings.ToLower(format)]
		if near == "" {
			near = suggest.Nearest(format, names)
		}
		if near != "" && path != "" {
			return reportFile{}, fmt.Errorf("unknown format %q; did you mean %s?", format, near)
		}
		return reportFile{}, fmt.Errorf("write FORMAT=FILE, where FORMAT is one of %s", strings.Join(names, ", "))
	}
	if path == "" {
		return reportFile{}, fmt.Errorf("name a file, as in %s=FILE, or %[1]s=- for stdout", format)
	}
	f, err := a.locateReport(path)
	f.format = format
	if err != nil {
		return f, err
	}
	if f.stream == a.stdout && a.json {
		return f, errors.New("--json has stdout to itself; name a file, or drop --json")
	}
	if i := slices.IndexFunc(a.reports.files, f.clashes); i >= 0 {
		return f, fmt.Errorf("the %s report goes there too; give each its own file", a.reports.files[i].format)
	}
	return f, a.spareInputs(f)
}

// writeReports writes every report that it can, and on GitHub Actions tells of the
// results there too.
func (a *app) writeReports(b *result.Batch) error {
	return a.writeReportsWith(b, reportFormats()["json"])
}

// writeReportsWith is writeReports for a command whose document is not just b.
func (a *app) writeReportsWith(b *result.Batch, document renderer) error {
	formats := reportFormats()
	formats["json"] = document
	var failures []error
	for _, f := range a.reports.files {
		if caveat := report.GradescopeCaveat(b); f.format == "gradescope" && caveat != "" {
			a.warn("%s", caveat)
		}
		if err := f.write(func(w io.Writer) error { return formats[f.format](w, b) }); err != nil {
			failures = append(failures, fmt.Errorf("cannot write the %s report %s: %w", f.format, f.name, fsutil.Cause(err)))
		}
	}
	a.tellActions(b)
	return errors.Join(failures...)
}

// writeRunReports writes the reports of one program, whose result is publishable.
func (a *app) writeRunReports(r *result.Result, program string) error {
	return a.writeReportsWith(result.Single(r, program), func(w io.Writer, _ *result.Batch) error { return report.JSON(w, r) })
}
