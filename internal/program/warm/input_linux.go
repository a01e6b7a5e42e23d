package warm

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// newInputFile returns a file with no name, opened for writing and for reading.
func newInputFile() (w, r *os.File, err error) {
	fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, nil, err
	}
	w = os.NewFile(uintptr(fd), "input")
	if err = w.Chmod(0o444); err == nil {
		r, err = os.Open("/proc/self/fd/" + strconv.Itoa(fd))
	}
	return w, r, err
}
