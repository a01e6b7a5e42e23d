package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

func init() { register(reportCommand) }

func reportCommand(a *app) *cobra.Command {
	var (
		against   string
		failUnder passMark
	)
	cmd := &cobra.Command{
		Use:   "report RESULT.json...",
		Short: "Merge results, compare them, or write them in another format",
		Long: `Read what "judge grade" or "judge run" wrote as JSON, and show it or write it in
other formats. Several files, such as shards, are merged. - is stdin.

The exit code is 0 if every submission is accepted, 1 if one is not, 2 for a
usage error or a file that cannot be read, and 3 if the results hold a JE.`,
		Example: `  judge report shard-*.json --report csv=grades.csv --report html=class.html
  judge report new.json --against old.json --fail-under 0`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("against") && against == "" {
				return wrongCallf("--against is empty; give it a file, or leave it out")
			}
			return a.report(args, against, failUnder)
		},
	}
	cmd.Flags().StringVar(&against, "against", "", "show whose verdict or score differs from that in `OLD.json`")
	failUnder.addTo(cmd)
	_ = cmd.MarkFlagFilename("against", "json")
	a.reportFlag(cmd)
	return cmd
}

func (a *app) report(files []string, against string, failUnder passMark) error {
	if err := a.checkReports(); err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" { // a large class is most of the heap, which would double
		debug.SetGCPercent(40)
	}
	// The old results come first, so that their tests are let go before more are read.
	var old resultFile
	if against != "" {
		var err error
		if old, err = a.readResults(against); err != nil {
			return err
		}
		for i := range old.Submissions {
			old.Submissions[i].Cases = nil
		}
	}
	var parts []result.Part
	for _, name := range files {
		f, err := a.readResults(name)
		if err != nil {
			return err
		}
		if old.single && f.single && len(files) == 1 { // two runs, named only by their files
			old.Submissions[0].Path = f.Submissions[0].Path
		}
		parts = append(parts, f.Part)
	}
	b, caveats := result.Merge(parts)
	a.reports.caveats = caveats
	var changes []result.Change
	if against != "" {
		changes = result.Compare(old.Batch, b)
	}

	document := func(w io.Writer, b *result.Batch) error { return report.BatchJSON(w, b, changes) }
	var err error
	if a.json {
		a.printedJSON = true
		err = document(a.stdout, b)
	} else {
		a.stdout.text().Batch(b)
		if against != "" {
			a.stdout.text().Changes(changes, against)
		}
	}
	for _, caveat := range caveats { // last, where a long table does not bury them
		a.warn("%s", caveat)
	}
	if err := cmp.Or(err, a.writeReportsWith(b, document)); err != nil {
		return err
	}
	return failUnder.exit(b)
}

type resultFile struct {
	result.Part
	single bool // the result of a run
}

// readResults gives up on an interrupt, since stdin or a pipe may never end.
func (a *app) readResults(name string) (resultFile, error) {
	var f resultFile
	done := make(chan error, 1)
	go func() { done <- f.read(name) }()
	select {
	case <-a.reports.cmd.Context().Done():
		return resultFile{}, errors.New("interrupted")
	case err := <-done:
		if err != nil {
			return f, wrongCall(fmt.Errorf("%s: %w", f.Name, fsutil.Cause(err)))
		}
		return f, nil
	}
}

func (f *resultFile) read(name string) (err error) {
	file := os.Stdin
	if f.Name = "stdin"; name != "-" {
		f.Name = name
		if file, err = os.Open(name); err != nil {
			return err
		}
		defer file.Close()
	}
	f.Batch, f.single, err = result.Read(file, f.Name)
	return err
}
