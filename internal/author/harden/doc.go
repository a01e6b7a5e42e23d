// Package harden finds what a problem's tests miss, and proposes the tests that catch it.
//
// # Theory of operation
//
// An original is the reference or an accepted solution (original.go). A target is something
// that a new test should catch (target.go):
//
//   - a mutant of an original that passes the tests (mutant.go);
//   - a submission, or one of the problem's wrong solutions, that passes them (submission.go);
//   - a bound that they do not reach, or the largest input (goal.go).
//
// A stream is a series of valid inputs from package supply (input.go). Each target searches
// each stream, until a few inputs have caught it or it has tried enough. Finding the targets
// and searching are tasks that share the budget by their time, not by their number of runs
// (schedule.go). The cache keeps each mutant's fate and how far each search has got.
//
// Then choose picks few inputs that catch all the targets that were caught (choose.go), and
// check repeats what the proposal rests on (check.go). A target that a proposed test catches
// is a gap, and any other is a survivor (findings.go). Mutants that are gaps show that the tests
// are weak, so the plan then gets extra tests, which catch them again in other ways (extra.go).
//
// The searches may use warm runs, to make a draft of each input and to try targets on it. Only
// that a target passes is taken from them (warm.go).
//
// # Guarantees
//
// A mutant's fate, a catch, a conflict and a proposed test all come from fresh runs.
//
// A proposed test is valid, has the solver's answer, and has been passed by every original
// under the real limits. The brute force agrees with it, or does not finish. If an original or
// the brute force is rejected, that is a conflict, and nothing is proposed.
//
// A gap's program has failed on its test repeatedly. If it broke a limit, an ordinary build did
// so, and by a margin if that is the time limit.
//
// If the search ends before the budget does, the result depends only on the problem and the seed.
package harden
