package cli

import (
	"fmt"
	"strings"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/report"
	"github.com/spf13/cobra"
)

// plainBash replaces what cobra's script takes from the bash-completion
// package, which macOS and most containers lack.
const plainBash = `
# Without the bash-completion package.
__judge_init_completion()
{
    # Bash splits words at = and :, so join what was typed without a blank.
    local i word rest=$COMP_LINE
    words=()
    for ((i = 0; i <= COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if ((i > 0)) && [[ $rest != [[:blank:]]* ]]; then
            words[cword]+=$word
        else
            cword=${#words[@]}
            words[cword]=$word
        fi
        rest=${rest#*"$word"}
    done
    cur=${words[cword]}
}

__judge_folders()
{
    if declare -F _filedir >/dev/null; then
        _filedir -d
    else
        compopt +o default -o dirnames 2>/dev/null || true
    fi
}
`

func (c *call) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a completion script for bash, zsh or fish",
		Long:  "Print a script that completes commands, flags, problem ids and test names.\nSHELL is bash, zsh or fish.",
		Example: `  source <(judge completion bash)
  judge completion zsh > "${fpath[1]}/_judge"
  judge completion fish > ~/.config/fish/completions/judge.fish`,
		ValidArgs: []string{"bash", "zsh", "fish"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var script strings.Builder
			var err error
			switch args[0] {
			case "bash":
				err = writeBash(cmd.Root(), &script)
			case "zsh":
				err = cmd.Root().GenZshCompletion(&script)
			case "fish":
				err = cmd.Root().GenFishCompletion(&script, true)
			default:
				err = app.Usagef("no completion for %q; choose from: %s", args[0], strings.Join(cmd.ValidArgs, ", "))
			}
			if err != nil {
				return err
			}
			return c.print(fields(map[string]any{"shell": args[0], "script": script.String()}), func(t report.Terminal) {
				fmt.Fprint(t.W, script.String())
			})
		},
	}
}

func writeBash(root *cobra.Command, script *strings.Builder) error {
	var generated strings.Builder
	err := root.GenBashCompletionV2(&generated, true)
	script.WriteString(strings.ReplaceAll(generated.String(), "_filedir -d", "__judge_folders") + plainBash)
	return err
}
