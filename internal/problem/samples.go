package problem

import (
	"slices"
	"strings"
)

// AddedName starts the name of a test that judge adds, unless the user gives one.
const AddedName = "added"

// Samples says how a folder names its tests, where that is not as in judge's own tests/.
type Samples struct {
	Input, Answer Pattern
	Numbered      bool // the names are numbers
}

// A Pattern makes the path of a test's file, from the problem's folder.
type Pattern struct{ Prefix, Suffix string }

// Path returns the path of the named test's file.
func (p Pattern) Path(test string) string { return p.Prefix + test + p.Suffix }

// UseSamples gives p, which has no tests, those that its folder has as a plain folder.
func (p *Problem) UseSamples(plain *Problem) {
	p.Tests, p.Samples, p.AnswersOptional = plain.Tests, plain.Samples, true
	p.Warnings = slices.DeleteFunc(p.Warnings, func(w string) bool {
		return strings.Contains(w, misplacedTests) || strings.Contains(w, misnamedTests)
	})
	p.Warnings = append(p.Warnings, plain.Warnings...)
}

// RequireAnswers makes it an error for a test to have no answer, where such a test
// would earn points unchecked.
func (p *Problem) RequireAnswers() { p.AnswersOptional, p.AnswersRequired = false, true }
