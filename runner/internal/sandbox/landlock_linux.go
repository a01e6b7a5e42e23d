package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/view"
)

const (
	mayRead    = unix.LANDLOCK_ACCESS_FS_READ_FILE
	mayRun     = mayRead | unix.LANDLOCK_ACCESS_FS_EXECUTE
	mayList    = unix.LANDLOCK_ACCESS_FS_READ_DIR
	mayWrite   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE
	makeDevice = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK

	scopedABI = 6 // the first that confines signals

	// maxCachedViews bounds the descriptors held for recently used views.
	maxCachedViews = 8
)

// devices lists those that are harmless to read and write.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

// systemInfo is what runtimes read to size their heaps and thread pools.
var systemInfo = []string{"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage"}

// landlocked implements the level Basic.
type landlocked struct {
	*unconfined
	abi    int
	all    uint64 // every right that this ABI knows
	always []rule
	views  lru[[]rule]
}

type rule = unix.LandlockPathBeneathAttr

func newLandlocked(tempDir string, maxABI int) (confinement, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return nil, fmt.Errorf("asking for Landlock: %w", errno)
	}
	base, err := newUnconfined(tempDir)
	if err != nil {
		return nil, err
	}
	l := &landlocked{unconfined: base.(*unconfined), abi: int(abi), all: unix.LANDLOCK_ACCESS_FS_REFER - 1}
	if maxABI > 0 {
		l.abi = min(l.abi, maxABI)
	}
	if l.abi >= 2 {
		l.all |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if l.abi >= 3 {
		l.all |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	l.always = slices.Concat(openRules(devices, mayRead|mayWrite), openRules(systemInfo, mayRead),
		[]rule{{Allowed_access: l.all &^ makeDevice, Parent_fd: int32(l.folder.fd)}})
	l.views = lru[[]rule]{size: maxCachedViews, drop: func(rules []rule) {
		for _, r := range rules {
			unix.Close(int(r.Parent_fd))
		}
	}}
	return l, nil
}

// openRules grants rights to those paths that exist, and lets folders be listed.
func openRules(paths []string, rights uint64) (rules []rule) {
	for _, path := range paths {
		if fd, err := unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			rules = append(rules, rule{Allowed_access: rights | mayList, Parent_fd: int32(fd)})
		} else if fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
			rules = append(rules, rule{Allowed_access: rights, Parent_fd: int32(fd)})
		}
	}
	return rules
}

func (l *landlocked) confine(s *script, manifest view.Manifest, files []int, limits Limits) error {
	if err := l.unconfined.confine(s, manifest, files, limits); err != nil {
		return err
	}
	ruleset, err := l.ruleset(s, manifest, files)
	if err != nil {
		return fmt.Errorf("making a Landlock ruleset: %w", err)
	}
	// Only the child can open its own /proc/self. The rest of /proc would reveal other
	// processes' arguments.
	self := &rule{Allowed_access: mayRead | mayList}
	s.add("opening /proc/self", unix.SYS_OPENAT, 0, s.text("/proc/self"), unix.O_PATH|unix.O_CLOEXEC).store = &self.Parent_fd
	s.add("showing /proc/self", unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, pointer(s, self))
	s.add("entering Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset)
	if l.abi < scopedABI {
		confineSignals(s)
	}
	dropCapabilities(s)
	return nil
}

func (l *landlocked) ruleset(s *script, manifest view.Manifest, files []int) (uintptr, error) {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: l.all}
	if l.abi >= scopedABI {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	ruleset, _, errno := unix.RawSyscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return 0, errno
	}
	s.opened = append(s.opened, int(ruleset))

	rules, _ := l.views.get(manifest, func() ([]rule, error) {
		var paths []string
		for _, e := range manifest.Entries() {
			if e.Link == "" {
				paths = append(paths, e.Path)
			}
		}
		return openRules(paths, mayRun), nil
	})
	rules = slices.Concat(l.always, rules)
	for _, fd := range files { // so that /dev/stdin can be opened again
		if fd != Null {
			rules = append(rules, rule{Allowed_access: mayRead, Parent_fd: int32(fd)})
		}
	}
	for i := range rules {
		_, _, errno := unix.RawSyscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rules[i])), 0, 0, 0)
		if errno != 0 && !errors.Is(errno, unix.EBADFD) { // pipes and memory files need no rule
			return 0, errno
		}
	}
	return ruleset, nil
}

// dropCapabilities leaves a child of root only CAP_DAC_READ_SEARCH, which it needs to
// traverse other users' private folders to the files that Landlock allows.
func dropCapabilities(s *script) {
	header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held, kept [2]unix.CapUserData
	if os.Geteuid() == 0 && unix.Capget(header, &held[0]) == nil {
		kept[0].Permitted = held[0].Permitted & (1 << unix.CAP_DAC_READ_SEARCH)
		kept[0].Effective = kept[0].Permitted
	}
	s.add("dropping capabilities", unix.SYS_CAPSET, pointer(s, header), pointer(s, &kept))
}

func (l *landlocked) clean() error {
	if names, err := list(l.folder.fd); err == nil && len(names) == 0 {
		return nil
	}
	return unfiltered(l.unconfined.clean)
}

func (l *landlocked) close() error { return unfiltered(l.unconfined.close) }

// unfiltered calls f on another thread, as seccomp disables chmod on the main one.
func unfiltered(f func() error) error {
	done := make(chan error)
	go func() { done <- f() }()
	return <-done
}
