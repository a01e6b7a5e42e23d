package report

import (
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
		return batchJSON(w, b)
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	data := compact.Bytes()
	if !bytes.HasPrefix(data, []byte(`{"schema":`)) {
		data = fmt.Appendf(nil, `{"schema":%d,%s`, result.Schema, data[1:])
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, data, "", "  "); err != nil {
		return err
	}
	_, err := w.Write(escapeControls(indented.Bytes()))
	return err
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
