package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
	"github.com/spf13/cobra"
)

const (
	exitRejected    = 1
	exitUsage       = 2
	exitJudgeFailed = 3
	exitInterrupted = 130
)

// A status ends a command whose printed result already says what went wrong.
type status int

func (s status) Error() string { return "exit code " + strconv.Itoa(int(s)) }

const (
	errRejected    = status(exitRejected)
	errJudgeFailed = status(exitJudgeFailed)
	errInterrupted = status(exitInterrupted)
)

// exit reports how a command ended and returns the exit code.
func (c *call) exit(err error, args []string) int {
	var reported status
	if err == nil || errors.As(err, &reported) {
		if c.stdout.Err() == nil {
			return int(reported)
		}
		err = fmt.Errorf("cannot print the result: %w", c.stdout.Err())
	}
	code := exitJudgeFailed
	switch {
	case c.interrupted.Load():
		code, err = exitInterrupted, errors.New("interrupted")
	case errors.Is(err, app.ErrInvalidInput):
		code = exitRejected
	case app.IsUsageError(err):
		code = exitUsage
	}
	message := withoutCredentials(errorText(err), args)
	if c.json && !c.printedJSON {
		_ = c.print(fields(map[string]any{"error": message}), nil)
	}
	c.printError(message)
	return code
}

func (c *call) printError(message string) {
	fmt.Fprintln(c.stderr, c.stderr.palette().Bad("judge:"), formatMessage(message))
}

// formatMessage escapes a message, and indents its lines after the first.
func formatMessage(message string) string {
	return strings.ReplaceAll(strings.TrimRight(display.EscapeLines(message), "\n"), "\n", "\n  ")
}

// withUsage adds the command's usage line to an error about flags or arguments.
func withUsage(cmd *cobra.Command, err error) error {
	if app.IsUsageError(err) {
		return err // it has its own advice
	}
	return app.Usagef("%w\nusage: %s; `%s --help` has more", err, cmd.UseLine(), cmd.CommandPath())
}

// withRightOrder shows the right command, if PROBLEM and PROGRAM were swapped or one of
// them is something else.
func withRightOrder(cmd *cobra.Command, args []string, err error) error {
	right := func(args ...string) string {
		return commandLine(slices.Concat([]string{cmd.Name()}, args, verdictFlags(cmd))...)
	}
	switch name, program := problemAndProgram(args); {
	case errors.Is(err, app.ErrSwapped):
		return fmt.Errorf("%w: %s", err, right(program, name))
	case errors.Is(err, app.ErrTwoFiles) && cmd.Name() == "stress":
		return fmt.Errorf("%w; for a brute force, write: %s", err, right(name, "--brute", program))
	case errors.Is(err, app.ErrTwoFiles):
		return fmt.Errorf("%w; for an input, write: %s", err, right(name, "--input", program))
	case errors.Is(err, app.ErrNoProgram):
		return fmt.Errorf("%w: %q is a problem, so name your program after it: %s", err, program, right(program, "sol.cpp"))
	}
	return err
}

// asksForJSON finds --json among arguments that could not be parsed.
func asksForJSON(args []string) bool {
	asked := false
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if value, ok := strings.CutPrefix(arg, "--json="); ok {
			asked, _ = strconv.ParseBool(value)
		}
		asked = asked || arg == "--json"
	}
	return asked
}

// withoutCredentials removes from a message the user and password of any URL among args.
// A usage error would otherwise quote them, if the URL was put in the wrong place.
func withoutCredentials(message string, args []string) string {
	for i, arg := range args {
		_, rest, isURL := strings.Cut(arg, "://")
		if !isURL {
			var joined bool
			if rest, joined = strings.CutPrefix(strings.TrimLeft(arg, "-"), "queue="); !joined && args[0] != "worker" && (i == 0 || args[i-1] != "--queue") {
				continue
			}
		}
		if end := strings.LastIndex(rest, "@"); end > 0 {
			secret := rest[:end+1]
			quoted := strconv.Quote(secret)
			message = strings.NewReplacer(secret, "", quoted[1:len(quoted)-1], "").Replace(message)
		}
	}
	return message
}
