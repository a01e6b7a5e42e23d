// Package testenv has the helpers that tests and benchmarks share. A test says what
// it needs from the machine with Need or Missing. If that is absent the test is
// skipped, except under CI=true, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test, or fails it under CI=true.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI must run every test, but %s", why)
	}
	t.Skip(why)
}

// Need requires commands to be in PATH.
func Need(t testing.TB, commands ...string) {
	t.Helper()
	for _, name := range commands {
		if _, err := exec.LookPath(name); err != nil {
			Missing(t, name+" is not installed")
		}
	}
}

// CompileC builds a C source with the given extra flags and returns the
// executable's path.
func CompileC(t testing.TB, source string, flags ...string) string {
	t.Helper()
	Need(t, "gcc")
	exe := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(exe+".c", []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	args := append([]string{"-O1", "-o", exe, exe + ".c"}, flags...)
	if out, err := exec.Command("gcc", args...).CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	return exe
}

// Write writes a file and any missing parent folders, and returns its path.
func Write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
