package tomlfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/suggest"
)

// A typeChecker compares parsed values with the type that is to hold them. The
// decoder's own check ignores the case of keys, names Go types in its errors
// and gives the wrong line in a list of tables.
type typeChecker struct {
	topLevel map[string]reflect.Type
	strict   bool // unknown keys are errors
	errors   []keyError
}

type keyError struct{ path, message string }

// A location says where a value is.
type location struct {
	path   string // as "group.1.name"
	keys   string // as "group.name"
	isItem bool   // of a list
}

func (l location) key(key string) location {
	return location{join(l.path, key), join(l.keys, key), false}
}

func (l location) item(i int) location { return location{join(l.path, strconv.Itoa(i)), l.keys, true} }

func (l location) String() string {
	if l.isItem {
		return "each item of " + l.keys
	}
	return l.keys
}

func (l location) header() string {
	if l.isItem {
		return "[[" + l.keys + "]]"
	}
	return "[" + l.keys + "]"
}

func (c *typeChecker) errorf(at location, format string, args ...any) {
	c.errors = append(c.errors, keyError{at.path, fmt.Sprintf(format, args...)})
}

func (c *typeChecker) value(at location, v any, t reflect.Type) {
	t = deref(t)
	switch u := reflect.New(t).Interface().(type) {
	case toml.Unmarshaler:
		if err := u.UnmarshalTOML(v); err != nil {
			c.errorf(at, "%s: %v", at, err)
		}
		return
	case *any:
		return
	}
	got := reflect.ValueOf(v)
	ok, want := got.Kind() == t.Kind(), ""
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		var table map[string]any
		table, ok = v.(map[string]any)
		want = "a table headed " + at.header()
		c.table(at, table, t)
	case reflect.Slice:
		want = "a list in [brackets]"
		if t.Elem().Kind() == reflect.Struct {
			want = "tables headed [" + at.header() + "], with two brackets"
		}
		for i := 0; ok && i < got.Len(); i++ {
			c.value(at.item(i), got.Index(i).Interface(), t.Elem())
		}
	case reflect.String:
		want = "text in quotes"
	case reflect.Bool:
		want = "true or false"
	case reflect.Float64:
		ok, want = ok || got.CanInt(), "a number"
		if got.CanInt() && (got.Int() >= 1<<53 || got.Int() <= -1<<53) {
			c.errorf(at, "%s is out of range", at)
		}
	default:
		ok, want = got.CanInt(), "a whole number"
		if ok && t.OverflowInt(got.Int()) {
			c.errorf(at, "%s is out of range", at)
		}
	}
	if !ok {
		c.errorf(at, "%s must be %s, not %s", at, want, Describe(v))
	}
}

func (c *typeChecker) table(at location, table map[string]any, t reflect.Type) {
	known := fields(t)
	for key, v := range table {
		_, isTable := v.(map[string]any)
		misplaced := c.topLevel[key] != nil
		switch {
		case known[key] != nil:
			c.value(at.key(key), v, known[key])
		case t.Kind() == reflect.Map && (!misplaced || isTable || deref(t.Elem()).Kind() != reflect.Struct):
			c.value(at.key(key), v, t.Elem())
		case !c.strict:
		case misplaced:
			c.errorf(at.key(key), "%q is a top-level key, but stands below %s: move it above the first [table]", key, at.header())
		case at.path == "":
			c.errorf(at.key(key), "unknown key %q; %s", key, hint(key, known))
		default:
			c.errorf(at.key(key), "unknown key %q in %s; %s", key, at.header(), hint(key, known))
		}
	}
}

// hint says how to fix a key that is not among known.
func hint(key string, known map[string]reflect.Type) string {
	names := slices.Sorted(maps.Keys(known))
	if near := suggest.Nearest(key, names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	for _, name := range names {
		if fields(known[name])[key] != nil {
			return "it belongs below [" + name + "]"
		}
	}
	return "the keys are " + strings.Join(names, ", ")
}

// fields maps the keys of a struct to their types. It ignores a tag's options,
// such as omitempty.
func fields(t reflect.Type) map[string]reflect.Type {
	if t = deref(t); t.Kind() != reflect.Struct {
		return nil
	}
	known := make(map[string]reflect.Type, t.NumField())
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		if f.Anonymous {
			maps.Copy(known, fields(f.Type))
		} else if name != "" {
			known[name] = f.Type
		}
	}
	return known
}

func deref(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// Describe names a parsed value for an error, as "the number 3" or "a list".
func Describe(v any) string {
	switch v := v.(type) {
	case string:
		return fmt.Sprintf("the text %.40q", v)
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return fmt.Sprint("the number ", v)
	case float64:
		return fmt.Sprint("the decimal number ", v)
	case map[string]any:
		return "a table"
	case []map[string]any:
		return "a list of tables"
	case []any:
		return "a list"
	}
	return "a date or time"
}
