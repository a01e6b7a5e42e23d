// Package tomlfile reads a TOML file strictly and reports an error as
// "FILE:LINE: cause", in terms of the file rather than of Go.
//
// The file is parsed once, and its values are checked against the destination's
// type before they are stored. Lines are worked out only for an error.
package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
)

// MaxSize is the limit of a file.
const MaxSize = 4 * units.MiB

// A Doc is a parsed file. Its methods take key paths such as
// "checker.tolerance"; the elements of a list count from 0, so
// "group.1.requires" is in the second [[group]].
type Doc struct {
	name  string
	text  string
	lines func() map[string]int // by key path
}

// Decode stores the file in v, a pointer to a struct or a map. name is what
// errors call the file. Keys are case-sensitive, and an unknown key is an error.
// Each field needs a toml tag, and a number must be a signed integer or a float64.
func Decode(name string, data []byte, v any) (*Doc, error) {
	return decode(name, data, v, true)
}

// Peek is like [Decode] but skips unknown keys.
func Peek(name string, data []byte, v any) (*Doc, error) {
	return decode(name, data, v, false)
}

func decode(name string, data []byte, v any, strict bool) (*Doc, error) {
	d := &Doc{name: name, text: string(textfile.Decode(data))}
	if !strings.Contains(d.text, "\n") {
		d.text = strings.ReplaceAll(d.text, "\r", "\n") // a lone CR has no other meaning in TOML
	}
	if line := tooDeep(d.text); line > 0 {
		return nil, fmt.Errorf("%s:%d: lists and tables are nested more than %d deep", name, line, maxDepth)
	}
	var parsed toml.Primitive
	meta, err := toml.Decode(d.text, &parsed)
	if err != nil {
		return nil, d.syntaxError(err)
	}
	var values any
	if err := meta.PrimitiveDecode(parsed, &values); err != nil {
		return nil, d.syntaxError(err)
	}
	d.lines = sync.OnceValue(func() map[string]int { return locate(d.text, meta.Keys()) })
	c := typeChecker{topLevel: fields(reflect.TypeOf(v)), strict: strict}
	c.value(location{}, values, reflect.TypeOf(v))
	if len(c.errors) > 0 {
		first := slices.MinFunc(c.errors, func(a, b keyError) int {
			return cmp.Or(d.line(a.path)-d.line(b.path), cmp.Compare(a.path, b.path))
		})
		return nil, d.Errorf(first.path, "%s", printable(first.message))
	}
	if err := meta.PrimitiveDecode(parsed, v); err != nil {
		return nil, d.syntaxError(err)
	}
	return d, nil
}

// Errorf returns an error on the line of keyPath. If the file lacks that key,
// it is on the line of the nearest table around it, or else on line 1.
func (d *Doc) Errorf(keyPath, format string, args ...any) error {
	return fmt.Errorf("%s: %w", d.Place(keyPath), fmt.Errorf(format, args...))
}

// Place returns the "FILE:LINE" that Errorf would start with.
func (d *Doc) Place(keyPath string) string { return fmt.Sprintf("%s:%d", d.name, d.line(keyPath)) }

func (d *Doc) line(path string) int {
	lines := d.lines()
	for path != "" && lines[path] == 0 {
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
	return max(lines[path], 1)
}

func (d *Doc) syntaxError(err error) error {
	pe, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s:1: %s", d.name, printable(strings.TrimPrefix(err.Error(), "toml: ")))
	}
	// The parser's line number is one ahead when it stops at a line break.
	at := min(max(pe.Position.Start, 0), len(d.text))
	number := 1 + strings.Count(d.text[:at], "\n")
	line, _, _ := strings.Cut(d.text[strings.LastIndexByte(d.text[:at], '\n')+1:], "\n")
	return fmt.Errorf("%s:%d: %s", d.name, number, printable(explain(pe.Message, line)))
}

// explain adds the fix for the most common mistakes.
func explain(message, line string) string {
	key, value, assigns := strings.Cut(line, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case strings.Contains(message, "UTF-8"):
		return "this is not UTF-8 text; save the file as UTF-8"
	case strings.Contains(message, "out of range"):
		return "the number is too large"
	case strings.Contains(message, "already"):
		return message
	case strings.Contains(message, "escape"):
		return message + `; write a path with /, and a backslash as \\`
	case strings.HasPrefix(line, "```"):
		return "remove this line: ``` belongs to Markdown"
	case strings.ContainsAny(line, "\u00a0\u3000\u200b\ufeff") && strings.Contains(message, `'\u`):
		return message + "; that is an invisible character, so type the line again with plain spaces"
	case strings.ContainsAny(value, "“”‘’"):
		return message + `; use straight quotes (")`
	case !assigns && strings.Contains(line, ":"):
		return message + "; write key = value"
	case !assigns || value == "" || strings.ContainsAny(value, `"'[{`):
		return message
	}
	value, _, _ = strings.Cut(value, "#")
	value = strings.TrimSpace(value)
	if lower := strings.ToLower(value); lower != value && (lower == "true" || lower == "false") {
		return fmt.Sprintf("write %s = %s, in small letters", key, lower)
	}
	if n, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64); err == nil {
		if strings.Contains(value, ",") {
			return fmt.Sprintf("%s is not a number: write decimals with a point, and thousands without a comma", value)
		}
		return fmt.Sprintf("%s; write the number as %v", message, n)
	}
	if value == "" || len(line) > 200 {
		return message
	}
	return fmt.Sprintf("text needs quotes: write %s = %q", key, value)
}

// printable replaces control characters, which a message may quote from the file.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, s)
}
