package diagnose

// A kind is a cause of failure. It has the same name in every language.
type kind struct {
	name  string // for Diagnosis.Kind; docs/explain.md lists them
	words string // what Diagnosis.Message starts with
}

var (
	indexOutOfRange = kind{"index-out-of-range", "index out of range"}
	overflow        = kind{"overflow", "integer overflow"}
	divisionByZero  = kind{"division-by-zero", "division by zero"}
	nullPointer     = kind{"null-pointer", "use of a null value"}
	stackOverflow   = kind{"stack-overflow", "stack overflow"}
	missingReturn   = kind{"missing-return", "a function ends without returning a value"}
	emptyContainer  = kind{"empty-container", "use of an empty container"}
	missingKey      = kind{"missing-key", "no such key"}
	endOfInput      = kind{"end-of-input", "reading past the end of the input"}
	badConversion   = kind{"bad-conversion", "text that is not the expected number"}
	wrongType       = kind{"wrong-type", "a value of the wrong type"}
	undefinedName   = kind{"undefined-name", "a name that is not defined"}
	assertion       = kind{"assertion", "failed assertion"}
	outOfMemory     = kind{"out-of-memory", "out of memory"}
	deadlock        = kind{"deadlock", "deadlock"}
	badMemory       = kind{"bad-memory", "invalid use of memory"}
	useAfterFree    = kind{"use-after-free", "use of memory that was freed"}
	badIterator     = kind{"bad-iterator", "invalid iterator"}
	badComparator   = kind{"bad-comparator", "invalid comparator"}
	badShift        = kind{"bad-shift", "invalid shift"}
	badSize         = kind{"bad-size", "invalid size"}
	aborted         = kind{"abort", "the program aborted"}
	stillRunning    = kind{"still-running", "still running here when it reached the limit, perhaps in an endless loop"}
	undefined       = kind{"undefined-behaviour", "undefined behaviour"}
	exception       = kind{"exception", "uncaught exception"} // or a panic, of no other kind
)
