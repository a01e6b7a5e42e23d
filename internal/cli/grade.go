package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/remote"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

func init() { register(gradeCommand) }

// Above largeClass submissions the heap is mostly results, and the collector must
// not let it double.
const largeClass = 2000

type gradeFlags struct {
	problem, changed string
	queue            string
	shard            shard
	failUnder        passMark
	all              bool
}

func gradeCommand(a *app) *cobra.Command {
	var f gradeFlags
	cmd := &cobra.Command{
		Use:   "grade DIR",
		Short: "Grade many submissions",
		Long: `Grade every submission in a folder: WHO/PROBLEM.ext, PROBLEM/WHO.ext, or
WHO/PROBLEM/ holding the sources. With --problem, any layout will do. Results
are cached, so a second run grades only what changed.

Problems are read from disk only where a flag names them.

The exit code is 0 if all are accepted, 1 if one is not, 2 for a usage error and
3 if the judge itself failed on one.`,
		Example: `  judge grade submissions --problems problems --report html=class.html
  judge grade homework --problem bossroom --fail-under 0
  judge grade . --changed origin/main --shard 1/4 --json
  judge grade submissions --queue nats://localhost:4222`,
		Args: arguments,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.grade(cmd, args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.problem, "problem", "", "grade everything on the problem `ID`, or on a path with a slash in it")
	flags.StringVar(&f.changed, "changed", "", "grade only what differs from the git `REF`")
	flags.Var(&f.shard, "shard", "grade only part `I/N` of the submissions, from 1/N to N/N")
	queueFlag(cmd, &f.queue, "have the workers of the NATS server at `URL` do the grading")
	f.failUnder.addTo(cmd)
	flags.BoolVar(&f.all, "all", false, "run every test, even after a failure")
	for _, name := range []string{"changed", "shard"} {
		completeWith(cmd, name)
	}
	_ = cmd.RegisterFlagCompletionFunc("problem", func(cmd *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
		return a.completeProblemThen(cobra.ShellCompDirectiveNoFileComp)(cmd, nil, word)
	})
	a.problemsFlag(cmd)
	problems := flags.Lookup("problems")
	problems.DefValue, problems.Usage = "", problems.Usage+" (default none)"
	a.jobsFlag(cmd)
	a.programFlags(cmd)
	a.buildFlags(cmd)
	a.reportFlag(cmd)
	return cmd
}

func (a *app) grade(cmd *cobra.Command, dir string, f gradeFlags) error {
	if cmd.Flags().Changed("problem") && f.problem == "" {
		return wrongCallf("--problem is empty; `judge list` shows the problems")
	}
	queued := cmd.Flags().Changed("queue")
	course, err := a.openCourse(cmd, dir, f.problem, queued)
	if err != nil {
		return err
	}
	c, err := course.find()
	if err != nil {
		return err
	}
	defer c.Close()
	if cmd.Flags().Changed("changed") {
		if err := c.KeepChanged(cmd.Context(), f.changed); err != nil {
			return wrongCallf("--changed: %w", err)
		}
		if len(c.Entries) == 0 {
			a.stderr.text().Unchanged(f.changed)
		}
	}
	for _, note := range c.Duplicates() {
		a.warn("%s", note)
	}
	var part *result.Shard
	if f.shard.count > 0 {
		part = c.Shard(f.shard.index, f.shard.count)
	}

	options := a.flags.gradeOptions()
	options.All, options.Jobs = f.all, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	if len(c.Entries) > largeClass && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
	var b *result.Batch
	if queued {
		b, err = course.gradeThrough(cmd.Context(), f.queue, c, options)
	} else {
		b, err = course.gradeHere(cmd.Context(), c, options)
	}
	if err != nil {
		return err
	}
	b.Shard = part

	if a.json {
		a.printedJSON = true
		err = report.BatchJSON(a.stdout, b, nil)
	} else {
		a.stdout.text().Batch(b)
	}
	if err = cmp.Or(a.writeReports(b), err); err != nil {
		return err
	}
	return f.failUnder.exit(b)
}

func (c *course) gradeHere(ctx context.Context, found *submission.Set, options grade.Options) (*result.Batch, error) {
	local := batch.NewLocal(options, c.flags.lang)
	defer local.Close()
	if err := c.serve(ctx, found, local.Add); err != nil {
		return nil, err
	}
	progress := c.startProgress()
	defer progress.Stop()
	return batch.Run(ctx, found, local, options.Jobs, progress.Batch(len(found.Entries)))
}

func (c *course) gradeThrough(ctx context.Context, url string, found *submission.Set, options grade.Options) (*result.Batch, error) {
	private := append(credentialFiles(), c.dir, c.cache.Root())
	var shown atomic.Pointer[report.Progress]
	conn, err := c.dial(ctx, url, func(line string) {
		if progress := shown.Load(); progress != nil {
			progress.Println(display.Escape(line))
		}
	})
	if err != nil {
		return nil, err
	}
	g := remote.NewGrader(conn, c.builder, remote.Options{
		Grade: options, Lang: c.flags.lang, Isolation: runner.Isolation(c.flags.isolation), Private: private,
	})
	if err := c.serve(ctx, found, g.Add); err != nil {
		return nil, err
	}
	progress := c.startProgress()
	defer progress.Stop()
	shown.Store(progress)
	defer shown.Store(nil)
	defer tellWaiting(ctx, g, progress)()
	return batch.Run(ctx, found, g, remote.MaxInFlight, progress.Batch(len(found.Entries)))
}

// A shard is the value of --shard.
type shard struct{ index, count int }

func (s *shard) Type() string { return "I/N" }

func (s *shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return errors.New("write I/N with I from 1 to N, such as 2/4")
	}
	*s = shard{index, count}
	return nil
}
