package cli

import (
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
)

// overrideNames are the flags that fill in or replace a part of the problem.
var overrideNames = []string{"brute", "gen", "validator", "spec", "checker", "tolerance", "ignore-case"}

// overrideFlags adds those flags, except the ones that mean nothing to the command.
func (c *call) overrideFlags(cmd *cobra.Command, except ...string) {
	o, flags := &c.app.Overrides, cmd.Flags()
	for _, f := range []struct {
		name  string
		path  *string
		usage string
	}{
		{"brute", &o.Brute, "trust the answers of `PROGRAM`, which has ten times the time limit"},
		{"gen", &o.Gen, "make inputs with `PROGRAM`, whose first argument is the seed"},
		{"validator", &o.Validator, "take an input for valid if `PROGRAM` exits with 0 on it"},
		{"checker", &o.Checker, "judge outputs with `PROGRAM`, a checker in the testlib protocol"},
	} {
		if !slices.Contains(except, f.name) {
			flags.Var(value[string]{f.path, parsePath("a program")}, f.name, f.usage)
		}
	}
	flags.Var(value[string]{&o.Spec, parsePath("a spec")}, "spec", "check and make inputs with the input spec in `FILE`")
	if !slices.Contains(except, "tolerance") {
		flags.Var(optional[float64]{&o.Tolerance, parseTolerance}, "tolerance", "accept numbers with an absolute or relative error of `X`, such as 1e-6")
		completeWith(cmd, "tolerance", "1e-4", "1e-6", "1e-9")
	}
	if !slices.Contains(except, "ignore-case") {
		flags.VarPF(optional[bool]{&o.IgnoreCase, strconv.ParseBool}, "ignore-case", "", "accept letters in either case").NoOptDefVal = "true"
	}
}

func parsePath(what string) func(string) (string, error) {
	return func(path string) (string, error) {
		if path == "" {
			return "", errors.New("name " + what + ", or leave the flag out")
		}
		return path, nil
	}
}

func parseTolerance(text string) (float64, error) {
	tolerance, err := strconv.ParseFloat(text, 64)
	if ok := err == nil && tolerance >= 0 && tolerance < 1; !ok {
		return 0, errors.New("write a number that is at least 0 and below 1; for six decimal places, 1e-6")
	}
	return tolerance, nil
}
