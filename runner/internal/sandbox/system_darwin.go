package sandbox

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Open returns a pool at the given level.
func Open(c Config) (*Pool, error) {
	if c.Level != None {
		return nil, &UnavailableError{errors.New("it needs Linux"), "Run the judge in a Linux container or virtual machine."}
	}
	return openPosix(), nil
}

// Pipe returns the read and the write end of a new pipe.
func Pipe() (p [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(p[:]); err == nil {
		unix.CloseOnExec(p[0])
		unix.CloseOnExec(p[1])
	}
	return p, err
}

// GrowPipe does nothing, as macOS sizes pipes itself.
func GrowPipe(int) {}

// HasSpareCore is false, as macOS does not tell.
func HasSpareCore() bool { return false }

// Spin does nothing, as no core is known to be spare.
func Spin([]unix.PollFd, time.Time) {}

// MemoryFile returns the descriptor of an unlinked file with the given contents.
func MemoryFile(contents io.WriterTo) (int, error) {
	f, err := os.CreateTemp("", "judge-input-")
	if err != nil {
		return 0, err
	}
	defer f.Close()
	fd, err := unix.Open(f.Name(), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err := errors.Join(err, os.Remove(f.Name())); err != nil {
		return 0, err
	}
	if _, err := contents.WriteTo(f); err != nil {
		unix.Close(fd)
		return 0, err
	}
	return fd, nil
}

// makeReadable opens a folder to its owner.
func makeReadable(dir int, name string) {
	_ = unix.Fchmodat(dir, name, 0o700, unix.AT_SYMLINK_NOFOLLOW) // if this fails, so does reading the folder
}
