package diagnose

import (
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	goPanic = lazy.Regexp(`(?m)(?:^|[^\t])(?:panic|fatal error): (.*)`) // one after a tab is a later panic of the same trace
	goFrame = lazy.Regexp(`(?m)(?:(?P<function>\w+)\([^()\n]*\)\n|^)\t(?P<file>.+\.go):(?P<line>\d+)`)

	goCauses = causes{
		{`^(unexpected )?EOF|^strconv.*parsing "":`, endOfInput},
		{`^(index|slice bounds) out of range`, indexOutOfRange},
		{`^integer divide by zero|^division by zero`, divisionByZero},
		{`nil pointer dereference|nil map`, nullPointer},
		{`^stack overflow`, stackOverflow},
		{`deadlock!`, deadlock},
		{`^strconv\.`, badConversion},
		{`^interface conversion`, wrongType},
	}
)

// parseGo reads a panic or a fatal error. The goroutine at fault is listed first.
func parseGo(r Run) *finding {
	at := lastMatch(goPanic(), r.Stderr)
	if at == nil || !r.Crashed || !strings.Contains(r.Stderr[at[1]:], "\ngoroutine ") {
		return nil
	}
	return goCauses.finding(strings.TrimPrefix(r.Stderr[at[2]:at[3]], "runtime error: "), callsIn(goFrame(), r.Stderr[at[1]:]))
}
