package memo

import (
	"bufio"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
)

// Machine tells this machine from others, for results that depend on its speed.
// Clones of one image share a name and an id, so the processor counts too.
var Machine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	id, _ := os.ReadFile("/etc/machine-id") // what is absent tells nothing apart
	return Key(host, string(id), processor(), runtime.GOOS, runtime.GOARCH, strconv.Itoa(runtime.NumCPU()))[:12]
})

func processor() string {
	f, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer f.Close()
	for lines := bufio.NewScanner(f); lines.Scan(); {
		if line := lines.Text(); strings.HasPrefix(line, "model name") || strings.HasPrefix(line, "CPU part") {
			return line
		}
	}
	return ""
}

// Release is the version that the linker gave this judge, if any. The go command
// may know of none for such a build, and results must not outlive their version.
var Release string

// Version tells this judge from others, whose results it must not take for its own.
func Version() string { return Release + judgeVersion() }

var judgeVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
})
