package report

import (
	"io"
	"iter"

	"github.com/judge/judge/internal/report/html"
	"github.com/judge/judge/internal/result"
)

// A Format is a kind of file that --report writes.
type Format struct {
	Name  string
	Write func(io.Writer, *result.Batch) error
	// Files takes the place of Write in a format that fills a folder. It yields each
	// file's name and what writes it. They all begin with FileStart.
	Files     func(*result.Batch) iter.Seq2[string, func(io.Writer) error]
	FileStart string
	// Warnings, if set, says what the format cannot show of a batch.
	Warnings func(*result.Batch) []string
	// FillsRoster says that [Gradebook] writes the format, in place of Write.
	FillsRoster bool
}

// formats are in alphabetical order. This is the only list of them.
var formats = []Format{
	{Name: "canvas", FillsRoster: true},
	{Name: "csv", Write: writeCSV},
	{Name: "feedback", Files: html.Feedback, FileStart: html.FeedbackStart, Warnings: feedbackWarnings},
	{Name: "gradescope", Write: writeGradescope, Warnings: gradescopeWarnings},
	{Name: "html", Write: html.Write},
	{Name: "json", Write: writeBatchJSON},
	{Name: "junit", Write: writeJUnit},
	{Name: "markdown", Write: writeMarkdown},
	{Name: "moodle", FillsRoster: true},
}

// FormatNamed returns the format of that name, if there is one.
func FormatNamed(name string) (Format, bool) {
	for _, f := range formats {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

// FormatNames returns the names of all formats.
func FormatNames() (names []string) {
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return names
}
