package fsutil

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
