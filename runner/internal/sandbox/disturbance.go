package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// minPause is the shortest gap between two samples that counts as a pause of the machine.
	minPause = time.Second

	// lowDisk is more than a program can write between two samples. A disk that never
	// had less room than this did not fill up.
	lowDisk = 64 << 20

	// timeTick is the most by which a file's time lags behind the clock.
	timeTick = 20 * time.Millisecond
)

// A pauseDetector notices that a run and its watcher both stood still, as in a frozen container.
type pauseDetector struct {
	at  time.Time
	cpu time.Duration
}

// sample takes the run's CPU time, and describes a pause since the last sample or returns "".
func (p *pauseDetector) sample(cpu time.Duration) string {
	before := *p
	*p = pauseDetector{time.Now(), cpu}
	// A busy program can keep the watcher waiting, and that is no pause.
	if gap := p.at.Sub(before.at) - (cpu - before.cpu); gap > minPause {
		return fmt.Sprintf("the sandbox was paused for %v", gap.Round(time.Second))
	}
	return ""
}

func describeSignal(signal syscall.Signal) string {
	text := "a run got " + unix.SignalName(signal) + " from outside"
	if signal == unix.SIGKILL {
		text += ", as when the machine runs out of memory"
	}
	return text
}

// killSignals are those that only a process sends, in order to end another.
var killSignals = []syscall.Signal{unix.SIGKILL, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT}

func isKillSignal(signal syscall.Signal) bool { return slices.Contains(killSignals, signal) }

// killedFromOutside describes the end of a program that is not known to have signalled
// itself, if another process must have. Otherwise it returns "".
func killedFromOutside(exit syscall.WaitStatus) string {
	if isKillSignal(exit.Signal()) {
		return describeSignal(exit.Signal())
	}
	return ""
}

// signalOf returns the signal that ended a process or, going by a shell's exit code, its child.
func signalOf(exit syscall.WaitStatus) syscall.Signal {
	if exit.Signaled() {
		return exit.Signal()
	}
	return syscall.Signal(max(exit.ExitStatus()-128, 0))
}

// reportsKilledChild reports whether a program ended as a shell does when its child is killed.
func reportsKilledChild(exit syscall.WaitStatus) bool {
	return exit.Exited() && isKillSignal(signalOf(exit))
}

// sampleDisk notes whether the folder's disk has less room than a run may still use.
// The room at the end is not enough to go by: a linker deletes what it could not finish.
func (f *tempFolder) sampleDisk(allowed int64) {
	var fs unix.Statfs_t
	if unix.Fstatfs(f.fd, &fs) != nil || fs.Blocks == 0 {
		return
	}
	free := fs.Bavail
	if os.Geteuid() == 0 {
		free = fs.Bfree
	}
	f.low = f.low || float64(free)*float64(fs.Bsize) < float64(min(allowed, lowDisk))
	f.full = f.full || free == 0 || fs.Files > 0 && fs.Ffree == 0
}

// diskShortage says that the run may have failed to write a file, or returns "". It
// forgets the samples.
func (f *tempFolder) diskShortage(started time.Time) string {
	low, full := f.low, f.full
	f.low, f.full = false, false
	var st unix.Stat_t
	wrote := low && unix.Fstat(f.fd, &st) == nil && time.Unix(st.Mtim.Unix()).After(started.Add(-timeTick))
	if !full && !wrote {
		return ""
	}
	return fmt.Sprintf("the disk is full, or nearly, in %s; free some space, or set TMPDIR to a folder on another disk", filepath.Dir(f.path))
}
