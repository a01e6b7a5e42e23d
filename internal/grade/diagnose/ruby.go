package diagnose

import "github.com/judge/judge/internal/base/lazy"

var (
	rubyException = lazy.Regexp("(?m)^[^\t\n].*?:\\d+:in [`'].*?': (.*) \\(([A-Z][\\w:]*)\\)$")
	rubyFrame     = lazy.Regexp("(?m)^(?:\t *from )?(?P<file>.+?):(?P<line>\\d+):in [`'](?:\\w+[#.])?(?P<function>[^']*)")

	rubyCauses = causes{
		{`^EOFError`, endOfInput},
		{`\bnil\b|NilClass`, nullPointer},
		{`^ZeroDivisionError`, divisionByZero},
		{`^SystemStackError`, stackOverflow},
		{`^IndexError`, indexOutOfRange},
		{`^KeyError`, missingKey},
		{`^ArgumentError: invalid value for`, badConversion},
		{`^NameError`, undefinedName},
		{`^(Type|NoMethod)Error`, wrongType},
	}
)

// parseRuby reads an uncaught exception. Its causes follow it, so the last is the deepest.
func parseRuby(r Run) *finding {
	at := lastMatch(rubyException(), r.Stderr)
	if at == nil || !r.Crashed {
		return nil
	}
	return rubyCauses.finding(r.Stderr[at[4]:at[5]]+": "+r.Stderr[at[2]:at[3]], callsIn(rubyFrame(), r.Stderr[at[0]:]))
}
