// Package problem describes a problem and loads one from a folder, on disk or
// embedded. docs/problem-format.md is the reference for what a folder holds.
//
// Loading reads problem.toml and lists the folders; it opens no test and builds
// no program. Whatever could lead to a wrong verdict is an error, and whatever
// is merely skipped is a warning.
package problem
