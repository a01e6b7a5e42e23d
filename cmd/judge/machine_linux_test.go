package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/testenv"
)

// A machineSetup is a way to run the judge, and the isolation level that it must then choose.
type machineSetup struct {
	name, level string
	refuse      string // for testenv.Refuser
	ordinary    bool
}

var (
	fullMachine   = machineSetup{name: "full", level: "full"}
	noneMachine   = machineSetup{name: "none", level: "none", refuse: "nl"}
	machineSetups = []machineSetup{
		fullMachine,
		{name: "full as an ordinary user", level: "full", ordinary: true},
		{name: "basic", level: "basic", refuse: "n"},
		noneMachine,
	}
)

// A machine is a folder with the problem sum, whose answer is 3, and a private
// home folder from which shims lead to the toolchains.
type machine struct {
	machineSetup
	dir, cache string
	command    []string
	tools      map[string]string // by language
}

// An output holds the JSON fields that the tests read, for any command.
type output struct {
	Verdict, Isolation, Note, Error, Accounting, Cache string

	CompileOutput string `json:"compile_output"`
	Cases         []struct {
		Failure struct{ Got, Stderr struct{ Text string } }
	}
	Unavailable []struct{ Isolation, Cause, Fix string }
	Languages   []struct{ ID, Path, Version, Cause, Fix string }

	exit   int
	stderr string
}

var toolNames = map[string]string{
	"c": "gcc", "cpp": "g++", "go": "go", "python": "python3", "java": "javac", "rust": "rustc", "javascript": "node",
	"pypy": "pypy3", "ruby": "ruby", "csharp": "mcs", "kotlin": "kotlinc",
}

var realTools = sync.OnceValues(func() (r output, err error) {
	cmd := exec.Command(judge, "doctor", "--json", "--languages", os.DevNull)
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+sharedCache)
	out, err := cmd.Output()
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(out, &r)
})

// warmGoCache is shared with each new home, which would otherwise rebuild the standard library.
var warmGoCache = sync.OnceValue(func() string {
	out, _ := exec.Command("go", "env", "GOCACHE").Output() // without it the tests are only slower
	return strings.TrimSpace(string(out))
})

// onEachMachine runs a parallel subtest for each machineSetup.
func onEachMachine(t *testing.T, test func(*testing.T, *machine)) {
	for _, s := range machineSetups {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			test(t, newMachine(t, s))
		})
	}
}

func newMachine(t *testing.T, s machineSetup) *machine {
	t.Helper()
	skipIfShort(t) // it probes every toolchain
	m := &machine{machineSetup: s, dir: testenv.OpenDir(t), cache: sharedCache, command: []string{judge}, tools: map[string]string{}}
	if s.ordinary {
		m.cache, m.command = m.path("cache"), []string{testenv.Public(t, judge)}
	}
	if s.refuse != "" {
		m.command = append([]string{testenv.Refuser(t), s.refuse}, m.command...)
	}
	m.write(t, "problems/sum/problem.toml", "time_limit = 5\n")
	m.write(t, "problems/sum/tests/1.in", "1 2\n")
	m.write(t, "problems/sum/tests/1.ans", "3\n")

	found, err := realTools()
	must(t, err)
	for _, l := range found.Languages {
		if m.prepare(exec.Command("test", "-x", l.Path)).Run() == nil {
			m.tools[l.ID] = l.Path
			m.shim(t, toolNames[l.ID], l.Path)
		}
	}
	must(t, os.MkdirAll(m.path("home"), 0o700))
	must(t, os.Chmod(m.path("home"), 0o700))
	if as := m.prepare(new(exec.Cmd)).SysProcAttr; as != nil {
		must(t, filepath.WalkDir(m.path("home"), func(path string, _ fs.DirEntry, _ error) error {
			return os.Chown(path, int(as.Credential.Uid), int(as.Credential.Gid))
		}))
	}
	r := m.runJSON(t, "doctor")
	if r.Isolation != s.level {
		testenv.Missing(t, fmt.Sprintf("isolation %s is not available: %+v", s.level, r))
	}
	for _, l := range r.Languages { // a user who cannot reach a toolchain may still find the system's
		m.tools[l.ID] = cmp.Or(m.tools[l.ID], l.Path)
	}
	return m
}

// shim writes a wrapper like pyenv's, which works only if it can read the home folder.
func (m *machine) shim(t *testing.T, name, tool string) {
	chosen := m.write(t, "home/versions/"+name, tool)
	m.write(t, "home/shims/"+name, "#!/bin/sh\nexec \"$(cat "+display.ShellQuote(chosen)+")\" \"$@\"\n")
}

// need requires a language's toolchain, which an ordinary user may be unable to reach.
func (m *machine) need(t *testing.T, lang string) {
	t.Helper()
	testenv.Need(t, toolNames[lang])
	if m.tools[lang] == "" {
		if !m.ordinary {
			t.Fatalf("doctor found no toolchain for %s", lang)
		}
		testenv.Missing(t, "an ordinary user cannot reach "+toolNames[lang])
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) write(t *testing.T, name, content string) string {
	t.Helper()
	syscall.ForkLock.RLock() // a fork during the write would make exec fail with ETXTBSY
	defer syscall.ForkLock.RUnlock()
	must(t, os.Chmod(testenv.Write(t, m.path(name), content), 0o755))
	return m.path(name)
}

// prepare gives cmd the machine's folder, environment and user.
func (m *machine) prepare(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = m.dir
	cmd.Env = []string{
		"HOME=" + m.path("home"), "PATH=" + m.path("home/shims") + ":/usr/bin:/bin", "JUDGE_CACHE=" + m.cache, "TEACHER_SECRET=3",
		"JUDGE_WAIT=1",
	}
	if m.ordinary {
		testenv.AsOrdinaryUser(cmd)
	} else {
		cmd.Env = append(cmd.Env, "GOCACHE="+warmGoCache())
	}
	return cmd
}

// run runs the judge and returns what it printed.
func (m *machine) run(t *testing.T, args ...string) (stdout, stderr string, exit int) {
	t.Helper()
	cmd := m.prepare(exec.Command(m.command[0], slices.Concat(m.command[1:], args)...))
	var out, errOut bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

func (m *machine) runJSON(t *testing.T, args ...string) (r output) {
	t.Helper()
	stdout, stderr, exit := m.run(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
	r.exit, r.stderr = exit, stderr
	return r
}

// grade judges a source on sum, and requires a verdict at the machine's level.
func (m *machine) grade(t *testing.T, name, source, verdict string, flags ...string) output {
	t.Helper()
	r := m.runJSON(t, append([]string{"run", "sum", m.write(t, "class/ann/"+name, source)}, flags...)...)
	if r.Verdict != verdict || r.Isolation != m.level {
		t.Fatalf("%s: want %s at %s, got %+v", name, verdict, m.level, r)
	}
	return r
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}
