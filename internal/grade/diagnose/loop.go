package diagnose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

const stillRunningHeading = "\njudge: still running\n"

// parseLoop reads the traces that a checked build or a traced run prints as its time runs out.
// The calls that they all share have not returned, so the loop is in the function inside those.
// Of its lines that were seen, the first is the nearest to the head of the loop.
func parseLoop(r Run) *finding {
	if !r.Stuck {
		return nil
	}
	var traces [][]frame // outermost first
	for _, text := range strings.Split(r.Stderr, stillRunningHeading)[1:] {
		if frames := framesIn(cFrame(), text); frames != nil {
			slices.Reverse(frames)
			traces = append(traces, frames)
		}
	}
	if traces == nil {
		return nil
	}
	traces = traces[len(traces)/2:] // the others may be from before the loop
	depth := 0
	for !slices.ContainsFunc(traces, func(t []frame) bool { return len(t) == depth+1 || t[depth] != traces[0][depth] }) {
		depth++
	}
	first := slices.MinFunc(traces, func(a, b []frame) int { return a[depth].line - b[depth].line })
	slices.Reverse(first[:depth+1]) // that function may be a library's
	return &finding{kind: stillRunning, frames: first[:depth+1]}
}

var loopStart = lazy.Regexp(`^\s*(?:'\w+: *)?(?:while|for|loop|do|(?i:rep|forn?))\b`)

// loopHead returns the head of the innermost loop around a line of text, going by indentation.
// If there is none, it returns that line, which must exist.
func loopHead(text []byte, number int) (int, []byte) {
	lines := bytes.SplitN(text, []byte("\n"), number+1)
	least := len(text)
	for i := number - 1; i >= 0; i-- {
		code := bytes.TrimSpace(lines[i])
		if indent := bytes.Index(lines[i], code); len(code) > 0 && indent < least && code[0] != '{' {
			if least = indent; loopStart().Match(code) {
				return i + 1, code
			}
		}
	}
	return number, lines[number-1]
}
