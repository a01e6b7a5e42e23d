package result

import (
	"errors"
	"strings"
)

// A Redactor is anything that a command prints or stores which may hold details of
// hidden tests: their inputs, answers, outputs, and messages that may quote those.
// Redact drops the details, in place, and keeps names, verdicts, times and memory.
//
// Results keep their details while they are inside the judge. They are redacted where
// they leave it: when they become a [Submission], which is all that reports and the
// queue carry; when they enter the result cache; and when they are printed to a CI log.
type Redactor interface{ Redact() }

// Redact drops the details of a hidden test. Even the message of an AC or a JE may
// quote the test.
func (c *Case) Redact() {
	if c.Hidden {
		c.Message, c.Failure, c.Printed = "", nil, nil
	}
}

// Redact redacts every case, and what the note and the diagnosis have taken from a hidden one.
func (r *Result) Redact() {
	if c := r.FirstFailure(); c != nil && c.Hidden {
		if r.Diagnosis = nil; c.Failure != nil || c.Message != "" {
			r.Note = r.SourceNote
		}
	}
	for i := range r.Cases {
		r.Cases[i].Redact()
	}
}

// Redact redacts every submission.
func (b *Batch) Redact() {
	for i := range b.Submissions {
		b.Submissions[i].Redact()
	}
}

// A HiddenError is an error whose text may quote a hidden test. Like a result, it keeps
// that text until it leaves the judge.
type HiddenError struct {
	Err      error
	Redacted string // says what failed
}

func (e *HiddenError) Error() string { return e.Err.Error() }
func (e *HiddenError) Unwrap() error { return e.Err }

// RedactError returns the text of err. If it wraps a [HiddenError], all from there on is
// replaced by that error's redacted text.
func RedactError(err error) string {
	hidden, ok := errors.AsType[*HiddenError](err)
	if !ok {
		return err.Error()
	}
	if before, _, found := strings.Cut(err.Error(), hidden.Error()); found {
		return before + hidden.Redacted
	}
	return hidden.Redacted
}
