package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// ownCgroups are the caller's cgroups, shared by all its pools.
var ownCgroups struct {
	sync.Mutex
	users   int
	parents []int
	restore func()
}

// findCgroups opens the caller's own cgroups, beneath which helpers make theirs:
// the v2 one if it can control memory, else the v1 ones with memory first.
func findCgroups() (parents []int, release func()) {
	ownCgroups.Lock()
	defer ownCgroups.Unlock()
	if ownCgroups.users++; ownCgroups.users == 1 {
		memberships, _ := os.ReadFile("/proc/self/cgroup")
		mounts, _ := os.ReadFile("/proc/self/mountinfo")
		ownCgroups.parents, ownCgroups.restore = openCgroups(func(controller string) string {
			return cgroupDir(string(memberships), string(mounts), controller)
		})
	}
	return ownCgroups.parents, func() {
		ownCgroups.Lock()
		defer ownCgroups.Unlock()
		if ownCgroups.users--; ownCgroups.users == 0 {
			ownCgroups.restore()
			closeAll(ownCgroups.parents)
		}
	}
}

func openCgroups(find func(controller string) string) (parents []int, restore func()) {
	controllers := []string{"memory", "pids", "cpuacct"}
	if find("memory") == "" {
		controllers = []string{""}
	}
	var dirs []string
	for _, controller := range controllers {
		dir := find(controller)
		if dir == "" || slices.Contains(dirs, dir) || unix.Access(dir, unix.W_OK) != nil {
			continue
		}
		if fd, err := unix.Open(dir, openDir, 0); err == nil {
			dirs, parents = append(dirs, dir), append(parents, fd)
		}
	}
	restore = func() {}
	if len(parents) > 0 && controllers[0] == "" && !slices.Contains(readFields(dirs[0], "cgroup.subtree_control"), "memory") {
		var ok bool
		if restore, ok = moveToLeaf(parents[0], dirs[0]); !ok {
			closeAll(parents)
			return nil, func() {}
		}
	}
	return parents, restore
}

// leafName is the v2 child cgroup into which a caller moves, with its helpers.
const leafName = "judge-caller"

// moveToLeaf enables the controllers beneath a v2 cgroup. v2 allows that only while
// the cgroup itself holds no process, so the caller must be alone in it, and moves
// into a child. restore undoes it all.
func moveToLeaf(parent int, dir string) (restore func(), ok bool) {
	alone := slices.Equal(readFields(dir, "cgroup.procs"), []string{strconv.Itoa(os.Getpid())})
	if !alone || !slices.Contains(readFields(dir, "cgroup.controllers"), "memory") || len(readFields(dir, "cgroup.subtree_control")) > 0 {
		return nil, false
	}
	_ = unix.Mkdirat(parent, leafName, 0o755) // a leftover one is fine
	leaf, err := unix.Openat(parent, leafName, openDir, 0)
	if err != nil {
		return nil, false
	}
	restore = func() {
		leaveLeaf(parent)
		_ = unix.Unlinkat(parent, leafName, unix.AT_REMOVEDIR) // busy if the caller has other children
		unix.Close(leaf)
	}
	// The lock tells helpers that the caller is alive. Unlike flock, an fcntl lock is
	// released before they can see a killed caller's socket close.
	if unix.FcntlFlock(uintptr(leaf), unix.F_SETLK, &unix.Flock_t{Type: unix.F_RDLCK}) != nil ||
		writeAt(leaf, "cgroup.procs", "0") != nil || writeAt(parent, "cgroup.subtree_control", "+memory") != nil {
		restore()
		return nil, false
	}
	_ = writeAt(parent, "cgroup.subtree_control", "+pids") // else processes are polled
	return restore, true
}

// leaveLeaf disables the controllers and moves this process back to the parent.
// Whatever it cannot undo disappears with the delegated cgroup.
func leaveLeaf(parent int) {
	_ = writeAt(parent, "cgroup.subtree_control", "-memory -pids")
	_ = writeAt(parent, "cgroup.procs", "0")
}

// clearAbandonedLeaf lets the last helper of a killed caller undo moveToLeaf.
// Until that is done, no process can enter the cgroup.
func clearAbandonedLeaf(parent int) {
	leaf, err := unix.Openat(parent, leafName, openDir, 0)
	if err != nil {
		return
	}
	defer unix.Close(leaf)
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if unix.FcntlFlock(uintptr(leaf), unix.F_GETLK, &lock) != nil || lock.Type != unix.F_UNLCK {
		return
	}
	names, err := list(parent)
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, leasePrefix) }) {
		return
	}
	leaveLeaf(parent)
	removeCgroup(parent, leafName)
}

func readFields(dir, name string) []string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Fields(string(data))
}

// cgroupDir returns the folder of the caller's cgroup for a v1 controller, or
// for v2 if the controller is "". It returns "" if none is mounted.
func cgroupDir(memberships, mounts, controller string) string {
	has := func(list string) bool { return slices.Contains(strings.Split(list, ","), controller) }
	// Such a path lies outside the caller's cgroup namespace.
	outside := func(path string) bool { return slices.Contains(strings.Split(path, "/"), "..") }
	for membership := range strings.SplitSeq(memberships, "\n") {
		m := strings.SplitN(membership, ":", 3)
		if len(m) != 3 || !has(m[1]) || outside(m[2]) {
			continue
		}
		for mount := range strings.SplitSeq(mounts, "\n") {
			place, kind, ok := strings.Cut(mount, " - cgroup")
			if !ok {
				continue
			}
			p, k := strings.Fields(place), strings.Split(kind, " ")
			if len(p) < 5 || len(k) < 3 || outside(p[3]) || (k[0] == "2") != (controller == "") || controller != "" && !has(k[2]) {
				continue
			}
			// A container mounts only its own part of the hierarchy.
			if rest, err := filepath.Rel(unescape(p[3]), m[2]); err == nil && filepath.IsLocal(rest) {
				return filepath.Join(unescape(p[4]), rest)
			}
		}
	}
	return ""
}

// unescape reads a path in mountinfo.
func unescape(path string) string {
	if !strings.Contains(path, `\`) {
		return path
	}
	return strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace(path)
}
