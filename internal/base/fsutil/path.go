package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Real returns the absolute path of a file, with no link in it. With an error it
// returns "".
func Real(path string) (string, error) {
	if !filepath.IsAbs(path) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = here + "/" + path // Join would cancel ".." against a link
	}
	return filepath.EvalSymlinks(path)
}

// Cause strips an error of the file system of its operation and path, for a
// message that names the file as the user does.
func Cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
