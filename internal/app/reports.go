package app

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/batch/roster"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

// A Stream is the process's stdout or stderr, to which a report may be sent.
type Stream interface {
	io.Writer
	Stat() (fs.FileInfo, error)
	// Err returns the error that a write has met, if that is a failure of the command.
	Err() error
}

// ReportOptions say which reports a command is to write.
type ReportOptions struct {
	Requests       []string // each as FORMAT=FILE, where the file "-" is Stdout
	Inputs         []string // the files and folders that the command reads
	Stdout, Stderr Stream
	StdoutTaken    bool // by --json

	Roster      *string // the file, if one was given
	PartOfClass bool    // the command grades only some of the submissions
}

// Reports are report files that are known to be safe to write.
type Reports struct {
	app         *App
	files       []reportFile
	roster      *roster.Roster // or nil
	partOfClass bool
	// OnStdout says that one of them is stdout, so nothing else may be printed there.
	OnStdout bool
}

// OpenReports refuses a report that could not be written, or would destroy something.
// Call it before the command's work, so that none of that is wasted.
func (a *App) OpenReports(o ReportOptions) (*Reports, error) {
	r := &Reports{app: a, partOfClass: o.PartOfClass}
	if o.Roster != nil {
		var err error
		if r.roster, err = a.readRoster(*o.Roster); err != nil {
			return nil, Usagef("--roster %s: %w", *o.Roster, err)
		}
		o.Inputs = append(o.Inputs, *o.Roster)
	}
	for _, request := range o.Requests {
		f, err := r.parse(request, o)
		if err != nil {
			return nil, Usagef("--report %s: %w", request, err)
		}
		r.files, r.OnStdout = append(r.files, f), r.OnStdout || f.stream == o.Stdout
	}
	return r, nil
}

func (r *Reports) parse(request string, o ReportOptions) (reportFile, error) {
	name, path, _ := strings.Cut(request, "=")
	format, ok := report.FormatNamed(name)
	if !ok {
		near := map[string]string{"md": "markdown", "xml": "junit"}[strings.ToLower(name)]
		if near == "" {
			near = suggest.Nearest(name, report.FormatNames())
		}
		if near != "" && path != "" {
			return reportFile{}, fmt.Errorf("unknown format %q; did you mean %s?", name, near)
		}
		return reportFile{}, fmt.Errorf("write FORMAT=FILE, where FORMAT is one of %s", strings.Join(report.FormatNames(), ", "))
	}
	if format.Files != nil {
		return r.parseFolder(format, path, o)
	}
	if path == "" {
		return reportFile{}, fmt.Errorf("name a file, as in %s=FILE, or %[1]s=- for stdout", name)
	}
	if err := r.canFill(format); err != nil {
		return reportFile{}, err
	}
	f, err := locateReport(path, o.Stdout, o.Stderr)
	if f.format = format; err != nil {
		return f, err
	}
	if f.stream == o.Stdout && o.StdoutTaken {
		return f, errors.New("--json has stdout to itself; name a file, or drop --json")
	}
	if i := slices.IndexFunc(r.files, f.sameTarget); i >= 0 {
		return f, fmt.Errorf("the %s report goes there too; give each its own file", r.files[i].format.Name)
	}
	return f, r.app.protectInputs(f, o.Inputs)
}

// protectInputs refuses a report that would replace a file that the command names, or
// a source or a test in a folder that it names. Other files in such a folder, like the
// last run's report, may be replaced.
func (a *App) protectInputs(f reportFile, inputs []string) error {
	if f.name == "-" {
		return nil
	}
	replaces := f.info != nil && f.stream == nil && !f.direct
	languages, _ := a.languagesOutside(inputs...) // a broken file is reported when a builder is opened
	base := filepath.Base(f.path)
	sourceOrTest := languages.ForFile(base) != "" || base == problem.ConfigFile || strings.HasPrefix(base, "statement.") ||
		slices.Contains([]string{".in", ".ans", ".out", ".h", ".hpp"}, filepath.Ext(base))
	dir, name := filepath.Split(f.name)
	dir, _ = fsutil.RealPath(dir)
	written := filepath.Join(dir, name)
	_, notLink := os.Readlink(written)
	for _, input := range slices.Concat(inputs, a.Include, []string{a.LanguagesFile, a.Problems}) {
		root, err := fsutil.RealPath(input)
		if input == "" || err != nil {
			continue
		}
		switch {
		case replaces && (sameFile(f.info, input) || sourceOrTest && strings.HasPrefix(f.path, root+"/")):
			return errors.New("the report would replace an input of this command; name another file")
		case notLink == nil && strings.HasPrefix(written, root+"/"):
			// A graded repository must not choose what the judge overwrites, nor
			// send the report to a device.
			return fmt.Errorf("that is a link inside %s, and no report is written through one; remove it, or name another file", input)
		}
	}
	return nil
}

// ReportFailure writes the Gradescope reports among the requests, for a grading that has
// ended with an error before it wrote any. It passes over a file that may not be written.
func (a *App) ReportFailure(o ReportOptions, message string) {
	for _, request := range o.Requests {
		if !strings.HasPrefix(request, "gradescope=") {
			continue
		}
		f, err := (&Reports{app: a}).parse(request, o)
		if err != nil {
			continue
		}
		if err := f.write(func(w io.Writer) error { return report.GradescopeFailure(w, message) }); err != nil {
			a.warn("cannot write the gradescope report %s: %v", f.name, fsutil.Cause(err))
		}
	}
}

// Paths returns where the reports go.
func (r *Reports) Paths() (paths []string) {
	for _, f := range r.files {
		paths = append(paths, f.path)
	}
	return paths
}

// Write writes every report that it can.
func (r *Reports) Write(b *result.Batch) error { return r.write(b, b) }

// WriteRun is Write for the batch of one run, whose JSON report is the run's own result.
func (r *Reports) WriteRun(b *result.Batch) error { return r.write(b, &b.Submissions[0].Result) }

func (r *Reports) write(b *result.Batch, document any) error {
	var failures []error
	for _, f := range r.files {
		render := func(w io.Writer) error { return f.format.Write(w, b) }
		if f.format.Name == "json" {
			render = func(w io.Writer) error { return report.JSON(w, document) }
		}
		if f.format.FillsRoster {
			render = func(w io.Writer) error {
				warnings, err := report.Gradebook(w, b, r.roster)
				r.app.warnAll(warnings)
				return err
			}
		}
		if f.format.Warnings != nil {
			r.app.warnAll(f.format.Warnings(b))
		}
		var err error
		if f.format.Files != nil {
			err = f.writeFolder(b)
		} else {
			err = f.write(render)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("cannot write the %s report %s: %w", f.format.Name, f.name, fsutil.Cause(err)))
		}
	}
	return errors.Join(failures...)
}
