package tomlfile

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/suggest"
)

type fault struct{ path, cause string }

// A shapeCheck compares parsed values with the type that is to hold them. The
// decoder would do so too, but it ignores case, speaks of Go types and gives
// the wrong line in a list of tables.
type shapeCheck struct {
	root   reflect.Type
	strict bool
	faults []fault
	known  map[reflect.Type]map[string]reflect.Type // results of fields
}

// A step is a key (string) or a position in a list (int).
type step any

func (c *shapeCheck) fail(path []step, format string, args ...any) {
	parts := make([]string, len(path))
	for i, s := range path {
		parts[i] = fmt.Sprint(s)
	}
	c.faults = append(c.faults, fault{strings.Join(parts, "."), fmt.Sprintf(format, args...)})
}

func (c *shapeCheck) value(path []step, v any, t reflect.Type) {
	t = deref(t)
	if t.PkgPath() != "" && c.custom(path, v, t) {
		return
	}
	got := reflect.ValueOf(v)
	var ok bool
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		var table map[string]any
		if table, ok = v.(map[string]any); ok {
			c.table(path, table, t)
		}
	case reflect.Slice, reflect.Array:
		if ok = got.Kind() == reflect.Slice; ok {
			for i := range got.Len() {
				c.value(append(path, i), got.Index(i).Interface(), t.Elem())
			}
		}
	case reflect.String, reflect.Bool:
		ok = got.Kind() == t.Kind()
	case reflect.Float32, reflect.Float64:
		ok = got.CanFloat() || got.CanInt()
		if got.CanInt() && (got.Int() >= 1<<53 || got.Int() <= -1<<53) {
			c.fail(path, "%s is out of range", label(path))
		}
	case reflect.Interface:
		ok = true
	default:
		ok = got.CanInt()
		if zero := reflect.Zero(t); ok && (zero.CanInt() && zero.OverflowInt(got.Int()) ||
			zero.CanUint() && (got.Int() < 0 || zero.OverflowUint(uint64(got.Int())))) {
			c.fail(path, "%s is out of range", label(path))
		}
	}
	if !ok {
		c.fail(path, "%s must be %s, not %s", label(path), wanted(path, t), Describe(v))
	}
}

// custom tries v on a type that reads itself, and reports whether t is one.
func (c *shapeCheck) custom(path []step, v any, t reflect.Type) bool {
	var err error
	switch u := reflect.New(t).Interface().(type) {
	case toml.Unmarshaler:
		err = u.UnmarshalTOML(v)
	case encoding.TextUnmarshaler:
		if k := reflect.ValueOf(v).Kind(); k == reflect.Map || k == reflect.Slice {
			err = fmt.Errorf("expected one value, not %s", Describe(v))
		} else {
			err = u.UnmarshalText(fmt.Append(nil, v))
		}
	default:
		return false
	}
	if err != nil {
		c.fail(path, "%s: %v", label(path), err)
	}
	return true
}

func (c *shapeCheck) table(path []step, table map[string]any, t reflect.Type) {
	known, seen := c.known[t]
	if !seen {
		known = fields(t)
		c.known[t] = known
	}
	for key, v := range table {
		at := append(path[:len(path):len(path)], key)
		field, ok := known[key]
		isTop := !ok && len(path) > 0 && fields(deref(c.root))[key] != nil
		_, isTable := v.(map[string]any)
		switch {
		case ok:
			c.value(at, v, field)
		case t.Kind() == reflect.Map && (!isTop || isTable || deref(t.Elem()).Kind() != reflect.Struct):
			c.value(at, v, t.Elem())
		case !c.strict:
		case isTop:
			c.fail(at, "%q is a top-level key, but stands below %s: move it above the first [table]", key, header(path))
		default:
			c.unknown(at, key, known)
		}
	}
}

func (c *shapeCheck) unknown(at []step, key string, known map[string]reflect.Type) {
	where := ""
	if len(at) > 1 {
		where = " in " + header(at[:len(at)-1])
	}
	names := slices.Sorted(maps.Keys(known))
	near := suggest.Nearest(key, names)
	for _, name := range names {
		if _, ok := fields(deref(known[name]))[key]; ok && near == "" {
			c.fail(at, "unknown key %q%s; it belongs below [%s]", key, where, name)
			return
		}
	}
	if near != "" {
		c.fail(at, "unknown key %q%s; did you mean %q?", key, where, near)
		return
	}
	c.fail(at, "unknown key %q%s; the keys are %s", key, where, strings.Join(names, ", "))
}

// fields maps the keys of a struct to their types.
func fields(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	known := make(map[string]reflect.Type, t.NumField())
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		switch {
		case f.Anonymous && name == "":
			maps.Copy(known, fields(deref(f.Type)))
		case !f.IsExported() || name == "-":
		case name == "":
			known[strings.ToLower(f.Name)] = f.Type
		default:
			known[name] = f.Type
		}
	}
	return known
}

func deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// dotted joins the keys of path, and reports whether it ends inside a list.
func dotted(path []step) (keys string, listed bool) {
	var parts []string
	for _, s := range path {
		key, ok := s.(string)
		if listed = !ok; ok {
			parts = append(parts, key)
		}
	}
	return strings.Join(parts, "."), listed
}

func label(path []step) string {
	keys, listed := dotted(path)
	if listed {
		return "each item of " + keys
	}
	return keys
}

func header(path []step) string {
	keys, listed := dotted(path)
	if listed {
		return "[[" + keys + "]]"
	}
	return "[" + keys + "]"
}

func wanted(path []step, t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a table headed " + header(path)
	case reflect.Slice, reflect.Array:
		if k := deref(t.Elem()).Kind(); k == reflect.Struct || k == reflect.Map {
			return "tables headed [" + header(path) + "], with two brackets"
		}
		return "a list in [brackets]"
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	}
	return "a whole number"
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
