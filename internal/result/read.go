package result

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/textfile"
)

var errNotResult = errors.New("not a result of `judge grade` or `judge run`; make one with --report json=FILE")

// Read reads the JSON that `grade`, `report` or `run` wrote, in any encoding that Windows
// may have given it, and redacts it. It decodes and packs one submission at a time, to save memory.
// single reports that the file is a run's result, which has no path or author: both are
// then taken from name.
func Read(r io.Reader, name string) (b *Batch, single bool, err error) {
	fields, submissions, err := decodeDocument(&limitedJSON{r: textfile.NewReader(r)})
	if err != nil {
		return nil, false, explainJSONError(err)
	}
	var failure string
	if json.Unmarshal(fields["error"], &failure) == nil && fields["schema"] != nil {
		return nil, false, fmt.Errorf("holds no result, because the command that wrote it failed: %s", failure)
	}
	single = submissions == nil
	if fields["schema"] == nil || single && (fields["cases"] == nil || fields["verdict"] == nil || fields["problem"] == nil) {
		return nil, false, errNotResult
	}
	rest, _ := json.Marshal(fields) // they were decoded from JSON
	if single {
		var r Result
		if err := json.Unmarshal(rest, &r); err != nil {
			return nil, false, explainJSONError(err)
		}
		b = Single(&r, name)
		return b, true, b.Submissions[0].normalize()
	}

	b = New()
	if err := json.Unmarshal(rest, b); err != nil {
		return nil, false, explainJSONError(err)
	}
	if b.Submissions = submissions; b.Skipped == nil {
		b.Skipped = []Skipped{}
	}
	if s := b.Shard; s != nil && (s.Index < 1 || s.Index > s.Count) {
		return nil, false, fmt.Errorf("damaged: there is no shard %d/%d", s.Index, s.Count)
	}
	return b, false, nil
}

// decodeDocument returns the submissions, nil if there is no such list, and the other fields.
func decodeDocument(r *limitedJSON) (fields map[string]json.RawMessage, submissions []Submission, err error) {
	d := json.NewDecoder(r)
	switch first, err := d.Token(); {
	case errors.Is(err, io.EOF):
		return nil, nil, errors.New("empty; the command that was to write it may have failed")
	case err != nil && !errors.As(err, new(*json.SyntaxError)):
		return nil, nil, err
	case first != json.Delim('{'):
		return nil, nil, errNotResult
	}
	fields = map[string]json.RawMessage{}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return nil, nil, err
		}
		name, _ := token.(string)
		if name == "submissions" {
			submissions, err = decodeSubmissions(d, r)
		} else {
			var value json.RawMessage
			if err = d.Decode(&value); err == nil && name == "schema" {
				err = checkSchema(value)
			}
			fields[name] = value
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if _, err := d.Token(); err != nil {
		return nil, nil, err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, nil, errors.New("more follows the result; keep each result in a file of its own, and stderr out of it")
	}
	return fields, submissions, nil
}

func checkSchema(value json.RawMessage) error {
	var schema float64
	switch {
	case json.Unmarshal(value, &schema) == nil && schema > Schema:
		return fmt.Errorf("written by a newer judge, in schema %s; this one reads schema %d, so update it", bytes.TrimSpace(value), Schema)
	case schema < 1:
		return errNotResult
	}
	return nil
}

func decodeSubmissions(d *json.Decoder, r *limitedJSON) ([]Submission, error) {
	if token, err := d.Token(); err != nil {
		return nil, err
	} else if token != json.Delim('[') {
		return nil, errNotResult
	}
	list := []Submission{}
	for d.More() {
		var s Submission
		if err := d.Decode(&s); err != nil {
			return nil, err
		}
		if r.nextSubmission(); len(list) == maxSubmissions {
			return nil, fmt.Errorf("over the limit of %d submissions; report on fewer at a time", maxSubmissions)
		}
		if s.Path == "" {
			return nil, fmt.Errorf("submission %d has no path, so this is %w", len(list)+1, errNotResult)
		}
		if err := s.normalize(); err != nil {
			return nil, err
		}
		s.Pack()
		list = append(list, s)
	}
	_, err := d.Token()
	return list, err
}

// ReadSubmission reads one submission as JSON, with the checks of Read.
func ReadSubmission(data []byte) (s Submission, err error) {
	if data, err = new(limitedJSON).scan(bytes.Clone(data)); err != nil {
		return s, err
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, explainJSONError(err)
	}
	err = s.normalize()
	return s, err
}

// normalize rejects values that the reports cannot render, and redacts s.
func (s *Submission) normalize() error {
	if !slices.Contains(Verdicts, s.Verdict) {
		return fmt.Errorf("damaged: %s has the verdict %q", s.Path, s.Verdict)
	}
	s.Author = cmp.Or(s.Author, s.Path) // or all without an author would share one CSV row
	s.Redact()
	for _, c := range s.Cases() {
		if c.Verdict != Skip && !slices.Contains(Verdicts, c.Verdict) {
			return fmt.Errorf("damaged: %s has the verdict %q on test %s", s.Path, c.Verdict, c.Name)
		}
		if f := c.Failure; f != nil && (markOutOfRange(f.Expected) || markOutOfRange(f.Got)) {
			return fmt.Errorf("damaged: %s marks a difference outside the output of test %s", s.Path, c.Name)
		}
	}
	return nil
}

func markOutOfRange(e Excerpt) bool {
	return e.Mark != nil && (e.Mark.Index < 0 || e.Mark.Index > len(e.Text))
}

// explainJSONError rewords an error of encoding/json for users.
func explainJSONError(err error) error {
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if typeErr.Field == "" {
			return errNotResult
		}
		return fmt.Errorf("damaged: %q cannot be a JSON %s", strings.TrimPrefix(typeErr.Field, "Result."), typeErr.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("cut short, as by a full disk or a job that was stopped; grade again, or copy it again")
	}
	if errors.As(err, new(*json.SyntaxError)) {
		return fmt.Errorf("damaged, and no longer JSON: %w", err)
	}
	return err
}
