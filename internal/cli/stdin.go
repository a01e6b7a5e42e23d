package cli

import (
	"io"
	"io/fs"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// stdinHasInput reports whether input waits in a pipe on stdin, or stdin is a file of which
// nothing has been read. It neither blocks nor reads, as the input may be a shell loop's.
func stdinHasInput() bool {
	info, err := os.Stdin.Stat()
	switch {
	case err != nil:
		return false
	case info.Mode().IsRegular():
		offset, err := os.Stdin.Seek(0, io.SeekCurrent)
		return err == nil && offset == 0 && info.Size() > 0
	case info.Mode()&fs.ModeNamedPipe == 0:
		return false
	case runtime.GOOS == "darwin": // poll takes the end of a pipe for input there
		return info.Size() > 0
	}
	fds := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}
	_, err = unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&unix.POLLIN != 0
}
