package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/units"
)

var isolationLevels = []string{"auto", "full", "basic", "none"}

// This file has the flags that several commands take. They set the App's options.

// problemsVariable is the default of --problems. `grade` trusts only the flag.
const problemsVariable = "JUDGE_PROBLEMS"

// problemsFlag adds --problems.
func (c *call) problemsFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.app.Problems, "problems", cmp.Or(os.Getenv(problemsVariable), app.DefaultProblems), "look for problem ids in `DIR`, before the built-ins; $"+problemsVariable+" sets the default")
	_ = cmd.MarkFlagDirname("problems")
}

// buildFlags adds the flags of every command that builds or runs programs.
func (c *call) buildFlags(cmd *cobra.Command) {
	c.toolFlags(cmd)
	cmd.Flags().StringArrayVar(&c.app.Include, "include", nil, "look for headers in `DIR` too (repeatable)")
	_ = cmd.MarkFlagDirname("include")
	c.encodingFlag(cmd)
}

func (c *call) encodingFlag(cmd *cobra.Command) {
	cmd.Flags().Var(value[string]{&c.app.Encoding, parseEncoding}, "encoding", "read text that is not UTF-8 as `NAME`, such as cp949 or windows-1252")
	completeWith(cmd, "encoding", "big5", "cp949", "gbk", "shift_jis", "windows-1250", "windows-1251", "windows-1252")
}

// toolFlags adds those of the build flags that describe the machine.
func (c *call) toolFlags(cmd *cobra.Command) {
	choiceFlag(cmd, "isolation", (*string)(&c.app.Isolation), isolationLevels, "contain programs at `LEVEL`: auto, full, basic or none")
	cmd.Flags().StringVar(&c.app.LanguagesFile, "languages", "", "read more languages from `FILE` (default judge/languages.toml in your config folder)")
	_ = cmd.MarkFlagFilename("languages", "toml")
}

// jobsFlag adds -j.
func (c *call) jobsFlag(cmd *cobra.Command) {
	cmd.Flags().VarP(value[int]{&c.app.Jobs, parseCount}, "jobs", "j", "run `N` programs at once (default one for each core)")
	completeWith(cmd, "jobs")
}

// programFlags adds the flags of every command that judges a user's program.
func (c *call) programFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.app.Lang, "lang", "", "build the program as language `ID`, such as pypy or cpp17, whatever its extension")
	c.limitFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("lang", c.completeLanguages)
}

// defineFlag adds -D to a command that judges one program.
func (c *call) defineFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&c.app.Defines, "define", "D", nil, "define `NAME[=VALUE]` when compiling the program (repeatable)")
	completeWith(cmd, "define", "LOCAL", "DEBUG")
}

// limitFlags adds the flags that replace a problem's limits.
func (c *call) limitFlags(cmd *cobra.Command) {
	valueFlag(cmd, "time-limit", &c.app.TimeLimit, units.ParseDuration, "allow `TIME` of CPU a test, such as 2s or 500ms, in every language")
	valueFlag(cmd, "memory-limit", (*size)(&c.app.MemoryLimit), parseSize, "allow `SIZE` of memory, such as 256MiB")
}

func queueFlag(cmd *cobra.Command, url *string, usage string) {
	cmd.Flags().StringVar(url, "queue", "", usage)
	completeWith(cmd, "queue")
}

// ifGiven returns the value of a flag, or nil if it was left out.
func ifGiven(cmd *cobra.Command, flag string) *string {
	if f := cmd.Flags().Lookup(flag); f.Changed {
		return new(f.Value.String())
	}
	return nil
}

// givenEmpty reports whether a flag was given as "", as by a script's unset variable.
func givenEmpty(cmd *cobra.Command, flag string) bool {
	value := ifGiven(cmd, flag)
	return value != nil && *value == ""
}

// problemsArgs returns --problems as arguments, for a command that is suggested to the user.
func (c *call) problemsArgs() []string {
	if c.app.ProblemsGiven {
		return []string{"--problems", c.app.Problems}
	}
	return nil
}

// verdictFlags returns, as arguments, the flags given to cmd that can change a
// test's verdict. A command that repeats the test needs them.
func verdictFlags(cmd *cobra.Command) []string {
	var args []string
	for _, name := range append([]string{"problems", "lang", "debug", "define", "time-limit", "memory-limit", "isolation", "include", "encoding", "languages"}, overrideNames...) {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case flag.Shorthand != "":
				args = append(args, "-"+flag.Shorthand, value)
			case flag.NoOptDefVal == "":
				args = append(args, "--"+name, value)
			case flag.NoOptDefVal == value:
				args = append(args, "--"+name)
			default:
				args = append(args, "--"+name+"="+value)
			}
		}
	}
	return args
}

// flagError suggests the flag that an unknown one was meant to be.
func (c *call) flagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	if !cmd.HasParent() && cmd.Flags().NArg() > 0 {
		return c.unknownCommand(cmd, cmd.Flags().Args())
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
