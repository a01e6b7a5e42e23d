package cli

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/testenv"
)

var (
	// A call ends at a pipe, a redirection or the like.
	shellCall = regexp.MustCompile(`(?m)(?:^|[ (]|go run \./cmd/)judge ((?:'[^']*'|"[^"]*"|[^|<>&;)#\n])*)`)
	shellWord = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
)

// parseCalls checks the flags and arguments of each judge command in a shell text,
// without running it, and returns the commands' names.
func parseCalls(t *testing.T, where, text string) (names []string) {
	t.Helper()
	for _, call := range shellCall.FindAllStringSubmatch(text, -1) {
		words := shellWord.FindAllString(call[1], -1)
		for i, word := range words {
			words[i] = strings.NewReplacer(`'`, "", `"`, "").Replace(word)
		}
		cmd, err := parse(words)
		if err != nil {
			t.Errorf("%s: judge %s: %v", where, call[1], err)
		}
		names = append(names, cmd.Name())
	}
	return names
}

func parse(words []string) (*cobra.Command, error) {
	cmd, rest, err := newCall(context.Background()).rootCommand().Find(words)
	if err != nil {
		return cmd, err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return cmd, err
	}
	return cmd, errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

func TestHelpOfEveryCommandHasAnExampleThatParses(t *testing.T) {
	root := newCall(context.Background()).rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		if cmd.Hidden {
			continue
		}
		_, examples, _ := strings.Cut(helpText(cmd, 80), "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\nFlags:\n")
		names := parseCalls(t, cmd.Name()+" --help", examples)
		if len(names) == 0 || cmd != root && !slices.Contains(names, cmd.Name()) {
			t.Errorf("the help of %s has no example of it", cmd.Name())
		}
	}
}

// cmd/judge runs the docs' commands. This test also covers those that it skips.
func TestCommandsInTheDocsParse(t *testing.T) {
	calls := 0
	for _, page := range testenv.Pages(t, "../..") {
		calls += len(parseCalls(t, page.Path, strings.Join(slices.Concat(page.Commands, page.Jobs), "\n")))
	}
	if calls == 0 {
		t.Error("no command was found in the docs")
	}
}

func TestWrongExamplesDoNotParse(t *testing.T) {
	for _, call := range []string{"rnu bossroom a.c", "run", "run bossroom a.c --every", "list --color red"} {
		if _, err := parse(strings.Fields(call)); err == nil {
			t.Errorf("judge %s parses", call)
		}
	}
}
