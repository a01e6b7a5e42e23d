package diagnose

import (
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var debugModeCauses = rewordings{
	{`^attempt to subscript container with out-of-bounds index (\S+), but container only holds (\d+)`, indexOutOfRange, "index $1, but the size is $2"},
	{`^attempt to access an element in an empty container`, emptyContainer, ""},
	{`^comparison doesn't meet irreflexive`, badComparator, "it must be false for equal elements, so use < and not <="},
	{`^attempt to (dereference|increment|decrement) a past-the-end iterator`, badIterator, "an attempt to $1 end()"},
	{`^attempt to erase from container with a past-the-end iterator`, badIterator, "an attempt to erase end()"},
	{`^attempt to decrement a dereferenceable \(start-of-sequence\)`, badIterator, "an attempt to decrement begin()"},
	{`^attempt to (advance|retreat|subscript) .*outside`, badIterator, "it is moved outside its container"},
	{`singular`, badIterator, "its element was erased, its container has changed, or it was never set"},
	{`^function requires a valid iterator range`, badIterator, "the range ends before it starts, or its ends are in different containers"},
	{`^(.*iterator.*?)\.?$`, badIterator, "$1"},
	{`^(.*?)\.?$`, undefined, "$1"},
}

// readDebugMode reads a message of libstdc++'s debug mode, which is wrapped into lines.
func readDebugMode(m []string, _ string) *finding {
	return debugModeCauses.finding(signed(strings.Join(strings.Fields(m[1]), " ")))
}

var libraryAssertionCauses = rewordings{
	{`\n.*(!.*empty\(\)|_M_nonempty)`, emptyContainer, ""},
	{`basic_string(_view)?<.*operator\[\]`, indexOutOfRange, "in a string"},
	{`std::(array|span|valarray|vector|bitset|deque)<.*operator\[\]`, indexOutOfRange, "in a std::$1"},
	{`\n.*(_M_is_engaged|nullptr|pointer\(\))`, nullPointer, "an empty optional or smart pointer"},
	{`std::(\w+)[^ ]*\(.*\n(.*)`, undefined, "std::$1 requires $2"},
	{`\n(.*)`, undefined, "the standard library requires $1"},
}

// readLibraryAssertion reads a function's signature, and the condition that it requires.
func readLibraryAssertion(m []string, _ string) *finding {
	return libraryAssertionCauses.finding(m[1] + "\n" + m[2])
}

var exceptionCauses = rewordings{
	{`^std::out_of_range: (_Map_base|(unordered_)?map)::at`, missingKey, "in at() of a map"},
	{`^std::out_of_range: (sto\w+)`, overflow, "the number is too large for $1"},
	{`^std::out_of_range: .*\(which is (\S+)\).*\(which is (\d+)\)`, indexOutOfRange, "index $1, but the size is $2"},
	{`^std::out_of_range: (.*)`, indexOutOfRange, "$1"},
	{`^std::invalid_argument: (sto\w+)`, badConversion, "in $1"},
	{`^std::(length_error|bad_alloc|bad_array_new_length)`, badSize, hugeSize},
	{`^std::logic_error: basic_string.*null`, nullPointer, "a string is made from a null pointer or from 0"},
	{`^(.*?)(: )?$`, exception, "$1"},
}

// readException reads the type of an uncaught exception, and its what().
func readException(m []string, _ string) *finding {
	return exceptionCauses.finding(signed(m[1] + ": " + m[2]))
}

var wrappedIndex = lazy.Regexp(`\b1844674\d{13}\b`)

// signed writes an index that has wrapped around as the negative number that it was.
func signed(message string) string {
	return wrappedIndex().ReplaceAllStringFunc(message, func(digits string) string {
		n, err := strconv.ParseUint(digits, 10, 64)
		if err != nil {
			return digits
		}
		return strconv.FormatInt(int64(n), 10)
	})
}
