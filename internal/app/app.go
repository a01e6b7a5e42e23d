// Package app is what each command does: one method of [App] for each, in a file of
// the same name. It knows nothing of flags or terminals. Options come in as plain
// values, results go out as plain data, and whatever happens on the way is told to
// a [UI].
//
// The commands share open.go, which opens problems and programs, and builder.go,
// which opens the cache and the runner. trust.go says what `grade` may read, and
// reports.go where a report may be written.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/author/export"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// DefaultProblems is the usual value of Options.Problems.
const DefaultProblems = "problems"

// WorkingFolder is the problem of a command that names none.
const WorkingFolder = catalog.WorkingFolder

// Options mean the same to every command that uses them.
type Options struct {
	// Problems is the folder in which ids are looked up, before the built-ins. It need
	// not exist, and `grade` does not trust it, unless ProblemsGiven says that the user named it.
	Problems      string
	ProblemsGiven bool

	Isolation     runner.Isolation
	LanguagesFile string   // "" for the user's own, if there is one
	Include       []string // header folders
	Encoding      string   // of sources that are not UTF-8; "" for the default
	Jobs          int      // 0 for one for each core

	// These replace a submission's language and the problem's limits, if set.
	Lang        string
	TimeLimit   time.Duration
	MemoryLimit int64

	Defines []string // for the submission's compiler, as NAME or NAME=VALUE

	Overrides problem.Overrides // of every problem that is opened
}

// A UI is told what a command is doing. Text may quote users, and is not escaped.
type UI interface {
	// Warn may be called from any goroutine.
	Warn(text string)
	// Using says which problem is about to be used.
	Using(p *problem.Problem)
	// StartProgress begins a step that may take long.
	StartProgress() Progress
	// Delaying says why Close has not returned yet.
	Delaying(text string)
}

// Progress follows one step of a command, until Stop. [report.Progress] is one.
type Progress interface {
	Doing(text string)
	Count(done, failed, total int, text string)
	Grading(program string) func(grade.Progress)
	Batch(total int) func(*result.Submission)
	Println(line string)
	Stop()
}

// An App runs one command. It opens the cache and the runner when they are first
// needed, and keeps them until Close.
type App struct {
	Options

	// Detach lets work for later commands go on after Close. The executable must call Serve.
	Detach bool

	ui       UI
	lifetime context.Context // of work in the background
	cleanUps []func()

	runner         func() (*runner.Runner, error) // nil until started
	cache          *cache.Cache                   // nil until opened
	temporaryCache bool                           // Close removes it

	inputsOnly bool // the command only describes or makes inputs
	needsSpec  bool // with no validator, it cannot go on without the folder's spec

	graded string   // the folder of submissions, from which no setting is read
	warned sync.Map // the texts of warnOnce
}

// New returns an App with the default options. Work in the background ends with ctx.
func New(ctx context.Context, ui UI) *App {
	return &App{Options: Options{Problems: DefaultProblems, Isolation: runner.Auto}, ui: ui, lifetime: ctx}
}

// Close waits for the work in the background, and releases what the command opened.
func (a *App) Close() {
	for _, f := range slices.Backward(a.cleanUps) {
		f()
	}
}

func (a *App) onClose(f func()) { a.cleanUps = append(a.cleanUps, f) }

func (a *App) warn(format string, args ...any) { a.ui.Warn(fmt.Sprintf(format, args...)) }

// warnOnce gives a warning unless it has been given. It may be called from any goroutine.
func (a *App) warnOnce(text string) {
	if _, given := a.warned.LoadOrStore(text, true); !given {
		a.ui.Warn(text)
	}
}

// maxWarnings is how many of one list are shown. A problem or a class may cause thousands.
const maxWarnings = 50

func (a *App) warnAll(warnings []string) {
	for _, warning := range firstWarnings(warnings) {
		a.ui.Warn(warning)
	}
}

func firstWarnings(warnings []string) []string {
	if more := len(warnings) - maxWarnings; more > 0 {
		return append(warnings[:maxWarnings:maxWarnings], fmt.Sprintf("and %d more, which show once these are fixed", more))
	}
	return warnings
}

func (a *App) jobs() int { return cmp.Or(a.Jobs, runtime.GOMAXPROCS(0)) }

func (a *App) gradeOptions() grade.Options {
	return grade.Options{Jobs: a.jobs(), TimeLimit: a.TimeLimit, MemoryLimit: a.MemoryLimit}
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usage marks err, if there is one, as a usage error.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef returns a usage error.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// IsUsageError reports whether err is for the user to fix, in the command or in a file
// that it names. Any other error is a failure of the judge or of the machine.
func IsUsageError(err error) bool {
	return !errors.As(err, new(*program.MissingToolError)) &&
		(errors.As(err, new(usageError)) ||
			errors.As(err, new(add.UsageError)) ||
			errors.As(err, new(*export.ConflictError)) ||
			errors.As(err, new(*grade.NoMatchError)) ||
			errors.As(err, new(*runner.UnavailableError)))
}
