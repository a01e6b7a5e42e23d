package problem

import (
	"path"
	"slices"
	"strings"
)

// AddedName starts the name of a test that judge adds, unless the user gives one.
const AddedName = "added"

// IsAdded reports whether a test has the name that judge gives to those it adds.
func IsAdded(test string) bool { return strings.HasPrefix(path.Base(test), AddedName+"-") }

// SampleNoAnswer is [Advice.NoAnswer] for a folder of samples.
const SampleNoAnswer = "; add its answer beside it, move it away, or give --brute PROGRAM"

// Samples says how a folder names its tests, where that is not as in judge's own tests/.
type Samples struct {
	Named    Layout   // of a test with any name
	Numbered *Layout  // set if the folder's own names take only a number, as in1.txt does
	Taken    []string // the test names that its files have, even those that are skipped
}

// A Layout makes the paths of a test's files, from the problem's folder.
type Layout struct{ Input, Answer Pattern }

// A Pattern is the text around a test's name.
type Pattern struct{ Prefix, Suffix string }

// Path returns the path of the named test's file.
func (p Pattern) Path(test string) string { return p.Prefix + test + p.Suffix }

// UseSamples replaces the stored tests of p with those that its folder has as a plain folder.
func (p *Problem) UseSamples(plain *Problem) {
	generated := slices.DeleteFunc(p.Tests, func(t Test) bool { return t.Input != nil })
	p.Tests, p.Samples, p.AnswersOptional = append(plain.Tests, generated...), plain.Samples, true
	p.Advice.NoAnswer = SampleNoAnswer
	p.dropWarnings(misplacedTests)
	p.dropWarnings(misnamedTests)
	p.Warnings = append(p.Warnings, plain.Warnings...)
}
