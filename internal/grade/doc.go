// Package grade runs a program on a problem's tests and gives verdicts and a
// score.
//
// A result is defined by judging one test at a time, in order, and skipping
// those that can change neither the verdict nor the score. Further jobs only work
// ahead: what they find is dropped if that order would not have reached it.
package grade
