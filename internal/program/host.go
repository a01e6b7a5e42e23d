package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/judge/judge/internal/base/fsutil"
)

// lookPath finds a command in the user's PATH, or returns "". It skips
// relative entries, which could lie in a submission, and over compiler caches,
// which a contained compiler cannot use.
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

// realPath keeps a path that cannot be resolved, so that its use reports the fault.
func realPath(file string) string {
	if resolved, err := fsutil.Real(file); err == nil {
		return resolved
	}
	return file
}

// stamp changes when a file is replaced, edited, made or removed.
func stamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ino)
}

// steering describes the variables and files by which version managers choose a
// toolchain when they are called outside any project.
func steering() []string {
	var parts []string
	for _, name := range []string{
		"PATH", "HOME", "PYENV_VERSION", "RUSTUP_TOOLCHAIN", "JAVA_HOME", "JENV_VERSION", "NODENV_VERSION",
		"GOROOT", "GOENV_VERSION", "CONDA_PREFIX", "VIRTUAL_ENV", "DEVELOPER_DIR", "SDKROOT",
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
		{"GOENV_ROOT", ".goenv", "version"},
		{"VOLTA_HOME", ".volta", "tools/user/platform.json"},
		{"XDG_CONFIG_HOME", ".config", "mise/config.toml"},
		{"HOME", "", ".tool-versions"},
	} {
		parts = append(parts, stamp(filepath.Join(cmp.Or(os.Getenv(f.variable), filepath.Join(home, f.fallback)), f.file)))
	}
	return parts
}

// ask runs a trusted command outside the sandbox and returns all that it prints.
// It runs in the root folder, where no project's version file can steer a shim.
func ask(ctx context.Context, env []string, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		// These name a project, or change a tool in ways that a contained run will not see.
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{
			"PYENV_DIR", "NODENV_DIR", "JENV_DIR", "GOENV_DIR", "OLDPWD",
			"NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH",
			"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
		}, name)
	})
	cmd.Env = slices.Concat(cmd.Env, []string{"LC_ALL=C", "RUSTUP_AUTO_INSTALL=0"}, env)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(stderr.String()+stdout.String()), err.Error()))
	}
	return stdout.String() + stderr.String(), nil
}

// installation returns what a tool in PREFIX/bin needs to see of its prefix.
func installation(tool string) []string {
	tool = realPath(tool)
	bin := filepath.Dir(tool)
	if filepath.Base(bin) != "bin" {
		return outside(tool)
	}
	return append(outside(tool), within(filepath.Dir(bin), "bin", "lib", "lib64", "libexec", "include")...)
}

// within returns the named parts of a prefix. The prefix itself is never shown:
// it may be a home or a project.
func within(prefix string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, outside(filepath.Join(prefix, name))...)
	}
	return paths
}

// outside returns file if it exists and the sandbox does not show it anyway.
func outside(file string) []string {
	top := strings.TrimPrefix(strings.TrimPrefix(file, "/usr/local"), "/usr") + "/"
	for _, dir := range []string{"bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"} {
		if strings.HasPrefix(top, "/"+dir+"/") {
			return nil
		}
	}
	if _, err := os.Stat(file); err != nil {
		return nil
	}
	return []string{file}
}
