// Package grade judges one program on one problem, and gives verdicts and a score.
//
// # Theory of operation
//
// Every verdict comes from [Test], whichever command asks. It takes a test case
// (package testcase) through three steps:
//
//  1. The problem's kind (package kind) runs the program under its limits. A crash or
//     a broken limit is the verdict: RE, TLE, MLE or OLE.
//  2. Otherwise the output is checked, by comparing it with the answer (package
//     checker) or by the problem's own checker (package protocol): AC or WA.
//  3. A failure gets short excerpts of the input, the answer and the output.
//
// Whatever the program does is a verdict. An error is the fault of the problem or of
// the judge, and becomes JE.
//
// [Run] builds the program and calls Test for each test, whose input and answer
// package suite reads or generates. Its result is defined as that of judging one test
// at a time, in order, and skipping every test that can change neither the verdict nor
// the score (scoring.go). Parallel jobs only work ahead of that order, and what it
// would have skipped is dropped (schedule.go). So the number of jobs never changes
// a result.
//
// With a [ResultCache], a result is reused while the program, its limits, the checker
// and the test's content stay the same. A JE is never cached, and a result close to a
// limit is reused only on the machine that measured it.
package grade
