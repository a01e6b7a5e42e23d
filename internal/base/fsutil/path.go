package fsutil

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// RealPath returns the absolute path of a file, with all links resolved, or "" and an error.
func RealPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		wd, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = wd + "/" + path // Join would cancel ".." against a link
	}
	return filepath.EvalSymlinks(path)
}

// Cause returns a file system error without its operation and path, for a message
// that names the file as the user did.
func Cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// AndMore names one file and counts the others, so that a thousand files make one
// short message.
func AndMore(first string, others int) string {
	if others == 0 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, others)
}

// maxNameLength leaves room for a counter, an extension and the folders above.
const maxNameLength = 64

// CheckName returns an error unless name is safe for a file or folder on Linux, macOS
// and Windows, in a shell and in Go's embed. what is its role, such as "a test's name".
func CheckName(what, name string) error {
	var reason string
	switch {
	case name == "":
		reason = "it is empty"
	case strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_.", r) }):
		reason = "use only a to z, A to Z, digits, - _ and ."
	case !isAlphanumeric(rune(name[0])):
		reason = "start it with a letter or a digit"
	case strings.HasSuffix(name, "."):
		reason = "Windows drops a dot at the end"
	case len(name) > maxNameLength:
		reason = fmt.Sprintf("use at most %d characters", maxNameLength)
	case IsDeviceName(name):
		reason = "Windows reserves it for a device; choose another"
	default:
		return nil
	}
	return fmt.Errorf("%.100q cannot be %s: %s", name, what, reason)
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// IsDeviceName reports whether Windows reserves the name, whatever its extension.
func IsDeviceName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	if len(stem) == 4 && '0' <= stem[3] && stem[3] <= '9' {
		return stem[:3] == "com" || stem[:3] == "lpt"
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}
