package common

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxValues bounds a YAML file with its aliases expanded.
	maxValues = 2_000_000
	// maxMapKeys is the most keys that the library is given in one map. It compares
	// each with every other.
	maxMapKeys = 128
)

// DecodeYAML stores text in v, and reports whether it holds nothing but comments. An
// error names the line and the cause.
func DecodeYAML(text []byte, v any) (empty bool, err error) {
	var root yaml.Node
	if err = yaml.Unmarshal(text, &root); err == nil && root.IsZero() {
		return true, nil
	}
	if err == nil {
		if _, err := (preparer{}).prepare(&root); err != nil {
			return false, err
		}
		err = root.Decode(v)
	}
	if err == nil {
		return false, nil
	}
	if failure, ok := errors.AsType[*yaml.TypeError](err); ok {
		err = errors.New(failure.Errors[0])
	}
	// The library's messages name Go types, which mean nothing to a user.
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	message = regexp.MustCompile(`cannot unmarshal !!(\w+)(.*) into .*`).ReplaceAllString(message, "a value of this kind ($1$2) does not belong here")
	return false, explainYAML(string(text), message)
}

// explainYAML looks for a typing mistake around the line that the parser's message
// names, which is often one off.
func explainYAML(text, message string) error {
	at := 1
	_, _ = fmt.Sscanf(message, "line %d:", &at) // a message about the first line names none
	lines := strings.Split(text, "\n")
	for _, number := range []int{at, at + 1, at - 1} {
		if number < 1 || number > len(lines) {
			continue
		}
		line, _, _ := strings.Cut(lines[number-1], "#")
		key, value, hasColon := strings.Cut(line, ":")
		content := strings.TrimLeft(line, " \t")
		// Inside a value, any blank is text.
		layout := key + value[:len(value)-len(strings.TrimLeftFunc(value, isOddSpace))]
		switch {
		case strings.ContainsFunc(layout, isOddSpace):
			return oddSpaceError(number, layout)
		case strings.Contains(line[:len(line)-len(content)], "\t"):
			return fmt.Errorf("line %d: it is indented with a tab, which YAML forbids; use spaces", number)
		case strings.HasPrefix(content, "```"):
			return fmt.Errorf("line %d: remove this line: ``` belongs to Markdown", number)
		case number == at && hasColon && value != "" && !strings.ContainsAny(value[:1], " \t"):
			return fmt.Errorf("%s; put a space after the colon", message)
		case number == at && !hasColon && strings.ContainsAny(line, "=："):
			return fmt.Errorf("%s; write key: value", message)
		}
	}
	return errors.New(message)
}

// A preparer checks parsed YAML and makes it quick to decode. It holds the number of
// values under each anchor.
type preparer map[*yaml.Node]int

// prepare returns the number of values in n.
func (p preparer) prepare(n *yaml.Node) (values int, err error) {
	values = 1 + p[n.Alias]
	if n.Kind == yaml.MappingNode {
		if err := checkKeys(n); err != nil {
			return 0, err
		}
	}
	if n.Kind == yaml.ScalarNode && n.Style == 0 {
		if rest, ok := strings.CutPrefix(n.Value, "-"); ok && strings.IndexFunc(rest, isOddSpace) == 0 {
			return 0, oddSpaceError(n.Line, rest) // it was meant as an item of a list
		}
		if trimmed := strings.TrimFunc(n.Value, func(c rune) bool { return c == ' ' || isOddSpace(c) }); trimmed != n.Value {
			n.Value, n.Tag = trimmed, ""
		}
	}
	for _, child := range n.Content {
		more, err := p.prepare(child)
		if values += more; err != nil {
			return 0, err
		}
	}
	if values > maxValues {
		return 0, fmt.Errorf("line %d: there are over %d values, counting those that aliases repeat", n.Line, maxValues)
	}
	if n.Anchor != "" {
		p[n] = values
	}
	if n.Kind == yaml.MappingNode && len(n.Content) > 2*maxMapKeys {
		splitMap(n)
	}
	return values, nil
}

func checkKeys(n *yaml.Node) error {
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		switch key := pair[0]; {
		case key.Kind != yaml.ScalarNode:
		case key.Style == 0 && strings.ContainsFunc(key.Value, isOddSpace):
			return oddSpaceError(key.Line, key.Value)
		case lines[key.Value] > 0:
			return fmt.Errorf("line %d: the key %.60q is also on line %d; remove one", key.Line, key.Value, lines[key.Value])
		default:
			lines[key.Value] = key.Line
		}
	}
	return nil
}

// splitMap rewrites a map as a merge of small ones.
func splitMap(n *yaml.Node) {
	parts := &yaml.Node{Kind: yaml.SequenceNode}
	for pairs := range slices.Chunk(n.Content, 2*maxMapKeys) {
		parts.Content = append(parts.Content, &yaml.Node{Kind: yaml.MappingNode, Line: n.Line, Content: pairs})
	}
	n.Content = []*yaml.Node{{Kind: yaml.ScalarNode, Tag: "!!merge", Value: "<<"}, parts}
}
