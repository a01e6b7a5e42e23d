// Package problem describes a problem and loads one from a folder, on disk or
// embedded. docs/problem-format.md is the reference for what a folder holds.
//
// Loading reads problem.toml and lists the folders; it opens no test and builds
// no program. Anything that could lead to a wrong verdict is an error, and a file
// that is merely skipped is a warning.
//
// [Problem] (problem.go) is the model that every format is read into, and [Config]
// (config.go) is the schema of problem.toml. A new key needs a field in Config, a
// line in a step of [Load], and one in package export if an export must keep it.
package problem
