package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/grade"
)

var isolationLevels = []string{"auto", "full", "basic", "none"}

// sharedFlags holds the flags that mean the same to every command. A command
// takes those that make sense for it, through the methods below; open.go reads
// them.
type sharedFlags struct {
	problems    string
	isolation   string
	languages   string
	include     []string
	jobs        count // 0: one for each core
	lang        string
	timeLimit   duration
	memoryLimit size
	noShrink    bool
}

func defaultFlags() sharedFlags {
	return sharedFlags{problems: "problems", isolation: "auto"}
}

// problemsFlag adds --problems.
func (a *app) problemsFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.flags.problems, "problems", a.flags.problems, "look for problem ids in `DIR`, before the built-ins")
	_ = cmd.MarkFlagDirname("problems")
}

// buildFlags adds the flags of every command that builds or runs programs.
func (a *app) buildFlags(cmd *cobra.Command) {
	a.toolFlags(cmd)
	cmd.Flags().StringArrayVar(&a.flags.include, "include", nil, "look for headers in `DIR` too (repeatable)")
	_ = cmd.MarkFlagDirname("include")
}

// toolFlags adds those of the build flags that describe the machine.
func (a *app) toolFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.Var(choice{&a.flags.isolation, isolationLevels}, "isolation", "contain programs at `LEVEL`: auto, full, basic or none")
	f.StringVar(&a.flags.languages, "languages", "", "read more languages from `FILE` (default judge/languages.toml in your config folder)")
	completeWith(cmd, "isolation", isolationLevels...)
	_ = cmd.MarkFlagFilename("languages", "toml")
}

// jobsFlag adds -j.
func (a *app) jobsFlag(cmd *cobra.Command) {
	cmd.Flags().VarP(&a.flags.jobs, "jobs", "j", "run `N` programs at once (default one for each core)")
	completeWith(cmd, "jobs")
}

// programFlags adds the flags of every command that judges a user's program.
func (a *app) programFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&a.flags.lang, "lang", "", "build the program as language `ID`, whatever its extension")
	f.Var(&a.flags.timeLimit, "time-limit", "allow `TIME` of CPU a test, such as 2s or 500ms, in every language")
	f.Var(&a.flags.memoryLimit, "memory-limit", "allow `SIZE` of memory, such as 256MiB")
	_ = cmd.RegisterFlagCompletionFunc("lang", a.completeLanguages)
	completeWith(cmd, "time-limit")
	completeWith(cmd, "memory-limit")
}

// gradeOptions returns the options that -j and the limits' flags set.
func (f *sharedFlags) gradeOptions() grade.Options {
	return grade.Options{Jobs: int(f.jobs), TimeLimit: time.Duration(f.timeLimit), MemoryLimit: int64(f.memoryLimit)}
}

// verdictFlags returns, as arguments, the flags given to cmd that can change a
// test's verdict. A command that repeats the test needs them.
func verdictFlags(cmd *cobra.Command) []string {
	var args []string
	for _, name := range []string{"problems", "lang", "time-limit", "memory-limit", "isolation", "include", "languages"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			args = append(args, "--"+name, value)
		}
	}
	return args
}

// flagError suggests the flag that an unknown one was meant to be.
func (a *app) flagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	if !cmd.HasParent() && cmd.Flags().NArg() > 0 {
		return a.unknownCommand(cmd, cmd.Flags().Args())
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	word := unknown.GetSpecifiedShortnames() // -all, for --all
	if word == "" {
		word = unknown.GetSpecifiedName()
	}
	if near := suggest.Nearest(word, names); near != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	}
	return err
}
