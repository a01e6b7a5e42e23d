package result

import (
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Single returns the book of one run, named after the file at path.
func Single(r *Result, path string) *Batch {
	name := filepath.Base(path)
	b := New()
	b.Submissions = []Submission{{
		Result: *r,
		Path:   filepath.ToSlash(filepath.Clean(path)),
		Author: norm.NFC.String(strings.TrimSuffix(name, filepath.Ext(name))),
		Cached: r.Cached,
	}}
	return b
}

// Redact drops all that r says of its hidden tests but verdicts and figures.
func Redact(r *Result) {
	if c := r.FirstFailure(); c != nil && c.Hidden {
		r.Note = ""
	}
	for i := range r.Cases {
		if c := &r.Cases[i]; c.Hidden {
			c.Message, c.Failure = "", nil
		}
	}
}
