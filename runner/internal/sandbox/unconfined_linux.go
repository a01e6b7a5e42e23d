package sandbox

import (
	"bytes"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/view"
)

// unconfined implements the level None, and the scratch folder of Basic.
type unconfined struct {
	folder *tempFolder
	device uint64
	inputs map[uint64]bool // inodes of the caller's files, which are not scratch
}

func newUnconfined(tempDir string) (confinement, error) {
	folder, err := newTempFolder(tempDir)
	if err != nil {
		return nil, err
	}
	var st unix.Stat_t
	err = unix.Fstat(folder.fd, &st)
	return &unconfined{folder: folder, device: st.Dev, inputs: map[uint64]bool{}}, err
}

func (u *unconfined) scratch(int64) (int, string, error) { return u.folder.fd, u.folder.path, nil }

func (u *unconfined) scratchUsed(limit int64, pids []int) int64 {
	used := folderSize(u.folder.fd, limit) + deletedSize(pids, u.device, u.inputs)
	u.folder.sampleDisk(limit - used)
	return used
}

func (u *unconfined) diskShortage(started time.Time) string { return u.folder.diskShortage(started) }

func (u *unconfined) confine(s *script, _ view.Manifest, files []int, l Limits) error {
	clear(u.inputs)
	for _, fd := range files {
		var st unix.Stat_t
		if unix.Fstat(fd, &st) == nil && st.Dev == u.device {
			u.inputs[st.Ino] = true
		}
	}
	// This limit counts all the user's threads, so it is set above the machine's
	// total, as a backstop for the watcher.
	const others = 1024
	load, _ := os.ReadFile("/proc/loadavg")
	if _, total, ok := bytes.Cut(load, []byte("/")); ok && word(total, 0) > 0 {
		s.limit(unix.RLIMIT_NPROC, word(total, 0)+others+l.Processes)
	}
	s.add("entering the scratch folder", unix.SYS_FCHDIR, uintptr(u.folder.fd))
	return nil
}

func (u *unconfined) clean() error { return u.folder.clean() }

func (u *unconfined) close() error { return u.folder.close() }
