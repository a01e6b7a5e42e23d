package sandbox

import (
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	leasePrefix = "judge-box-"
	openDir     = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
)

// A lease is a folder or a cgroup that stays locked while its creator lives. An
// unlocked one was left by a killed judge, and the next judge removes it.
type lease struct {
	parent, fd int
	name       string
}

func newLease(parent int) (lease, error) {
	for tries := 0; ; tries++ {
		l := lease{parent: parent, name: leasePrefix + strconv.FormatUint(rand.Uint64(), 36)}
		if err := unix.Mkdirat(parent, l.name, 0o700); err != nil {
			return l, err
		}
		// Until it is locked, another judge may sweep it away.
		err := l.lock()
		if err == nil {
			var st unix.Stat_t
			if err = unix.Fstatat(parent, l.name, &st, 0); err == nil {
				return l, nil
			}
			unix.Close(l.fd)
		}
		if tries == 10 {
			return l, err
		}
	}
}

func (l *lease) lock() (err error) {
	if l.fd, err = unix.Openat(l.parent, l.name, openDir, 0); err != nil {
		return err
	}
	if err = unix.Flock(l.fd, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		unix.Close(l.fd)
	}
	return err
}

// remove ends a lease whose folder is empty.
func (l lease) remove() error {
	defer unix.Close(l.fd)
	if err := unix.Unlinkat(l.parent, l.name, unix.AT_REMOVEDIR); !errors.Is(err, unix.ENOENT) {
		return err
	}
	return nil
}

// sweep removes this user's abandoned leases, after calling empty on each.
func sweep(parent int, empty func(dir int)) {
	names, _ := list(parent)
	for _, name := range names {
		l := lease{parent: parent, name: name}
		if !strings.HasPrefix(name, leasePrefix) || l.lock() != nil {
			continue
		}
		var st unix.Stat_t
		if unix.Fstat(l.fd, &st) != nil || int(st.Uid) != os.Geteuid() {
			unix.Close(l.fd)
			continue
		}
		empty(l.fd)
		_ = l.remove() // the next sweep tries again
	}
}

// list returns the names in an open folder.
func list(dir int) ([]string, error) { return listAt(dir, ".") }

func listAt(dir int, name string) ([]string, error) {
	fd, err := unix.Openat(dir, name, openDir, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var names []string
	var buf [8192]byte
	for {
		n, err := unix.ReadDirent(fd, buf[:])
		if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
}
