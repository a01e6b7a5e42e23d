// Package result holds what grading produces: a [Case] for one test, a [Result] for
// one program and a [Batch] for many submissions. Every report is rendered from
// these, and `judge report` reads them back with [Read], [Merge] and [Compare].
//
// A batch keeps its submissions packed ([Submission.Pack]), so read their tests through
// [Submission.Cases], and marshal [Submission.Unpacked].
//
// Results are plain data, whose JSON is schema 1. In text that programs wrote, bytes that
// are not UTF-8 are spelled as \xff, so that it survives JSON. Control characters are
// kept, so each report must escape names and messages.
package result
