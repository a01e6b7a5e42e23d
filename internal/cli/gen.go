package cli

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/spec/generate"
)

func (c *call) genCommand() *cobra.Command {
	var o app.GenOptions
	cmd := &cobra.Command{
		Use:   "gen [PROBLEM]",
		Short: "Print one input",
		Long: `Print one input: from the problem's spec, else from one of its generators, else from
a spec that is guessed from its tests. With PROBLEM left out it is the working folder.

A seed gives the same input on every machine. Without --seed each call takes a new
one, and prints it on stderr.`,
		Example: `  judge gen
  judge gen --spec input.spec --size max --seed 7 > big.txt
  judge gen ./my-problem --group small`,
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Problem, o.Public = problemOrHere(args), onActions()
			return c.gen(cmd, o)
		},
	}
	valueFlag(cmd, "seed", &o.Seed, parseSeed, "make the input of seed `N` (default a new one)")
	cmd.Flags().Var(value[generate.Size]{&o.Size, parseInputSize}, "size", "make an input of this `SIZE`: small, medium, max or extreme (default any of them)")
	completeWith(cmd, "size", "small", "medium", "max", "extreme")
	cmd.Flags().StringVar(&o.Group, "group", "", "keep to the constraints of `GROUP`")
	_ = cmd.RegisterFlagCompletionFunc("group", c.completeFrom(add.Groups))
	c.problemsFlag(cmd)
	c.overrideFlags(cmd, "brute", "checker", "tolerance", "ignore-case")
	c.buildFlags(cmd)
	return cmd
}

func parseSeed(text string) (int, error) {
	seed, err := strconv.Atoi(text)
	if err != nil || seed < 0 {
		return 0, fmt.Errorf("write a whole number from 0 to %d", math.MaxInt)
	}
	return seed, nil
}

func parseInputSize(text string) (size generate.Size, err error) {
	if size.UnmarshalText([]byte(text)) != nil {
		err = errors.New("choose from: small, medium, max, extreme")
	}
	return size, err
}

func (c *call) gen(cmd *cobra.Command, o app.GenOptions) error {
	ctx, seeded := cmd.Context(), cmd.Flags().Changed("seed")
	if !seeded {
		o.Seed = newSeed()
	}
	made, err := c.app.Gen(ctx, o)
	if err != nil {
		return err
	}
	if c.json {
		text, err := made.Input.ReadAll(ctx)
		if err != nil {
			return err
		}
		document := map[string]any{"problem": made.Problem, "seed": o.Seed, "input": string(text), "guessed": made.Guessed}
		if made.Generator != "" {
			document["generator"] = made.Generator
		}
		return c.print(fields(document), nil)
	}
	if made.Guessed {
		c.note("This input is from a guessed spec, so it may break the statement's rules. `judge spec` prints the guess.")
	}
	if !seeded {
		c.note(fmt.Sprintf("--seed %d gives this input again.", o.Seed))
	}
	return made.Input.Copy(ctx, c.stdout) // it may be too large for memory
}

func newSeed() int { return 1 + rand.IntN(999_999) }
