package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
	"github.com/spf13/cobra"
)

// A value is a flag's value that refuses bad text as the flag is read.
type value[T comparable] struct {
	target *T
	parse  func(string) (T, error)
}

func (value[T]) Type() string { return "value" }

func (v value[T]) Set(text string) error {
	parsed, err := v.parse(text)
	if err == nil {
		*v.target = parsed
	}
	return err
}

// String returns text that Set reads back exactly, for a suggested command.
func (v value[T]) String() string {
	if *v.target == *new(T) {
		return ""
	}
	return fmt.Sprint(*v.target)
}

// An optional is a value that stays nil if its flag is left out.
type optional[T any] struct {
	target **T
	parse  func(string) (T, error)
}

// Type is "bool" for a flag that takes no argument, which help then shows as such.
func (optional[T]) Type() string { return fmt.Sprintf("%T", *new(T)) }

func (o optional[T]) Set(text string) error {
	parsed, err := o.parse(text)
	*o.target = &parsed
	return err
}

func (o optional[T]) String() string {
	if *o.target == nil {
		return ""
	}
	return fmt.Sprint(**o.target)
}

// valueFlag adds a flag that parse reads. The shell offers no files for it.
func valueFlag[T comparable](cmd *cobra.Command, name string, target *T, parse func(string) (T, error), usage string) {
	cmd.Flags().Var(value[T]{target, parse}, name, usage)
	completeWith(cmd, name)
}

// choiceFlag adds a flag that takes one of a few words.
func choiceFlag(cmd *cobra.Command, name string, target *string, words []string, usage string) {
	cmd.Flags().Var(choice(target, words), name, usage)
	completeWith(cmd, name, words...)
}

func choice(target *string, words []string) value[string] {
	return value[string]{target, func(text string) (string, error) {
		if !slices.Contains(words, text) {
			return "", fmt.Errorf("choose from: %s", strings.Join(words, ", "))
		}
		return text, nil
	}}
}

// A size is a number of bytes, which prints with its unit.
type size int64

func (s size) String() string {
	if s%units.MiB == 0 {
		return fmt.Sprintf("%dMiB", s/units.MiB)
	}
	return fmt.Sprintf("%dB", int64(s))
}

func parseSize(text string) (size, error) {
	n, err := units.ParseSize(text)
	return size(n), err
}

func parseEncoding(name string) (string, error) {
	_, err := textfile.Encoding(name)
	return name, err
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("write a whole number, 1 or more")
	}
	return n, nil
}

func parsePoints(text string) (*float64, error) {
	points, err := strconv.ParseFloat(text, 64)
	if err != nil || points < 0 || math.IsNaN(points) || math.IsInf(points, 0) {
		return nil, errors.New("write a number of points, 0 or more")
	}
	return &points, nil
}

func parseShard(text string) (result.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return result.Shard{}, errors.New("write I/N with I from 1 to N, such as 2/4")
	}
	return result.Shard{Index: index, Count: count}, nil
}
