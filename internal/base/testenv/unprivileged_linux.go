package testenv

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

//go:embed testdata/refuse.c
var refuseSource string

// Refuser returns a program that runs a command with some kernel features
// disabled. testdata/refuse.c gives its arguments.
func Refuser(t testing.TB) string {
	t.Helper()
	return Public(t, CompileC(t, refuseSource))
}

// Public returns a copy of an executable that any user can run.
func Public(t testing.TB, exe string) string {
	t.Helper()
	data, err := os.ReadFile(exe)
	if err != nil {
		t.Fatal(err)
	}
	public := filepath.Join(OpenDir(t), filepath.Base(exe))
	syscall.ForkLock.RLock() // a fork during the write would make exec fail with ETXTBSY
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(public, data, 0o755); err != nil {
		t.Fatal(err)
	}
	return public
}

// OpenDir returns a temporary folder in which any user can read and write.
func OpenDir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for _, d := range []string{filepath.Dir(dir), dir} {
		if err := os.Chmod(d, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// AsOrdinaryUser makes a command run without privilege.
func AsOrdinaryUser(cmd *exec.Cmd) {
	const nobody = 65534
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}
