package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Open returns a pool at the given level, having proved that the level works.
func Open(c Config) (*Pool, error) {
	if c.NoHelper {
		return openPosix(), nil
	}
	p := helperConfig{level: c.Level, maxLandlock: c.MaxLandlock, ownUser: c.Level == Full && os.Geteuid() == 0 && !c.NoRoot}
	release := func() {}
	if !c.NoCgroup {
		p.cgroups, release = findCgroups()
	}
	first, err := startHelper(p)
	if err != nil && p.ownUser {
		p.ownUser = false // root in a container often lacks the capabilities
		first, err = startHelper(p)
	}
	if err != nil {
		release()
		return nil, unavailable(c.Level, err)
	}
	return &Pool{
		newBox: func() (Box, error) {
			box, err := startHelper(p)
			if err != nil {
				return nil, fmt.Errorf("cannot start another sandbox: %w", err)
			}
			return box, nil
		},
		HardLimits: first.hardLimits,
		release:    release,
		accounting: first.accounting,
		idle:       []Box{first},
	}, nil
}

func unavailable(level Level, err error) error {
	switch {
	case level == None:
		return err
	case errors.Is(err, unix.EMFILE), errors.Is(err, unix.ENFILE), errors.Is(err, unix.ENOMEM), errors.Is(err, unix.EAGAIN):
		return err // a temporary shortage must not cause a fall back to a weaker level
	case level == Basic:
		return &UnavailableError{err, "It needs seccomp, and Linux 5.13 or later with landlock in /sys/kernel/security/lsm; a container must allow the landlock system calls."}
	case sysctl("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return &UnavailableError{err, "Run as root, or allow user namespaces: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"}
	case sysctl("kernel/unprivileged_userns_clone") == "0":
		return &UnavailableError{err, "Run as root, or allow user namespaces: sudo sysctl kernel.unprivileged_userns_clone=1"}
	case sysctl("user/max_user_namespaces") == "0":
		return &UnavailableError{err, "Run as root, or allow user namespaces: sudo sysctl user.max_user_namespaces=10000"}
	}
	return &UnavailableError{err, "It needs Linux 5.14 or later, and root or user namespaces; start a Docker container with --privileged."}
}

func sysctl(name string) string {
	data, _ := os.ReadFile("/proc/sys/" + name)
	return strings.TrimSpace(string(data))
}
