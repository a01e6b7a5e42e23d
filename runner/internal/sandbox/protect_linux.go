package sandbox

import (
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// protect returns a descriptor like fd that the program can open again through
// /dev/fd, as many read /dev/stdin, but cannot use to change the caller's file.
func (j *jails) protect(fd int, cookie uintptr, service bool) (int, error) {
	if fd == Null {
		return fd, nil
	}
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return 0, err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		var fs unix.Statfs_t
		if j.user != 0 && unix.Fstatfs(fd, &fs) == nil && fs.Type == unix.PIPEFS_MAGIC {
			return fd, unix.Fchmod(fd, 0o666)
		}
		return fd, nil
	}
	if seals, err := unix.FcntlInt(uintptr(fd), unix.F_GET_SEALS, 0); err == nil && seals&sealed == sealed {
		return fd, nil
	}
	if j.user != 0 && st.Mode&0o006 == 0o004 && isReadOnly(fd) {
		return fd, nil
	}
	if service && isReadOnly(fd) && strings.HasPrefix(pathOf(fd), "/memfd:") { // a copy would miss what the caller adds
		return fd, nil
	}
	offset, err := unix.Seek(fd, 0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	safe := -1
	if j.user == 0 || st.Mode&0o004 != 0 {
		safe = reopen(fd, &st)
	}
	if safe < 0 {
		if safe, err = memoryFile(wholeFile(fd), cookie); err != nil {
			return 0, err
		}
	}
	_, err = unix.Seek(safe, offset, io.SeekStart)
	return safe, err
}

func isReadOnly(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_ACCMODE == unix.O_RDONLY
}

// pathOf returns the name under which a descriptor was opened, or "".
func pathOf(fd int) string {
	path, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
	return path
}

// reopen opens the same file through the helper's read-only mounts, or returns -1.
func reopen(fd int, want *unix.Stat_t) int {
	again, err := unix.Open(pathOf(fd), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1
	}
	var st unix.Stat_t
	if unix.Fstat(again, &st) != nil || st.Dev != want.Dev || st.Ino != want.Ino {
		unix.Close(again)
		return -1
	}
	return again
}

// A wholeFile is the contents of a descriptor, whatever its position.
type wholeFile int

func (f wholeFile) WriteTo(w io.Writer) (total int64, err error) {
	buf := make([]byte, 64<<10)
	for {
		n, err := unix.Pread(int(f), buf, total)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if n <= 0 {
			return total, err
		}
		if _, err := w.Write(buf[:n]); err != nil {
			return total, err
		}
		total += int64(n)
	}
}
