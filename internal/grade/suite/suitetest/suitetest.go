// Package suitetest sets up small problems and programs for tests.
package suitetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/runner"
)

// Files maps paths to contents.
type Files map[string]string

// Sh starts a shell script.
const Sh = "#!/bin/sh\n"

// Write puts files, all executable, in a new folder and returns that.
func Write(t testing.TB, files Files) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o755))
	}
	return dir
}

// Problem loads files as a problem on disk.
func Problem(t testing.TB, files Files) *problem.Problem {
	t.Helper()
	dir := Write(t, files)
	root, err := os.OpenRoot(dir)
	Must(t, err)
	t.Cleanup(func() { root.Close() })
	p, err := problem.Load(root.FS(), "sum", dir)
	Must(t, err)
	return p
}

// Builder returns a builder with an empty cache.
func Builder(t testing.TB, builtins ...kit.Builtin) *program.Builder {
	t.Helper()
	r, err := runner.New(runner.Options{})
	Must(t, err)
	t.Cleanup(func() { r.Close() })
	c, err := cache.Open(t.TempDir())
	Must(t, err)
	languages, err := program.LoadLanguages("")
	Must(t, err)
	return &program.Builder{Runner: r, Cache: c, Languages: languages, Builtins: builtins, Warn: func(text string) { t.Log(text) }}
}

// Program opens a source as a program of one file.
func Program(t testing.TB, b *program.Builder, name, source string) *program.Program {
	t.Helper()
	dir := Write(t, Files{name: source})
	p, err := b.Open(program.Spec{Name: name, FS: os.DirFS(dir), Path: name, Disk: filepath.Join(dir, name)})
	Must(t, err)
	return p
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
