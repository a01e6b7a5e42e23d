package program

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/fsutil"
)

// lookPath finds a command in the user's PATH, or returns "". It skips relative
// entries, which could point into a submission, and compiler caches, which a contained
// compiler cannot use.
func lookPath(name string) string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if strings.Contains(name, "/") {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		file := filepath.Join(dir, name)
		if !filepath.IsAbs(file) {
			continue
		}
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
			continue
		}
		if target, _ := os.Readlink(file); !slices.Contains([]string{"ccache", "sccache", "distcc", "icecc"}, filepath.Base(target)) {
			return file
		}
	}
	return ""
}

// realPath resolves links. On failure it returns file, whose use then reports the error.
func realPath(file string) string {
	resolved, _ := fsutil.RealPath(file)
	return cmp.Or(resolved, file)
}

// fileStamp returns a string that changes when a file is created, edited, replaced or removed.
func fileStamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ino)
}

// versionManagerState describes the variables and files from which version managers
// such as pyenv choose a toolchain outside any project.
func versionManagerState() []string {
	var parts []string
	for _, name := range []string{
		"PATH", "HOME", "PYENV_VERSION", "RUSTUP_TOOLCHAIN", "JAVA_HOME", "JENV_VERSION", "NODENV_VERSION",
		"GOROOT", "GOENV_VERSION", "RBENV_VERSION", "CONDA_PREFIX", "VIRTUAL_ENV", "DEVELOPER_DIR", "SDKROOT",
	} {
		parts = append(parts, os.Getenv(name))
	}
	for _, pair := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(pair, "=")
		if (strings.HasPrefix(name, "ASDF_") || strings.HasPrefix(name, "MISE_")) && strings.HasSuffix(name, "_VERSION") {
			parts = append(parts, pair)
		}
	}
	home := os.Getenv("HOME")
	for _, f := range []struct{ variable, fallback, file string }{
		{"PYENV_ROOT", ".pyenv", "version"},
		{"RUSTUP_HOME", ".rustup", "settings.toml"},
		{"JENV_ROOT", ".jenv", "version"},
		{"NODENV_ROOT", ".nodenv", "version"},
		{"RBENV_ROOT", ".rbenv", "version"},
		{"GOENV_ROOT", ".goenv", "version"},
		{"VOLTA_HOME", ".volta", "tools/user/platform.json"},
		{"XDG_CONFIG_HOME", ".config", "mise/config.toml"},
		{"HOME", "", ".tool-versions"},
	} {
		parts = append(parts, fileStamp(filepath.Join(cmp.Or(os.Getenv(f.variable), filepath.Join(home, f.fallback)), f.file)))
	}
	return parts
}

// installPaths returns the paths that a tool in PREFIX/bin needs to read.
func installPaths(tool string) []string {
	tool = realPath(tool)
	bin := filepath.Dir(tool)
	if filepath.Base(bin) != "bin" {
		return nonSystem(tool)
	}
	return append(nonSystem(tool), prefixPaths(filepath.Dir(bin), "bin", "lib", "lib64", "libexec", "include")...)
}

// prefixPaths returns nonSystem of the named children of prefix. The prefix itself is
// never exposed, since it may be a home folder or a project.
func prefixPaths(prefix string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, nonSystem(filepath.Join(prefix, name))...)
	}
	return paths
}

// nonSystem returns file if it exists and is not in a system folder, which the sandbox
// exposes anyway.
func nonSystem(file string) []string {
	if _, err := os.Stat(file); err != nil || isSystem(file) {
		return nil
	}
	return []string{file}
}

// isSystem reports whether file lies in one of the folders that every program sees.
func isSystem(file string) bool {
	top := strings.TrimPrefix(strings.TrimPrefix(file, "/usr/local"), "/usr") + "/"
	for _, dir := range []string{"bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"} {
		if strings.HasPrefix(top, "/"+dir+"/") {
			return true
		}
	}
	return false
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return strings.TrimSpace(line)
}

// probePaths runs a command that prints a version and then n absolute paths. Each line
// starts with "judge:", since a shim may print lines of its own.
func probePaths(ctx context.Context, n int, argv ...string) (version string, paths []string, err error) {
	out, err := runTrusted(ctx, nil, argv...)
	if err != nil {
		return "", nil, err
	}
	for line := range strings.Lines(out) {
		switch value, ok := strings.CutPrefix(strings.TrimSpace(line), "judge:"); {
		case ok && version == "":
			version = value
		case ok && filepath.IsAbs(value):
			paths = append(paths, value)
		}
	}
	if len(paths) != n {
		return "", nil, fmt.Errorf("it does not say where it is installed: %s", out)
	}
	return version, paths, nil
}
