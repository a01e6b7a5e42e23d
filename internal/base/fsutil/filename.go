// Package fsutil knows which names are safe for a file or folder: on Linux,
// macOS and Windows, in a shell, and in Go's embed. It also resolves paths.
package fsutil

import (
	"fmt"
	"slices"
	"strings"
)

// maxLength leaves room for a counter, an extension and the folders above.
const maxLength = 64

// Check says why name is not safe. what is its role, such as "a test's name".
func Check(what, name string) error {
	var fault string
	switch {
	case name == "":
		fault = "it is empty"
	case strings.ContainsFunc(name, func(r rune) bool { return !alphanumeric(r) && !strings.ContainsRune("-_.", r) }):
		fault = "use only a to z, A to Z, digits, - _ and ."
	case !alphanumeric(rune(name[0])):
		fault = "start it with a letter or a digit"
	case strings.HasSuffix(name, "."):
		fault = "Windows drops a dot at the end"
	case len(name) > maxLength:
		fault = fmt.Sprintf("use at most %d characters", maxLength)
	case device(name):
		fault = "Windows keeps it for a device; choose another"
	default:
		return nil
	}
	return fmt.Errorf("%.100q cannot be %s: %s", name, what, fault)
}

func alphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// device reports a name that Windows reserves, whatever its extension.
func device(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	if len(stem) == 4 && '0' <= stem[3] && stem[3] <= '9' {
		return stem[:3] == "com" || stem[:3] == "lpt"
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}
