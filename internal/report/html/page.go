// Package html writes a batch as one HTML page that needs no other file and no
// network, and each person's part of it as a feedback page.
//
// Users' text is never part of the markup. It travels as JSON, which the scripts in
// assets turn into text nodes, and the content security policy lets nothing else run.
// The scoreboard reads a small index. The details are compressed in chunks, and only
// the chunk of the open submission is decompressed.
package html

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/judge/judge/internal/result"
)

var (
	//go:embed assets/page.css
	pageStyle string

	//go:embed assets/views.css
	viewsStyle string

	//go:embed assets/*.js
	scripts embed.FS
)

// chunkSize is enough submissions to compress well, and few enough to decompress quickly.
const chunkSize = 16

const doctype = "<!doctype html>\n"

const pageHead = `<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>judge</title>
<style>%s</style>
</head>
<body>
<noscript>This report needs JavaScript. The csv and markdown reports need none.</noscript>
<main></main>
`

// Write writes b as the class page. The same batch always gives the same bytes.
func Write(w io.Writer, b *result.Batch) error {
	x := newIndex(b)
	x.Class = newClass(b)
	return newPageWriter(doctype).write(w, x, b.Submissions)
}

// A pageWriter holds what is costly to make, and the same for every page.
type pageWriter struct {
	head, tail string
	zip        *gzip.Writer
}

func newPageWriter(start string) pageWriter {
	style, code := pageStyle+viewsStyle, script()
	zip, _ := gzip.NewWriterLevel(nil, 4) // above this level, much slower and hardly smaller
	return pageWriter{
		head: start + fmt.Sprintf(pageHead, policyHash(style), policyHash(code), style),
		tail: `<script type="module">` + code + "</script>\n</body>\n</html>\n",
		zip:  zip,
	}
}

func (p pageWriter) write(w io.Writer, x index, submissions []result.Submission) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	_, _ = out.WriteString(p.head)

	// The encoder writes < as \u003c, so nothing in the data can end its element.
	fmt.Fprint(out, `<script type="application/json" id="index">`)
	if err := json.NewEncoder(out).Encode(x); err != nil {
		return err
	}
	fmt.Fprint(out, "</script>\n")
	if err := writeChunks(out, p.zip, submissions); err != nil {
		return err
	}
	_, _ = out.WriteString(p.tail)
	return out.Flush()
}

// script joins the scripts into one module. main.js, which starts the page, must be last.
func script() string {
	var code strings.Builder
	for _, name := range []string{"data", "widgets", "failure", "source", "class", "feedback", "detail", "standings", "scoreboard", "main"} {
		text, _ := scripts.ReadFile("assets/" + name + ".js") // it is embedded
		code.Write(text)
	}
	return code.String()
}

// policyHash names an inline style or script in a content security policy.
func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// writeChunks writes the details as JSON, gzipped and in base64.
func writeChunks(w io.Writer, zip *gzip.Writer, submissions []result.Submission) error {
	n := 0
	for chunk := range slices.Chunk(submissions, chunkSize) {
		details := make([]detail, len(chunk))
		for i := range chunk {
			details[i] = newDetail(&chunk[i])
		}
		fmt.Fprintf(w, `<script type="text/plain" id="chunk-%d">`, n)
		text := base64.NewEncoder(base64.StdEncoding, w)
		zip.Reset(text)
		if err := cmp.Or(json.NewEncoder(zip).Encode(details), zip.Close(), text.Close()); err != nil {
			return err
		}
		fmt.Fprintln(w, "</script>")
		n++
	}
	return nil
}
