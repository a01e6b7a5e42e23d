package diagnose

import (
	"fmt"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var ubsanCauses = rewordings{
	{`^index (\S+) out of bounds for type '(.*?)'`, indexOutOfRange, "index $1 in an array of type $2"},
	{`^signed integer overflow: (.*) cannot be represented in type '(.*?)'`, overflow, "$1 does not fit in $2"},
	{`^((?:negation|division) of .*) cannot be represented in type '(.*?)'`, overflow, "the $1 does not fit in $2"},
	{`^division by zero`, divisionByZero, ""},
	{`^execution reached the end of a value-returning function`, missingReturn, ""},
	{`^shift exponent (\S+) is too large for (\d+)-bit type '(.*?)'`, badShift, "by $1 bits, but $3 has only $2"},
	{`^shift exponent (\S+) is negative`, badShift, "by $1 bits"},
	{`^passing zero to (\w+)`, undefined, "__builtin_$1 of 0"},
	{`.*null pointer.*`, nullPointer, "$0"},
	{`.*`, undefined, "$0"},
}

// readUBSan reads a message of UndefinedBehaviorSanitizer, which has its own place.
func readUBSan(m []string, _ string) *finding {
	f := ubsanCauses.finding(strings.NewReplacer("long long int", "long long", "long int", "long").Replace(m[3]))
	f.frames = []frame{frameAt(m[1], m[2])}
	return f
}

var (
	asanCauses = rewordings{
		{`^(\w+-buffer-(over|under)flow|dynamic-stack-buffer-overflow|container-overflow|unknown-crash)`, indexOutOfRange, ""},
		{`^heap-use-after-free`, useAfterFree, "it was deleted, or the container that held it has grown or dropped it"},
		{`^stack-use-after-`, useAfterFree, "a local variable or a temporary that no longer exists"},
		{`^attempting double-free`, useAfterFree, "it is freed a second time"},
		{`^attempting free`, badMemory, "freeing what was not allocated"},
		{`^stack-overflow`, stackOverflow, endlessRecursion},
		{`^SEGV on unknown address 0x0{7}`, nullPointer, "a null pointer"},
		{`^(SEGV|BUS)`, badMemory, wildAddress},
		{`^FPE`, divisionByZero, ""},
		{`^ABRT`, aborted, ""},
		{`^(\w+)-param-overlap`, badMemory, "the source and the destination of $1 overlap"},
		{`^negative-size-param`, badSize, "it is negative"},
		{`^(requested allocation size|allocator is out of memory|out of memory|calloc parameters overflow)`, badSize, hugeSize},
		{`^\S*`, badMemory, "$0"},
	}

	asanAccess = lazy.Regexp(`(?m)^(READ|WRITE) of size`)
	asanGlobal = lazy.Regexp(`is located \d+ bytes (to the left|to the right|before|after|inside)(?: of)? global variable '([^'*]+)'`)
	asanLocal  = lazy.Regexp(`'([^'<]+)'(?: \(line \d+\))? <== Memory access at offset \d+ (?:partially )?(underflows|overflows)`)
	asanHeap   = lazy.Regexp(`is located \d+ bytes (to the left|to the right|before|after|inside)(?: of)? (\d+)-byte region`)
)

const hugeSize = "it is negative, or more than the memory can hold"

// readASan reads a report of AddressSanitizer.
func readASan(m []string, rest string) *finding {
	f := asanCauses.finding(m[1])
	if f.kind == indexOutOfRange {
		f.detail = asanOverrun(rest)
	}
	return f
}

// asanOverrun says which array was overrun, and at which end.
func asanOverrun(report string) string {
	access := "an access"
	if m := asanAccess().FindStringSubmatch(report); m != nil {
		access = "a " + strings.ToLower(m[1])
	}
	side, array := "", "an array"
	if all := asanGlobal().FindAllStringSubmatch(report, 2); all != nil {
		m := all[len(all)-1] // between two variables both are listed, and an overrun is the likelier
		if !isBefore(all[0][1]) {
			m = all[0]
		}
		side, array = m[1], m[2]
	} else if m := asanLocal().FindStringSubmatch(report); m != nil {
		side, array = m[2], m[1]
	} else if m := asanHeap().FindStringSubmatch(report); m != nil {
		side, array = m[1], "a block of "+m[2]+" bytes"
	}
	switch {
	case side == "":
		return access + " outside an array"
	case isBefore(side):
		return fmt.Sprintf("%s before the start of %s", access, array)
	}
	return fmt.Sprintf("%s past the end of %s", access, array)
}

func isBefore(side string) bool {
	return side == "to the left" || side == "before" || side == "underflows"
}
