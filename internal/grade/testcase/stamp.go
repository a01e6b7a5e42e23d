package testcase

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A Stamp is what stat says of a file. It changes when the content does, unless that
// happens twice within one tick of the file system's clock.
type Stamp struct {
	device, inode     uint64
	size              int64
	modified, changed unix.Timespec
}

// StampOf returns the stamp of f, or the zero Stamp.
func StampOf(f *os.File) Stamp {
	var st unix.Stat_t
	_ = unix.Fstat(int(f.Fd()), &st)
	return Stamp{uint64(st.Dev), st.Ino, st.Size, st.Mtim, st.Ctim} //nolint:unconvert // Dev is an int32 on macOS
}

// Key returns the stamp as text, or "" if the file could still change without changing it.
func (s Stamp) Key() string {
	tick := 25 * time.Millisecond
	if s.changed.Nsec == 0 {
		tick = 2 * time.Second
	}
	if s == (Stamp{}) || time.Since(time.Unix(s.changed.Unix())) < tick {
		return ""
	}
	return fmt.Sprint(s)
}
