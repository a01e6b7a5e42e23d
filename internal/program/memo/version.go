package memo

import (
	"bufio"
	"crypto/rand"
	"io"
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

// Build identifies this executable, which reuses only its own results. The start of a Go
// executable holds its build ID, a hash of all that went into it.
var Build = sync.OnceValue(func() string {
	path := "/proc/self/exe" // unlike the executable's path, it cannot have been replaced
	if runtime.GOOS != "linux" {
		path, _ = os.Executable()
	}
	head := make([]byte, 32<<10)
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		_, err = io.ReadFull(f, head)
	}
	if err != nil {
		return rand.Text() // so nothing is reused
	}
	return Key(string(head))[:12]
})

// Release is the version that the linker set, if any.
var Release string

// Version is the same for two executables only if they give the same verdicts. It names
// their sources if it can, so that it holds across platforms.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	switch {
	case Release != "":
		return Release
	case ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty"):
		return info.Main.Version
	}
	return "build " + Build()
}
