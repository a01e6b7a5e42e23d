package diagnose

import (
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// Before Rust 1.73, the message came ahead of the place.
	rustPanic = lazy.Regexp(`(?m)thread '.*'(?: \(\d+\))? panicked at (?:'(.*)', )?(.+):(\d+):\d+:?$(?:\n(.*))?`)

	rustCauses = rewordings{
		{`^index out of bounds: the len is (\d+) but the index is (\S+)`, indexOutOfRange, "index $2, but the length is $1"},
		{`^(range (start|end) index|slice index|(start |end )?byte index|(removal|insertion|swap_remove) index|Out of bounds|begin <= end).*`, indexOutOfRange, "$0"},
		{`^attempt to (divide by zero|calculate the remainder with a divisor of zero)`, divisionByZero, ""},
		{`^attempt to shift`, badShift, "by as many bits as the type has, or more"},
		{`^attempt to subtract with overflow`, overflow, "in a subtraction; an unsigned number cannot go below 0"},
		{`^(attempt to .*) with overflow`, overflow, "in an $1"},
		{`^called .Option::unwrap\(\). on a .None. value`, nullPointer, "unwrap() of None"},
		{`^null pointer dereference`, nullPointer, "a null pointer"},
		{`Parse\w+Error \{ kind: (Pos|Neg)Overflow`, overflow, "the number that is parsed does not fit its type"},
		{`Parse\w+Error.*`, badConversion, "$0"},
		{`^(no entry found for key|key not found)`, missingKey, ""},
		{`^assertion (?:failed: )?(.*?)(?: failed)?$`, assertion, "$1"},
		{`^capacity overflow`, badSize, hugeSize},
		{`^unsafe precondition\(s\) violated: (.*get_unchecked.*)`, indexOutOfRange, "$1"},
		{`^unsafe precondition\(s\) violated: (.*)`, undefined, "$1"},
		{`.*`, exception, "$0"},
	}
)

// parseRust reads the first panic, since a later one is only main's answer to a thread's.
func parseRust(r Run) *finding {
	const noMemory = "memory allocation of "
	at := rustPanic().FindStringIndex(r.Stderr)
	switch {
	case at != nil && r.gaveUp():
		m := rustPanic().FindStringSubmatch(r.Stderr[at[0]:])
		message := m[1]
		if message == "" {
			message = m[4]
		}
		f := rustCauses.finding(signed(message))
		f.frames = append([]frame{frameAt(m[2], m[3])}, framesIn(cFrame(), r.Stderr[at[0]:])...)
		return f
	case r.Crashed && strings.Contains(r.Stderr, noMemory):
		return &finding{kind: badSize, detail: hugeSize, frames: framesIn(cFrame(), r.Stderr[strings.LastIndex(r.Stderr, noMemory):])}
	}
	return parseC(r)
}
