package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// spareFor is how long one sight of a spare core counts. The kernel's count of runnable
// threads includes some that have just gone to sleep, so most single readings are too high.
const spareFor = 100 * time.Millisecond

var (
	loadFile  = sync.OnceValues(func() (*os.File, error) { return os.Open("/proc/loadavg") })
	lastSpare atomic.Pointer[time.Time]
)

// HasSpareCore reports whether a core has lately been free of all work, the caller's included.
func HasSpareCore() bool {
	if n, err := runnable(); err == nil && n < runtime.GOMAXPROCS(0) {
		lastSpare.Store(new(time.Now()))
	}
	last := lastSpare.Load()
	return last != nil && time.Since(*last) < spareFor
}

// runnable returns how many threads on the machine have a core or are waiting for one.
func runnable() (n int, err error) {
	f, err := loadFile()
	if err != nil {
		return 0, err
	}
	var text [64]byte
	size, _ := f.ReadAt(text[:], 0) // the file is shorter
	var average string
	_, err = fmt.Sscanf(string(text[:size]), "%s %s %s %d/", &average, &average, &average, &n)
	return n, err
}

// Spin polls without sleeping until a descriptor is ready or the deadline has passed.
//
// A run passes between the caller, the helper and the program many times. If the caller sleeps,
// most of those steps must first wake an idle core, which in a virtual machine adds a
// third to a short run. On a busy machine spinning is slower, so see [HasSpareCore].
func Spin(polls []unix.PollFd, deadline time.Time) {
	for time.Now().Before(deadline) {
		if ready, _ := unix.Poll(polls, 0); ready != 0 {
			return
		}
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // the program may be waiting for this core
	}
}
