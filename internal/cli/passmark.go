package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/result"
)

// A passMark is the value of --fail-under.
type passMark struct {
	points *float64 // nil without the flag
}

func (m *passMark) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(m, "fail-under", "exit 1 for a score under `POINTS`, instead of for any that is not accepted")
	completeWith(cmd, "fail-under")
}

func (m *passMark) Type() string { return "POINTS" }

func (m *passMark) String() string {
	if m.points == nil {
		return ""
	}
	return fmt.Sprint(*m.points)
}

func (m *passMark) Set(text string) error {
	points, err := strconv.ParseFloat(text, 64)
	if err != nil || points < 0 || math.IsNaN(points) || math.IsInf(points, 0) {
		return errors.New("write a number of points, 0 or more")
	}
	m.points = &points
	return nil
}

// exit returns what ends a command whose result is b.
func (m *passMark) exit(b *result.Batch) error {
	if outcome := b.Exit(m.points); outcome != result.Passed {
		return status(outcome)
	}
	return nil
}
