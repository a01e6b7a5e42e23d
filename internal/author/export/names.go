package export

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/lazy"
)

// maxNameBytes leaves room for a number and an extension.
const maxNameBytes = 90

// validName matches the names that ICPC allows for a file or a folder.
var validName = lazy.Regexp(`^[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}$`)

// warnOfNames warns of the names that ICPC does not allow, and that are not the export's to choose.
func (e *exporter) warnOfNames(dir string) {
	dir, _ = filepath.Abs(dir) // write reports a folder that cannot be used
	if name := filepath.Base(dir); strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		e.warn("other tools want a package's name to have only lower-case letters and digits; rename the folder %q", name)
	}
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		if name != ".timelimit" && !validName().MatchString(strings.ReplaceAll(name, "/", "_")) {
			e.warn("other tools may skip %s, as ICPC allows only ASCII letters, digits and _.- in a name", name)
		}
	}
}

// nameSet holds the paths in use, in lower case.
type nameSet map[string]bool

// unique reserves and returns stem, with a number if it is in use.
func (n nameSet) unique(stem string) string { return n.uniqueFile(stem, "") }

// uniqueFile is unique for a name whose number goes before its extension.
func (n nameSet) uniqueFile(stem, ext string) string {
	name := stem + ext
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = stem + "-" + strconv.Itoa(i) + ext
	}
	n[strings.ToLower(name)] = true
	return name
}

// safeName makes a name safe as one file name. With ascii, it is also valid in ICPC.
func safeName(name string, ascii bool) string {
	name = strings.Map(func(r rune) rune {
		word := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.'
		if word && (!ascii || r <= unicode.MaxASCII) {
			return r
		}
		return '-'
	}, name)
	return cmp.Or(strings.Trim(string(display.Head([]byte(name), maxNameBytes)), "-."), "x")
}

// stem returns a file's name without its folder and extension.
func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// keepOrder returns names that sort in the order given, by numbering them if need be.
func keepOrder(given []string, compare func(a, b string) int) []string {
	seen, distinct := nameSet{}, true
	for _, name := range given {
		distinct = distinct && seen.unique(name) == name && name != "test_group"
	}
	// Tools differ on whether the extension counts.
	if distinct && slices.IsSortedFunc(given, compare) &&
		slices.IsSortedFunc(given, func(a, b string) int { return compare(a+".in", b+".in") }) {
		return given
	}
	numbered := make([]string, len(given))
	for i, name := range given {
		numbered[i] = fmt.Sprintf("%0*d-%s", len(strconv.Itoa(len(given))), i+1, name)
	}
	return numbered
}
