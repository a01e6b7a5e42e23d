package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
)

// The types of flags' values. Each refuses a bad value as the flag is read, and
// prints a value in a form that it reads back exactly.

// A choice is one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) Type() string   { return "word" }
func (c choice) String() string { return *c.value }

func (c choice) Set(s string) error {
	if !slices.Contains(c.words, s) {
		return fmt.Errorf("choose from: %s", strings.Join(c.words, ", "))
	}
	*c.value = s
	return nil
}

// A count is a whole number above zero.
type count int

func (c *count) Type() string { return "N" }

func (c *count) String() string {
	if *c == 0 {
		return ""
	}
	return strconv.Itoa(int(*c))
}

func (c *count) Set(s string) error {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 {
		return errors.New("write a whole number, 1 or more")
	}
	*c = count(n)
	return nil
}

// A duration is a time as problem.toml writes it.
type duration time.Duration

func (d *duration) Type() string { return "TIME" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(s string) error {
	parsed, err := units.ParseDuration(s)
	*d = duration(parsed)
	return err
}

// A size is a number of bytes as problem.toml writes it.
type size int64

func (z *size) Type() string { return "SIZE" }

func (z *size) String() string {
	switch {
	case *z == 0:
		return ""
	case *z%units.MiB == 0:
		return fmt.Sprintf("%dMiB", *z/units.MiB)
	}
	return fmt.Sprintf("%dB", *z)
}

func (z *size) Set(s string) error {
	parsed, err := units.ParseSize(s)
	*z = size(parsed)
	return err
}
