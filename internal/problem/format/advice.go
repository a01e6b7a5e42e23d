package format

import "github.com/judge/judge/internal/problem"

// advice words messages for a package that has no problem.toml to edit.
func advice(format string) problem.Advice {
	return problem.Advice{
		AddTests:             "add some as its format (" + format + ") asks",
		AddReference:         "`judge export --format judge PROBLEM DIR` makes a copy whose " + problem.ConfigFile + " can name one",
		AddValidator:         "add one in a language that judge has",
		AddWrongSolution:     "add a likely mistake or a slow method, marked as the package's format asks",
		NoAnswer:             ", and the package has no solution to write one; add either",
		CheckerFile:          "checker",
		ValidatorFile:        "validators",
		TimeLimit:            "the time limit",
		TimeLimitOrAllowance: "the time limit",
		MemoryLimit:          "the memory limit",
	}
}
