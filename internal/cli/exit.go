package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/export"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

const (
	exitRejected    = 1
	exitWrongCall   = 2
	exitJudgeFailed = 3
	exitInterrupted = 130
)

// A status ends a command whose printed result already says what went wrong.
type status int

func (s status) Error() string { return "exit code " + strconv.Itoa(int(s)) }

const (
	errRejected    = status(exitRejected)
	errJudgeFailed = status(exitJudgeFailed)
)

// A codedError is an error with an exit code other than that of a failed judge.
type codedError struct {
	error
	code int
}

func (e codedError) Unwrap() error { return e.error }

// wrongCall marks err, if there is one, as the caller's to fix.
func wrongCall(err error) error {
	if err == nil {
		return nil
	}
	return codedError{err, exitWrongCall}
}

func wrongCallf(format string, args ...any) error {
	return wrongCall(fmt.Errorf(format, args...))
}

// usageError adds the right call to a complaint about flags or arguments.
func usageError(cmd *cobra.Command, err error) error {
	if errors.As(err, new(codedError)) {
		return err
	}
	return wrongCallf("%w\nusage: %s; `%s --help` has more", err, cmd.UseLine(), cmd.CommandPath())
}

// exit reports how a command ended and returns the exit code.
func (a *app) exit(err error, args []string) int {
	if a.progress != nil {
		a.progress.Stop()
	}
	var reported status
	if err == nil || errors.As(err, &reported) {
		// A reader that has seen enough, like head, is no failure.
		lost := a.stdout.err.Load()
		if lost == nil || errors.Is(*lost, syscall.EPIPE) {
			return int(reported)
		}
		err = fmt.Errorf("cannot print the result: %w", *lost)
	}
	code := exitCode(err)
	if a.interrupted.Load() {
		code, err = exitInterrupted, errors.New("interrupted")
	}
	message := withoutCredentials(err.Error(), args)
	if a.json && !a.printedJSON {
		_ = a.printJSON(map[string]string{"error": message})
	}
	fmt.Fprintln(a.stderr, a.stderr.palette().Bad("judge:"), indentLater(display.EscapeLines(message)))
	return code
}

func exitCode(err error) int {
	var coded codedError
	switch {
	case errors.As(err, new(*program.MissingToolError)):
		return exitJudgeFailed
	case errors.As(err, &coded):
		return coded.code
	case errors.As(err, new(*runner.UnavailableError)),
		errors.As(err, new(*grade.NoMatchError)),
		errors.As(err, new(*export.ConflictError)):
		return exitWrongCall
	}
	return exitJudgeFailed
}

// indentLater sets the lines of a message under its first.
func indentLater(message string) string {
	return strings.ReplaceAll(strings.TrimRight(message, "\n"), "\n", "\n  ")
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
