package diagnose

import (
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// An inner exception follows an arrow, and its frames come first.
	monoException = lazy.Regexp(`(?m)^(?:Unhandled Exception:\s+)?(?:.* ---> )?(?:System\.(?:\w+\.)*)?([\w.]*Exception\b.*)\n(?:.+\n)?  at `)
	monoFrame     = lazy.Regexp(`(?m)^  at (?:\S*\.)?(?P<function>\S+) \(.* in (?P<file>.+):(?P<line>\d+) ?$`)

	monoCauses = causes{
		{`^(IndexOutOfRange|ArgumentOutOfRange)`, indexOutOfRange},
		{`^NullReference`, nullPointer},
		{`^DivideByZero`, divisionByZero},
		{`^StackOverflow`, stackOverflow},
		{`^KeyNotFound`, missingKey},
		{`^InvalidOperation.*(empty|no elements)`, emptyContainer},
		{`^Format|^Overflow.*too large or too small`, badConversion},
		{`^Overflow`, overflow},
		{`^InvalidCast`, wrongType},
	}
)

// parseMono reads an exception of C#. Mono prints an uncaught one twice.
func parseMono(r Run) *finding {
	text, _, _ := strings.Cut(r.Stderr, "[ERROR] FATAL UNHANDLED EXCEPTION: ")
	at := lastMatch(monoException(), text)
	if at == nil || !r.gaveUp() {
		return nil
	}
	return monoCauses.finding(text[at[2]:at[3]], callsIn(monoFrame(), text[at[3]:]))
}
