package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/fault"
)

// liftLimits is a script that runs its arguments under the highest limits that it may set,
// as the runner does. Go cannot set the limits of a child.
const liftLimits = `for f in v d f t s; do ulimit -$f unlimited || ulimit -S -$f "$(ulimit -H -$f)"; done 2>/dev/null; exec "$@"`

// runTrusted runs a command outside the sandbox and returns its stdout and stderr. It
// runs in /, so that no project's version file affects a shim. A failure that the machine
// caused spoils the present attempt, even if the caller could do without the command.
func runTrusted(ctx context.Context, env []string, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", liftLimits, "sh"}, argv...)...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		// These name a project, or change a tool in ways that a contained run will not see.
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{
			"PYENV_DIR", "NODENV_DIR", "JENV_DIR", "GOENV_DIR", "RBENV_DIR", "OLDPWD",
			"NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH",
			"JAVA_OPTS", "RUBYOPT", "RUBYLIB", "MONO_OPTIONS",
			"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
		}, name)
	})
	cmd.Env = slices.Concat(cmd.Env, []string{"LC_ALL=C", "RUSTUP_AUTO_INSTALL=0"}, env)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		output := strings.TrimSpace(stderr.String() + stdout.String())
		if ctx.Err() == nil {
			spoilIfDisturbed(ctx, argv[0], output+"\n"+err.Error())
		}
		return "", errors.New(cmp.Or(output, err.Error()))
	}
	return stdout.String() + stderr.String(), nil
}

var (
	diskFull = lazy.Regexp(`(?i)no space left on device|dis[ck] quota exceeded`)
	// A command, or a shell's child, was killed or could not get what it needs.
	killedOrStarved = lazy.Regexp(`(?im)^exit status (?:129|130|131|137|143)$|signal: (?:killed|terminated|interrupt|hangup|quit)|` +
		`(?:file size|CPU time) limit exceeded|cannot allocate memory|out of memory|memory exhausted|` +
		`resource temporarily unavailable|too many open files`)
)

// spoilIfDisturbed spoils the present attempt if a trusted command's messages show that the
// machine stopped it, and reports whether it did.
func spoilIfDisturbed(ctx context.Context, command, messages string) bool {
	cause, fix := cmp.Or(childKilled().FindString(messages), killedOrStarved().FindString(messages)), ""
	if full := diskFull().FindString(messages); full != "" {
		cause, fix = full, "; free some space in "+os.TempDir()+" and the cache, or set TMPDIR to a folder on another disk"
	}
	if cause != "" {
		fault.Spoil(ctx, "this machine stopped "+command+" ("+oneLine(cause)+")"+fix)
	}
	return cause != ""
}
