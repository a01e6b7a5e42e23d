package sandbox

import (
	"strings"
	"testing"
)

func mountLine(root, place, kind, options string) string {
	return "30 24 0:26 " + root + " " + place + " rw,nosuid shared:4 - " + kind + " cgroup " + options + "\n"
}

func TestCgroupDir(t *testing.T) {
	unified := mountLine("/", "/cg", "cgroup2", "rw,nsdelegate")
	hybrid := mountLine("/", "/cg", "tmpfs", "ro") +
		mountLine("/", "/cg/unified", "cgroup2", "rw") +
		mountLine("/", "/cg/cpuset", "cgroup", "rw,cpuset") +
		mountLine("/", "/cg/cpu,cpuacct", "cgroup", "rw,cpu,cpuacct") +
		mountLine("/", "/cg/memory", "cgroup", "rw,memory")
	const members = "5:pids:/p\n4:cpuset:/s\n3:cpu,cpuacct:/c\n2:memory:/m\n1:name=systemd:/n\n0::/u\n"
	container := mountLine("/docker/ab", "/cg/memory", "cgroup", "rw,memory")
	for _, tt := range []struct{ name, memberships, mounts, controller, want string }{
		{"v2", "0::/user.slice/a.scope\n", unified, "", "/cg/user.slice/a.scope"},
		{"v2 root", "0::/\n", unified, "", "/cg"},
		{"v2 has no v1", "0::/a\n", unified, "memory", ""},
		{"hybrid v1", members, hybrid, "memory", "/cg/memory/m"},
		{"hybrid v2", members, hybrid, "", "/cg/unified/u"},
		{"co-mounted", members, hybrid, "cpuacct", "/cg/cpu,cpuacct/c"},
		{"cpu is not cpuset", members, hybrid, "cpu", "/cg/cpu,cpuacct/c"},
		{"not mounted", members, hybrid, "pids", ""},
		{"container", "2:memory:/docker/ab\n", container, "memory", "/cg/memory"},
		{"within a container", "2:memory:/docker/ab/job\n", container, "memory", "/cg/memory/job"},
		{"another container", "2:memory:/docker/abc\n", container, "memory", ""},
		{"above the mount", "2:memory:/docker\n", container, "memory", ""},
		{"second mount", "2:memory:/m\n", container + hybrid, "memory", "/cg/memory/m"},
		{"outside the namespace", "0::/../a\n", unified, "", ""},
		{"mounted outside the namespace", "0::/\n", mountLine("/../..", "/cg", "cgroup2", "rw"), "", ""},
		{"colon", "0::/a:b\n", unified, "", "/cg/a:b"},
		{"spaces", "0::/a b/c d\n", mountLine(`/a\040b`, `/my\040cg`, "cgroup2", "rw"), "", "/my cg/c d"},
		{"backslash", `0::/a\x2db/c`, mountLine(`/a\134x2db`, "/cg", "cgroup2", "rw"), "", "/cg/c"},
		{"cut short", "0::/\n", "30 24 - cgroup2", "", ""},
		{"empty", "", "", "", ""},
	} {
		if got := cgroupDir(tt.memberships, tt.mounts, tt.controller); got != tt.want {
			t.Errorf("%s: %q, want %q", tt.name, got, tt.want)
		}
	}
}

// Whatever the files say, the folder is never outside the mount.
func FuzzCgroupDir(f *testing.F) {
	f.Add("0::/a/b\n", "/a", "")
	f.Add("2:memory:/a/../..\n", `/a\040`, "memory")
	f.Fuzz(func(t *testing.T, memberships, root, controller string) {
		cgroupDir(memberships, root, controller) // any text as mountinfo must not panic
		root = "/" + strings.Join(strings.Fields(root), `\040`)
		mounts := mountLine(root, "/cg", "cgroup2", "rw") + mountLine(root, "/cg", "cgroup", "rw,memory")
		if dir := cgroupDir(memberships, mounts, controller); dir != "" && !strings.HasPrefix(dir+"/", "/cg/") {
			t.Errorf("found %q", dir)
		}
	})
}
