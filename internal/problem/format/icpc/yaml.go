package icpc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/problem/format/common"
)

// readYAML reads a file into v, after filling in the constants, if any are given.
// A missing file leaves v unchanged, and is not empty.
func (r *reader) readYAML(name string, v any, c *constants) (empty bool, err error) {
	data, err := r.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		data, err = c.fill(data)
	}
	if err == nil {
		empty, err = common.DecodeYAML(data, v)
	}
	return empty, r.Wrap(name, err)
}

// unknownKeys are the keys of a map that match no field.
type unknownKeys map[string]yaml.Node

// warnUnknown warns of the keys that are neither read nor known to be harmless.
// A misspelt one would otherwise leave a default in force.
func (r *reader) warnUnknown(file string, keys unknownKeys, known string) {
	names, warned := strings.Fields(known), 0
	byLine := func(a, b string) int { return cmp.Or(keys[a].Line-keys[b].Line, strings.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(keys), byLine) {
		if slices.Contains(names, key) {
			continue
		}
		hint := ""
		if warned++; warned <= common.MaxWarnings { // the rest are only counted
			if near := suggest.Nearest(key, names); near != "" {
				hint = fmt.Sprintf("; did you mean %q?", near)
			}
		}
		r.WarnAt(file, "line %d: the unknown key %.60q is skipped%s", keys[key].Line, key, hint)
	}
}

// words is a list, or a string that is split at blanks. It is nil only if absent.
type words []string

func (w *words) UnmarshalYAML(n *yaml.Node) error {
	if *w = (words{}); n.Kind == yaml.ScalarNode {
		*w = append(*w, strings.Fields(n.Value)...)
		return nil
	}
	return n.Decode((*[]string)(w))
}

// A number may be quoted, and "unbounded" is infinity.
type number float64

func (v *number) UnmarshalYAML(n *yaml.Node) error {
	f, err := parseNumber(n.Value)
	if *v = number(f); err != nil {
		return fmt.Errorf("line %d: %w", n.Line, err)
	}
	return nil
}

func (v *number) or(fallback float64) float64 {
	if v == nil {
		return fallback
	}
	return float64(*v)
}

func parseNumber(text string) (float64, error) {
	if text == "unbounded" {
		return math.Inf(1), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) {
		return 0, fmt.Errorf("%.40q is not a number; write one such as 2 or 1.5, with no unit", text)
	}
	return f, nil
}

// A label is a string, or one taken from a list (the first) or a map ("en", "name" or the first).
type label string

func (l *label) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.SequenceNode && len(n.Content) > 0 {
		n = n.Content[0]
	}
	*l = label(n.Value)
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if key := n.Content[i].Value; i == 0 || key == "en" || key == "name" {
			*l = label(n.Content[i+1].Value)
		}
	}
	return nil
}

// validatorArgs holds input validators' arguments by name, or under "" for all.
type validatorArgs map[string]words

func (a *validatorArgs) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		var all words
		err := n.Decode(&all)
		*a = validatorArgs{"": all}
		return err
	}
	err := n.Decode((*map[string]words)(a))
	if name, flags := (*a)["name"], (*a)["flags"]; len(name) == 1 && flags != nil { // an old form
		*a = validatorArgs{name[0]: flags}
	}
	return err
}
