package program

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/judge/judge/runner"
)

const tryUncontained = "if you trust it, try --isolation none"

// Symptoms describe a failed run.
type Symptoms struct {
	ExitCode int
	Signal   string // as "SIGSYS"
	Stderr   string
	First    bool // no test passed before it
}

var (
	fileErrors = lazyRegexp(`(?i)no such file or directory|permission denied|read-only file system|` +
		`error while loading shared libraries|cannot open shared object|error loading shared library|: (?:command )?not found|` +
		`ModuleNotFoundError|cannot find (?:module|package)|can't locate \S+ in @INC|NoSuchFileException|AccessDeniedException`)
	networkErrors = lazyRegexp(`(?i)operation not permitted|network is unreachable|failure in name resolution|` +
		`name or service not known|UnknownHostException|\b(?:EPERM|EAI_AGAIN)\b`)

	// A call that opens a file by a literal name, outside a line comment.
	opensFile = lazyRegexp(`(?m)^(?:[^/#\n]|/[^/*\n])*?\b(?:(?:f|fre)?open|Open|ReadFile|readFileSync|read_to_string|` +
		`File(?:Reader|InputStream)?|i?fstream(?:\s+\w+)?)\s*[({]\s*["']([^"'\n]{1,200})["']`)
	// A binary contains libc's open calls even if it never makes them, so look for a file name.
	inputFileName = lazyRegexp(`(input\.txt)|\x00([\w./-]{1,200}\.(?:txt|in|inp))\x00`)
)

// SandboxHint says how isolation may explain a failed run, or returns "". It is a
// guess from what the program wrote, so no verdict may depend on it.
func (p *Program) SandboxHint(s Symptoms) string {
	if p.runner.Isolation() == runner.None {
		return ""
	}
	if s.Signal == "SIGSYS" {
		return "a contained program cannot make 32-bit system calls; build it for 64 bits; or, " + tryUncontained
	}
	if s.First {
		if name := p.openedFile(); name != "" {
			return "the program seems to open " + name + ", but it starts in an empty folder and other files are hidden; " +
				"use stdin and stdout; to let a program that you trust open a full path, give --isolation none"
		}
	}
	switch {
	case s.ExitCode == 126, s.ExitCode == 127, fileErrors().MatchString(s.Stderr):
		return "isolation may explain this: most files are hidden from the program, and it can write only in its working folder; " + tryUncontained
	case networkErrors().MatchString(s.Stderr):
		return "isolation may explain this: the program has no network and cannot reach other processes; " + tryUncontained
	}
	return ""
}

// openedFile returns the name of a file that the program seems to open, or "".
func (p *Program) openedFile() string {
	switch o := p.backend.(type) {
	case *sourceProgram:
		return openedBy(o.main.data)
	case *executable:
		content := o.content
		if f, err := os.Open(o.disk); err == nil {
			defer f.Close()
			content, _ = io.ReadAll(io.LimitReader(f, 8<<20)) // a part is enough for a guess
		}
		if bytes.HasPrefix(content, []byte("#!")) {
			return openedBy(content)
		}
		if m := inputFileName().FindSubmatch(content); m != nil {
			return string(m[1]) + string(m[2])
		}
	}
	return ""
}

func openedBy(source []byte) string {
	if bytes.Contains(source, []byte("ONLINE_JUDGE")) || bytes.Contains(source, []byte("LOCAL")) {
		return "" // the usual guards around input that is read only when testing locally
	}
	for _, m := range opensFile().FindAllSubmatch(source, 100) {
		if name := string(m[1]); !strings.HasPrefix(name, "/dev/") {
			return name
		}
	}
	return ""
}

var unreadableHeader = lazyRegexp(`fatal error: (?:cannot open file )?'?([^:'\n]+)(?:'?: (?:No such file|Permission denied)|' file not found)`)

// hiddenHeader returns the path of a header that a contained compiler could not
// read although it is on this machine, or "".
func (s *sourceProgram) hiddenHeader(output string) string {
	m := unreadableHeader().FindStringSubmatch(output)
	// The author of a graded submission must not learn which files exist.
	if m == nil || !filepath.IsAbs(m[1]) || s.spec.Alone || s.b.Runner.Isolation() == runner.None {
		return ""
	}
	if info, err := os.Stat(m[1]); err != nil || info.IsDir() {
		return ""
	}
	return m[1]
}
