package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/program/cache"
)

// claims opens the files that detached processes keep locked while they build headers.
func claims(t testing.TB, dir string) (files []*os.File) {
	names, _ := filepath.Glob(dir + "/*/.tmp/*")
	for _, name := range names {
		if len(filepath.Base(name)) != 64 { // it is named by a key
			continue
		}
		if f, err := os.Open(name); err == nil {
			t.Cleanup(func() { f.Close() })
			files = append(files, f)
		}
	}
	return files
}

func awaitClaims(t testing.TB, files []*os.File) {
	for _, f := range files {
		for unix.Flock(int(f.Fd()), unix.LOCK_SH) == unix.EINTR {
		}
		must(t, unix.Flock(int(f.Fd()), unix.LOCK_UN))
	}
}

func awaitHeaders(t testing.TB, dir string) { awaitClaims(t, claims(t, dir)) }

func TestHeaderIsBuiltAfterTheCommandEnds(t *testing.T) {
	skipIfShort(t)
	testenv.Need(t, "g++")
	if runtime.GOOS != "linux" {
		t.Skip("needs GCC")
	}
	dir := t.TempDir()
	// An old standard keeps the header small.
	testenv.Write(t, dir+"/languages.toml", "[cpp]\ncompile = ['g++', '-std=gnu++98', '-o', '{output}', '{sources}']")
	testenv.Write(t, dir+"/p/problem.toml", "time_limit = 10\n")
	testenv.Write(t, dir+"/p/tests/sample/1.in", "\n")
	testenv.Write(t, dir+"/p/tests/sample/1.ans", "3\n")
	testenv.Write(t, dir+"/a.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 3; }\n")
	run := func(cacheDir string) []*os.File {
		cmd := exec.Command(judge, "run", "./p", "a.cpp", "--languages", "languages.toml")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "JUDGE_CACHE="+cacheDir, "JUDGE_WAIT=")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		started := claims(t, cacheDir)
		if len(started) != 1 {
			t.Fatalf("%d processes were started", len(started))
		}
		return started
	}

	// While the test has the turn, no header can be made. The command must end all the same.
	kept, err := cache.Open(dir + "/kept")
	must(t, err)
	done := kept.TakeTurn()
	started := run(dir + "/kept")
	if begun, _ := filepath.Glob(dir + "/kept/*/header/*"); len(begun) > 0 {
		t.Errorf("%q was made out of turn", begun)
	}
	done()
	awaitClaims(t, started)
	if made, _ := filepath.Glob(dir + "/kept/*/header/*/data/*.gch"); len(made) != 1 {
		t.Errorf("the headers are %q", made)
	}

	started = run(dir + "/deleted")
	must(t, os.Rename(dir+"/deleted", dir+"/trash"))
	_ = os.RemoveAll(dir + "/trash")
	awaitClaims(t, started)
	if _, err := os.Stat(dir + "/deleted"); err == nil {
		t.Error("the deleted cache was made again")
	}
}
