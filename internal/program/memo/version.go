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

// Machine identifies this machine, for results that depend on its speed. Clones of one
// image share a host name and a machine id, so the processor counts too.
var Machine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	id, _ := os.ReadFile("/etc/machine-id") // it may be missing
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

// Release is the version that the linker set, if any. The build info of such a binary
// may have no version, and results must not be reused across versions.
var Release string

// Version identifies this build of the judge, which reuses only its own results.
func Version() string { return Release + judgeVersion() }

var judgeVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
})
