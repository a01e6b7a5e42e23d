package result

import "strings"

// The most that a short stream has.
const (
	ShortLines = 32
	ShortBytes = 1024
)

// A Failure holds a few kilobytes that show what went wrong.
type Failure struct {
	Input     Excerpt `json:"input"`                // its start
	InputPath string  `json:"input_path,omitempty"` // a file that holds all of it

	// In a multi-pass problem, Pass is the pass that failed, from 1, and the fields below are
	// that pass's. Input is still the test's, and PassInput is the start of a later pass's own.
	Pass      int      `json:"pass,omitempty"`
	PassInput *Excerpt `json:"pass_input,omitempty"`

	// These surround the first difference if a comparison found one, and are otherwise
	// the start. In an interactive problem they are empty, unless a checker
	// rejected what the interactor wrote for it.
	Expected Excerpt `json:"expected"`
	Got      Excerpt `json:"got"`

	Stderr   Excerpt `json:"stderr"`              // its end
	ExitCode int     `json:"exit_code,omitempty"` // for RE
	Signal   string  `json:"signal,omitempty"`    // for RE, as "SIGSEGV"

	// Feedback is the start of a checker's or an interactor's message, if it is
	// too long for Case.Message.
	Feedback Excerpt `json:"feedback,omitzero"`

	Interactive bool `json:"interactive,omitempty"` // the input was the interactor's

	// Dialogue is set for the first failure of an interactive problem, and for any
	// that had to be run again anyway, as at the wall limit.
	Dialogue *Dialogue `json:"dialogue,omitempty"`
}

// A Dialogue is the start and the end of what a program and an interactor sent each other
// when the test was run again.
type Dialogue struct {
	Lines   []DialogueLine `json:"lines"`
	Total   int64          `json:"total"`             // lines in all
	Differs bool           `json:"differs,omitempty"` // that run ended in another way
}

// A DialogueLine is one line of a Dialogue, without its line feed.
type DialogueLine struct {
	Line    int64  `json:"line"` // from 1
	From    string `json:"from"` // "program" or "interactor"
	Text    string `json:"text"`
	Cut     bool   `json:"cut,omitempty"`     // Text is only its start
	Unended bool   `json:"unended,omitempty"` // it has no line feed
}

// An Excerpt is a piece of a stream, cut between characters.
type Excerpt struct {
	Text   string `json:"text"`
	Size   int64  `json:"size"`             // bytes in the whole stream
	Before int64  `json:"before,omitempty"` // bytes left out before Text
	After  int64  `json:"after,omitempty"`  // bytes left out after Text

	// Mark is set for the two sides of a WA.
	Mark *Mark `json:"mark,omitempty"`

	// Path names a file that holds all of a stream that is not short, if one was saved.
	Path string `json:"path,omitempty"`
}

// Short reports whether the stream is to be shown whole: e has all of it, in a few lines.
func (e Excerpt) Short() bool {
	return e.Before == 0 && e.After == 0 && e.Size <= ShortBytes && strings.Count(strings.TrimSuffix(e.Text, "\n"), "\n") < ShortLines
}

// A Mark is the position of the first difference.
type Mark struct {
	Index int   `json:"index"` // of a character's first byte in Text, or len(Text)
	Line  int64 `json:"line"`  // in the whole stream, from 1

	// MidLine says that Text starts inside the marked line, because that is long.
	// Otherwise Text starts where a line does.
	MidLine bool `json:"mid_line,omitempty"`
}
