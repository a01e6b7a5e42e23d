package sandbox

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/view"
)

const (
	// stage is where the helper builds the root folders, in its own mount namespace. It
	// must exist on every machine, and hold nothing that a program could need.
	stage        = "/sys"
	stageProc    = stage + "/proc"
	stageScratch = stage + "/scratch"

	// jailScratch is the scratch folder as programs see it.
	jailScratch = "/.scratch"

	// scratchMargin is the mount's room beyond the limit. It takes several samples to fill, so
	// the watcher sees a program go over the limit even if that then deletes its files.
	scratchMargin = 64 << 20

	maxCachedJails = 16

	// firstUID starts a range of ids that is not assigned to users or containers.
	firstUID = 0x7000_0000

	// helperThreads is room for the helper where it shares the program's user id.
	helperThreads = 16
)

// jails implements the level Full.
type jails struct {
	user      int // the program's own id, or 0 in a user namespace
	scratchFD int
	size      int64 // the scratch limit that the mount is sized for
	built     int
	roots     lru[string]
}

func newJails(ownUser bool) (confinement, error) {
	j := &jails{roots: lru[string]{size: maxCachedJails, drop: func(root string) {
		_ = unix.Unmount(root, unix.MNT_DETACH) // at worst it stays until the helper exits
	}}}
	if ownUser {
		j.user = firstUID + rand.IntN(1<<24)
	}
	// From here on no host file can be changed through a path, even by the helper. Bind
	// mounts inherit that.
	host := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID, Propagation: unix.MS_PRIVATE}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, host); err != nil {
		return nil, fmt.Errorf("making mounts private and read-only: %w", err)
	}
	for _, m := range []struct {
		kind, path, options string
		flags               uintptr
	}{
		{"tmpfs", stage, "mode=755", 0},
		{"tmpfs", stageScratch, "mode=777,size=4096,nr_inodes=16", 0},
		{"proc", stageProc, "hidepid=ptraceable", unix.MS_RDONLY | unix.MS_NOEXEC},
		{"proc", "/proc", "", unix.MS_RDONLY | unix.MS_NOEXEC},
	} {
		if err := mount(m.kind, m.path, m.flags, m.options); err != nil {
			return nil, err
		}
	}
	var err error
	if j.scratchFD, err = unix.Open(stageScratch, openDir, 0); err != nil {
		return nil, err
	}
	// The capabilities of a user namespace now end at exec.
	return j, unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)
}

func mount(kind, path string, flags uintptr, options string) error {
	_ = unix.Mkdir(path, 0o755) // it may exist
	if err := unix.Mount(kind, path, kind, unix.MS_NOSUID|unix.MS_NODEV|flags, options); err != nil {
		return fmt.Errorf("mounting %s: %w", kind, err)
	}
	return nil
}

func (j *jails) scratch(limit int64) (int, string, error) {
	if limit != j.size {
		entries := (limit + scratchMargin) / entrySize
		if err := mount("tmpfs", stageScratch, unix.MS_REMOUNT, fmt.Sprintf("size=%d,nr_inodes=%d", entries*entrySize, entries)); err != nil {
			return 0, "", err
		}
		j.size = limit
	}
	return j.scratchFD, jailScratch, nil
}

func (j *jails) scratchUsed(int64, []int) int64 {
	var fs unix.Statfs_t
	if unix.Fstatfs(j.scratchFD, &fs) != nil {
		return 0
	}
	return max(int64(fs.Blocks-fs.Bfree)*fs.Bsize, int64(fs.Files-fs.Ffree-1)*entrySize)
}

// diskShortage finds none, as the folder is in memory.
func (j *jails) diskShortage(time.Time) string { return "" }

func (j *jails) clean() error {
	if err := unix.Fchmod(j.scratchFD, 0o777); err != nil || j.scratchUsed(0, nil) == 0 {
		return err
	}
	return emptyFolder(j.scratchFD)
}

// close has nothing to do, as the mounts end with the namespace.
func (j *jails) close() error { return nil }

func (j *jails) confine(s *script, manifest view.Manifest, files []int, l Limits) (err error) {
	root, home := stage, "/"
	if manifest != "" {
		home = jailScratch
		root, err = j.roots.get(manifest, func() (string, error) {
			j.built++
			t := rootFS{root: stage + "/" + strconv.Itoa(j.built), otherUser: j.user != 0}
			return t.root, t.build(manifest.Entries())
		})
		if err != nil {
			return err
		}
	}
	for i, fd := range files {
		if files[i], err = j.protect(fd, s.cookie, l.Service); err != nil {
			return fmt.Errorf("passing an input: %w", err)
		} else if files[i] != fd {
			s.opened = append(s.opened, files[i])
		}
	}
	s.add("changing the root", unix.SYS_CHROOT, s.text(root))
	s.add("entering the scratch folder", unix.SYS_CHDIR, s.text(home))
	// One extra process can start, so that the watcher sees the limit exceeded.
	if j.user == 0 {
		s.limit(unix.RLIMIT_NPROC, l.Processes+helperThreads)
		return nil
	}
	id := uintptr(j.user)
	s.limit(unix.RLIMIT_NPROC, l.Processes+1)
	s.add("dropping groups", unix.SYS_SETGROUPS, 0, 0)
	s.add("changing the group", unix.SYS_SETRESGID, id, id, id)
	s.add("changing the user", unix.SYS_SETRESUID, id, id, id)
	return nil
}
