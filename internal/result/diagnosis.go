package result

import "strconv"

// A Diagnosis names the cause of a failure and its place in the program's own source.
// All of it comes from the program's stderr, and may quote the test.
type Diagnosis struct {
	File    string `json:"file"` // as the user named it; empty if the place is not known
	Line    int    `json:"line"` // from 1; 0 if the place is not known
	Kind    string `json:"kind"` // a fixed word for the cause, the same in every language
	Message string `json:"message"`
	Source  string `json:"source,omitempty"` // the text of that line
}

// Place returns "file:line", or "" if that is not known.
func (d *Diagnosis) Place() string {
	if d.File == "" {
		return ""
	}
	return d.File + ":" + strconv.Itoa(d.Line)
}
