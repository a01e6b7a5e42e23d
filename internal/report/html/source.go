package html

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// maxSource is how much of one submission's source a page holds.
const maxSource = 128 << 10

// A source is a submission's files; assets/source.js describes its fields.
type source struct {
	Files   []sourceFile `json:"files,omitempty"`
	Warning string       `json:"warning,omitempty"`
}

type sourceFile struct {
	Name   string `json:"name"`
	Size   int    `json:"size"`
	Text   string `json:"text"`
	Binary bool   `json:"binary,omitempty"`
	Cut    bool   `json:"cut,omitempty"`
	Marked int    `json:"marked,omitempty"`
}

func newSource(s *result.Submission) source {
	if s.Ungraded() && s.Sources == nil {
		return source{}
	}
	if s.Sources == nil {
		return source{Warning: "This page has no source: only a report that “judge grade” writes can hold it."}
	}
	files, err := s.Sources()
	if err != nil { // its text may hold a path of the grading machine
		return source{Warning: "The source could not be read when this page was written."}
	}
	src := source{Files: make([]sourceFile, len(files))}
	for i, f := range files {
		file := sourceFile{Name: display.Escape(f.Name), Size: len(f.Data)}
		// More than is kept, because decoding shortens UTF-16 and line ends.
		text := textfile.Decode(display.Head(f.Data, 4*maxSource))
		if file.Binary = bytes.IndexByte(text, 0) >= 0; !file.Binary {
			file.Text = display.ValidUTF8(text)
		}
		src.Files[i] = file
	}
	src.mark(s.Diagnosis)
	src.cut()
	return src
}

// mark marks the line that d names, and puts its file first. A file may have been built
// under another name, so the line's text decides, and the name only chooses among equals.
func (src *source) mark(d *result.Diagnosis) {
	if d == nil || d.Line < 1 {
		return
	}
	name, best, bestScore := display.Escape(d.File), -1, 0
	for i, f := range src.Files {
		lines := strings.SplitN(f.Text, "\n", d.Line+1)
		if len(lines) < d.Line || !strings.HasPrefix(strings.TrimSpace(lines[d.Line-1]), strings.TrimSuffix(d.Source, "…")) {
			continue
		}
		score := 0
		switch {
		case f.Name == name:
			score = 4
		case strings.HasSuffix(f.Name, "/"+name), strings.HasSuffix(name, "/"+f.Name):
			score = 3
		case path.Base(f.Name) == path.Base(name):
			score = 2
		case d.Source != "":
			score = 1
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if best >= 0 {
		file := src.Files[best]
		file.Marked = d.Line
		src.Files = slices.Insert(slices.Delete(src.Files, best, best+1), 0, file)
	}
}

// cut keeps the text within maxSource. Short files are served first, so that a large
// data file does not displace the program.
func (src *source) cut() {
	files := make([]*sourceFile, len(src.Files))
	for i := range files {
		files[i] = &src.Files[i]
	}
	slices.SortStableFunc(files, func(a, b *sourceFile) int { return len(a.Text) - len(b.Text) })
	room := maxSource
	for i, f := range files {
		if share := room / (len(files) - i); len(f.Text) > share {
			f.Text, f.Cut = string(display.Head([]byte(f.Text), share)), true
			src.Warning = "A page holds at most " + units.Size(maxSource) + " of a submission's source."
		}
		room -= len(f.Text)
	}
}
