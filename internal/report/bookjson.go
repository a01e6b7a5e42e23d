package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/judge/judge/internal/result"
)

// batchJSON writes what JSON would, but one submission at a time, because a large
// batch is hundreds of megabytes.
func batchJSON(to io.Writer, b *result.Batch) error {
	frame := *b
	frame.Submissions = []result.Submission{}
	data, err := marshal(frame, "")
	if err != nil {
		return err
	}
	const list, indent = "\n  \"submissions\": [", "    "
	before, after, _ := bytes.Cut(data, []byte(list))

	w := bufio.NewWriterSize(to, 1<<16)
	fmt.Fprintf(w, "%s%s", before, list)
	for i := range b.Submissions {
		if data, err = marshal(&b.Submissions[i], indent); err != nil {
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

// marshal returns indented JSON whose later lines start with prefix.
func marshal(value any, prefix string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return escapeControls(bytes.TrimSuffix(data.Bytes(), []byte("\n"))), nil
}
