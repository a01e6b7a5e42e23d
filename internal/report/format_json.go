package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/judge/judge/internal/result"
)

// JSON writes an object, such as a result.Result, as an indented document whose
// first field is "schema".
func JSON(w io.Writer, object any) error {
	if b, ok := object.(*result.Batch); ok {
		return writeBatchJSON(w, b)
	}
	data, err := marshalJSON(object, "")
	if err != nil {
		return err
	}
	if start := "{\n  \"schema\":"; !bytes.HasPrefix(data, []byte(start)) {
		data = fmt.Appendf(nil, "%s %d,%s", start, result.Schema, data[1:])
	}
	_, err = w.Write(append(data, '\n'))
	return err
}

// writeBatchJSON encodes one submission at a time, because a large batch is hundreds
// of megabytes.
func writeBatchJSON(to io.Writer, b *result.Batch) error {
	envelope := *b
	envelope.Submissions = []result.Submission{}
	data, err := marshalJSON(envelope, "")
	if err != nil {
		return err
	}
	const list, indent = "\n  \"submissions\": [", "    "
	before, after, _ := bytes.Cut(data, []byte(list))

	w := bufio.NewWriterSize(to, 1<<16)
	fmt.Fprintf(w, "%s%s", before, list)
	for i := range b.Submissions {
		if data, err = marshalJSON(b.Submissions[i].Unpacked(), indent); err != nil {
			return err
		}
		end := ","
		if i == len(b.Submissions)-1 {
			end = "\n  "
		}
		if _, err := fmt.Fprintf(w, "\n%s%s%s", indent, data, end); err != nil {
			return err
		}
	}
	fmt.Fprintf(w, "%s\n", after)
	return w.Flush()
}

// marshalJSON returns indented JSON whose later lines start with prefix.
func marshalJSON(value any, prefix string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return escapeControls(bytes.TrimSuffix(data.Bytes(), []byte("\n"))), nil
}

// escapeControls escapes what JSON allows in a string but a terminal may act on:
// DEL, the C1 controls, and format characters such as those that reorder text.
func escapeControls(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, r := range string(data) {
		switch {
		case r < 0x7f:
			out = append(out, byte(r))
		case unicode.In(r, unicode.Cc, unicode.Cf):
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		default:
			out = append(out, string(r)...)
		}
	}
	return out
}
