package cli

import (
	"errors"

	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

// print is how every command prints its result: as one JSON document with --json, and
// otherwise through text, which must show only what is in document. If the output is
// a CI log, which others read, document is redacted first.
func (c *call) print(document result.Redactor, text func(report.Terminal)) error {
	if !c.json {
		c.printText(document, text)
		return nil
	}
	c.redact(document)
	c.printedJSON = true
	if plain, ok := document.(noHiddenTests); ok {
		return report.JSON(c.stdout, plain.document)
	}
	return report.JSON(c.stdout, document)
}

// printText is print for an early part of a result, which --json leaves out.
func (c *call) printText(part result.Redactor, text func(report.Terminal)) {
	if !c.json {
		c.redact(part)
		text(c.stdout.text())
	}
}

func (c *call) redact(r result.Redactor) {
	if onActions() {
		r.Redact()
	}
}

// errorText is the text of an error, redacted as a result would be.
func errorText(err error) string {
	if onActions() && errors.As(err, new(*result.HiddenError)) {
		return result.RedactError(err) + "\nrun this outside CI to see more"
	}
	return err.Error()
}

// noHiddenTests wraps a document that can hold nothing of a hidden test.
type noHiddenTests struct{ document any }

func (noHiddenTests) Redact() {}

// fields is a small document of that sort.
func fields(m map[string]any) noHiddenTests { return noHiddenTests{m} }
