package sandbox

import (
	"errors"
	"io"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Pipe returns the read and the write end of a new pipe.
func Pipe() (p [2]int, err error) {
	err = unix.Pipe2(p[:], unix.O_CLOEXEC)
	return p, err
}

// GrowPipe enlarges a busy pipe's buffer, so that its writer blocks less often.
func GrowPipe(pipe int) {
	_, _ = unix.FcntlInt(uintptr(pipe), unix.F_SETPIPE_SZ, 1<<20) // failing only costs time
}

// MemoryFile returns the descriptor of a sealed, anonymous file with the given contents.
func MemoryFile(contents io.WriterTo) (int, error) { return memoryFile(contents, 0) }

// memoryFile is MemoryFile with the cookie that the seccomp filter requires.
func memoryFile(contents io.WriterTo, cookie uintptr) (fd int, err error) {
	name := []byte("input\x00")
	r, _, errno := unix.Syscall(unix.SYS_MEMFD_CREATE, uintptr(unsafe.Pointer(&name[0])), unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING, cookie)
	if errno != 0 {
		return 0, errno
	}
	fd = int(r)
	if _, err = contents.WriteTo(&pwriter{fd: fd}); err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, sealed)
	}
	if err != nil {
		unix.Close(fd)
		return 0, err
	}
	return fd, nil
}

const sealed = unix.F_SEAL_SEAL | unix.F_SEAL_WRITE | unix.F_SEAL_GROW | unix.F_SEAL_SHRINK

// A pwriter writes a file without moving its offset.
type pwriter struct {
	fd   int
	size int64
}

func (f *pwriter) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		n, err := unix.Pwrite(f.fd, p[done:], f.size)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return done, err
		}
		done += n
		f.size += int64(n)
	}
	return len(p), nil
}

// makeReadable opens a folder to its owner. It follows no link, which a running program
// could put in the folder's place.
func makeReadable(dir int, name string) {
	fd, err := unix.Openat(dir, name, unix.O_PATH|openDir, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	// If this fails, so does reading the folder.
	_ = unfiltered(func() error { return unix.Chmod("/proc/self/fd/"+strconv.Itoa(fd), 0o700) })
}
