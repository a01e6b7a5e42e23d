package diagnose

import (
	"regexp"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// cFrame matches a frame of a checked build's trace, or of a sanitizer's own.
	cFrame = lazy.Regexp(`(?m)^ +(?:at |#\d+ 0x[0-9a-f]+ in .* )(.+?):(\d+)(?::\d+)?$`)

	// unsetValue matches what GCC's checked build fills a new int or long long with.
	unsetValue = lazy.Regexp(`-16843010\b|-72340172838076674\b`)

	// cReports are what the checks print ahead of a trace. Each reads its match and the text after it.
	cReports = []struct {
		start func() *regexp.Regexp
		read  func(match []string, rest string) *finding
	}{
		{lazy.Regexp(`(?m)^(.+?):(\d+):\d+: runtime error: (.*)`), readUBSan},
		{lazy.Regexp(`==\d+==ERROR: AddressSanitizer: (.*)`), readASan},
		{lazy.Regexp(`(?m)^Error: ((?:.+\n)+)\nObjects involved in the operation:`), readDebugMode},
		{lazy.Regexp(`:\d+: (?:In function )?(.*): Assertion '(.*)' failed\.`), readLibraryAssertion},
		{lazy.Regexp("([^:\n]+):(\\d+): .*Assertion `(.*)' failed\\."), readAssert},
		{lazy.Regexp(`terminate called after throwing an instance of '(.*)'(?:\n  what\(\): +(.*))?`), readException},
		{lazy.Regexp(`(?m)^judge: (missing return|arithmetic fault|aborted|trap|null address|bad address)$`), readSignal},
	}
)

// parseC reads the report that ended a C or C++ program. It takes the first kind in cReports
// that is there, since each of the others ends in a signal.
func parseC(r Run) *finding {
	for _, report := range cReports {
		if at := lastMatch(report.start(), r.Stderr); at != nil && r.Crashed {
			rest := r.Stderr[at[1]:]
			f := report.read(report.start().FindStringSubmatch(r.Stderr[at[0]:]), rest)
			if unsetValue().MatchString(f.detail) {
				f.detail += "; that number comes from a variable that was never set"
			}
			f.frames = append(f.frames, framesIn(cFrame(), firstTrace(rest))...)
			return f
		}
	}
	return parseLoop(r)
}

var traceEnd = lazy.Regexp(`(?m)^(?:0x[0-9a-f]+ is located|Address 0x)`)

// firstTrace drops the traces that tell where memory came from.
func firstTrace(report string) string { return traceEnd().Split(report, 2)[0] }

// readAssert reads the message of the macro assert.
func readAssert(m []string, _ string) *finding {
	return &finding{kind: assertion, detail: m[3], frames: []frame{frameAt(strings.TrimSpace(m[1]), m[2])}}
}

// readSignal reads what a checked build prints for a signal that no check has explained.
func readSignal(m []string, rest string) *finding {
	if strings.Contains(rest, "judge: stack overflow\n") {
		return &finding{kind: stackOverflow, detail: endlessRecursion}
	}
	switch m[1] {
	case "missing return":
		return &finding{kind: missingReturn}
	case "arithmetic fault":
		return &finding{kind: divisionByZero}
	case "null address":
		return &finding{kind: nullPointer, detail: "a null pointer"}
	case "bad address":
		return &finding{kind: badMemory, detail: wildAddress}
	case "trap":
		return &finding{kind: undefined, detail: "such as an overflow, an index out of range or a missing return"}
	}
	return &finding{kind: aborted}
}

const (
	endlessRecursion = "the recursion is endless or too deep, or a local array is too large"
	wildAddress      = "an index far out of range, or a pointer that was never set"
)
