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

var errForeign = errors.New("not a result of `judge grade` or `judge run`; make one with --report json=FILE")

// Read reads what `grade`, `report` or `run` wrote as JSON, in any encoding that
// Windows may have given it. It holds the text of one submission at a time, and
// drops any details of hidden tests. The result of a run has no path or author,
// so it takes them from name, and single says so.
func Read(r io.Reader, name string) (b *Batch, single bool, err error) {
	in := reader{Decoder: json.NewDecoder(textfile.NewReader(r)), words: map[string]string{}}
	fields, submissions, err := in.document()
	if err != nil {
		return nil, false, explain(err)
	}
	var failure string
	if json.Unmarshal(fields["error"], &failure) == nil && fields["schema"] != nil {
		return nil, false, fmt.Errorf("holds no result, because the command that wrote it failed: %s", failure)
	}
	single = submissions == nil
	if fields["schema"] == nil || single && (fields["cases"] == nil || fields["verdict"] == nil || fields["problem"] == nil) {
		return nil, false, errForeign
	}
	rest, err := json.Marshal(fields)
	if err != nil {
		return nil, false, err
	}
	if single {
		var r Result
		if err := json.Unmarshal(rest, &r); err != nil {
			return nil, false, explain(err)
		}
		b = Single(&r, name)
		return b, true, in.accept(&b.Submissions[0])
	}

	b = New()
	if err := json.Unmarshal(rest, b); err != nil {
		return nil, false, explain(err)
	}
	if b.Submissions = submissions; b.Skipped == nil {
		b.Skipped = []Skipped{}
	}
	if s := b.Shard; s != nil && (s.Index < 1 || s.Index > s.Count) {
		return nil, false, fmt.Errorf("damaged: there is no shard %d/%d", s.Index, s.Count)
	}
	return b, false, nil
}

type reader struct {
	*json.Decoder
	words map[string]string // one copy of the names that every submission repeats
}

// document returns the submissions, nil if there is no such list, and the other fields.
func (in reader) document() (fields map[string]json.RawMessage, submissions []Submission, err error) {
	switch first, err := in.Token(); {
	case errors.Is(err, io.EOF):
		return nil, nil, errors.New("empty; the command that was to write it may have failed")
	case err != nil && !errors.As(err, new(*json.SyntaxError)):
		return nil, nil, err
	case first != json.Delim('{'):
		return nil, nil, errForeign
	}
	fields = map[string]json.RawMessage{}
	for in.More() {
		token, err := in.Token()
		if err != nil {
			return nil, nil, err
		}
		name, _ := token.(string)
		if name == "submissions" {
			submissions, err = in.submissions()
		} else {
			var value json.RawMessage
			if err = in.Decode(&value); err == nil && name == "schema" {
				err = checkSchema(value)
			}
			fields[name] = value
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if _, err := in.Token(); err != nil {
		return nil, nil, err
	}
	if _, err := in.Token(); !errors.Is(err, io.EOF) {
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
		return errForeign
	}
	return nil
}

func (in reader) submissions() ([]Submission, error) {
	if token, err := in.Token(); err != nil {
		return nil, err
	} else if token != json.Delim('[') {
		return nil, errForeign
	}
	list := []Submission{}
	for in.More() {
		var s Submission
		if err := in.Decode(&s); err != nil {
			return nil, err
		}
		if s.Path == "" {
			return nil, fmt.Errorf("submission %d has no path, so this is %w", len(list)+1, errForeign)
		}
		if err := in.accept(&s); err != nil {
			return nil, err
		}
		list = append(list, s)
	}
	_, err := in.Token()
	return list, err
}

// ReadSubmission reads one submission as JSON, with the checks of Read.
func ReadSubmission(data []byte) (s Submission, err error) {
	if err := json.Unmarshal(data, &s); err != nil {
		return s, explain(err)
	}
	err = reader{words: map[string]string{}}.accept(&s)
	return s, err
}

// accept refuses what no judge writes and the formats rely on, and makes s small.
func (in reader) accept(s *Submission) error {
	verdicts := []Verdict{AC, WA, TLE, MLE, OLE, RE, CE, JE}
	if !slices.Contains(verdicts, s.Verdict) {
		return fmt.Errorf("damaged: %s has the verdict %q", s.Path, s.Verdict)
	}
	s.Author = cmp.Or(s.Author, s.Path) // or the nameless would share a row of the gradebook
	s.Redact()
	s.Cases = slices.Clone(s.Cases) // without the room that decoding left over
	for i := range s.Cases {
		c := &s.Cases[i]
		if c.Verdict != Skip && !slices.Contains(verdicts, c.Verdict) {
			return fmt.Errorf("damaged: %s has the verdict %q on test %s", s.Path, c.Verdict, c.Name)
		}
		if f := c.Failure; f != nil && (strayMark(f.Expected) || strayMark(f.Got)) {
			return fmt.Errorf("damaged: %s marks a difference outside the output of test %s", s.Path, c.Name)
		}
		c.Name, c.Group, c.Verdict = in.word(c.Name), in.word(c.Group), Verdict(in.word(string(c.Verdict)))
	}
	return nil
}

func strayMark(e Excerpt) bool {
	return e.Mark != nil && (e.Mark.Index < 0 || e.Mark.Index > len(e.Text))
}

func (in reader) word(s string) string {
	if kept, ok := in.words[s]; ok {
		return kept
	}
	in.words[s] = s
	return s
}

// explain puts the decoder's errors in users' words.
func explain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return errForeign
		}
		return fmt.Errorf("damaged: %q cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Result."), wrong.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("cut short, as by a full disk or a job that was stopped; grade again, or copy it again")
	}
	if errors.As(err, new(*json.SyntaxError)) {
		return fmt.Errorf("damaged, and no longer JSON: %w", err)
	}
	return err
}
