package diagnose

import (
	"regexp"
	"strings"
)

// maxFrames bounds the work on one trace. The place is nearly always among the first few.
const maxFrames = 4096

// causes tell the kind from a runtime's message. The first pattern that matches decides.
type causes []struct {
	pattern string
	kind    kind
}

func (list causes) kind(message string) kind {
	for _, c := range list {
		if regexp.MustCompile(c.pattern).MatchString(message) {
			return c.kind
		}
	}
	return exception
}

func (list causes) finding(message string, frames []frame) *finding {
	message = strings.TrimSpace(message)
	return &finding{kind: list.kind(message), detail: message, frames: frames}
}

// lastMatch returns the indices of the last match and its groups, or nil.
func lastMatch(re *regexp.Regexp, text string) []int {
	if all := re.FindAllStringSubmatchIndex(text, -1); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// framesIn returns a frame for each match of an expression whose groups are a file and a line.
func framesIn(re *regexp.Regexp, text string) (frames []frame) {
	for _, m := range re.FindAllStringSubmatch(text, maxFrames) {
		frames = append(frames, frameAt(m[1], m[2]))
	}
	return frames
}

// callsIn is framesIn for an expression whose groups are named file, line and function.
func callsIn(re *regexp.Regexp, text string) (frames []frame) {
	for _, m := range re.FindAllStringSubmatch(text, maxFrames) {
		at := frameAt(m[re.SubexpIndex("file")], m[re.SubexpIndex("line")])
		at.function = m[re.SubexpIndex("function")]
		frames = append(frames, at)
	}
	return frames
}
