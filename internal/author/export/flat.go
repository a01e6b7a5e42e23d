package export

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// addFlat adds a file to dir under a name like the given one that is valid in ICPC, and
// returns that name. A file that dir already has under it is not added again.
func (e *exporter) addFlat(dir, name string, data []byte) string {
	name = path.Join(dir, safeName(path.Base(name), true))
	if old, ok := e.files[name]; !ok || !bytes.Equal(old, data) {
		name = e.names.uniqueFile(strings.TrimSuffix(name, path.Ext(name)), path.Ext(name))
		e.files[name] = data
	}
	return path.Base(name)
}

// isFlat reports whether the files can be those of an ICPC program as they are.
func (b *bundle) isFlat() bool {
	for name := range b.Files {
		if !validName().MatchString(name) {
			return false
		}
	}
	return true
}

// flattenC puts the files of a C or C++ program side by side, and makes its #include lines
// follow. A source that is only included becomes a header, as a tool compiles every source.
func (b *bundle) flattenC() {
	if b.lang != "c" && b.lang != "cpp" {
		return
	}
	taken, renamed := nameSet{}, map[string]string{}
	for _, name := range slices.Concat(b.Units, slices.Sorted(maps.Keys(b.Files))) {
		if renamed[name] != "" {
			continue
		}
		flat := safeName(path.Base(name), true)
		if !slices.Contains(b.Units, name) && slices.Contains([]string{".c", ".cc", ".cpp", ".cxx"}, strings.ToLower(path.Ext(flat))) {
			flat += ".h"
		}
		renamed[name] = taken.uniqueFile(stem(flat), path.Ext(flat))
	}
	include, flat := regexp.MustCompile(`(?m)^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"`), files{}
	for name, data := range b.Files {
		flat[renamed[name]] = include.ReplaceAllFunc(data, func(line []byte) []byte {
			m := include.FindSubmatch(line)
			if header, ok := renamed[path.Join(path.Dir(name), string(m[2]))]; ok {
				return []byte(string(m[1]) + `"` + header + `"`)
			}
			return line
		})
	}
	units := make([]string, len(b.Units))
	for i, unit := range b.Units {
		units[i] = renamed[unit]
	}
	b.Files, b.Main, b.Units = flat, renamed[b.Main], units
}
