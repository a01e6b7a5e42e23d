package program

import (
	"path"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/runner"
)

const tryUncontained = "if you trust it, try --isolation none"

// Symptoms describe a failed run.
type Symptoms struct {
	ExitCode int
	Signal   string // as "SIGSYS"
	Stderr   string
	First    bool // no test passed before it
	Silent   bool // it ended well, with no output

	InputFile, OutputFile string // those that the problem names in place of stdin and stdout
}

var (
	// How Python, Node, Ruby, Java, and then Go and C name a file that is missing.
	missingFile = lazy.Regexp(`(?im)no such file or directory(?:: '([^'\n]+)'|, open '([^'\n]+)'| @ \w+ - (\S+))|` +
		`(\S+) \(No such file|NoSuchFileException: (\S+)|([^\s:]+): no such file or directory$`)
	missingModule = lazy.Regexp(`(No module named|Cannot find module|Cannot find package|cannot load such file --) '?([^'\s]+)`)

	fileErrors = lazy.Regexp(`(?i)no such file or directory|permission denied|read-only file system|` +
		`error while loading shared libraries|cannot open shared object|error loading shared library|: (?:command )?not found|` +
		`can't locate \S+ in @INC|NoSuchFileException|AccessDeniedException`)
	networkErrors = lazy.Regexp(`(?i)operation not permitted|network is unreachable|failure in name resolution|` +
		`name or service not known|UnknownHostException|\b(?:EPERM|EAI_AGAIN)\b`)
)

// RunHint says how the way in which the judge runs a program may explain a failure, or
// returns "". It is a guess from the program's text and output, so no verdict may depend on it.
func (p *Program) RunHint(s Symptoms) string {
	if source, ok := p.backend.(*sourceProgram); ok {
		if hint := source.driverHint(s.Stderr); hint != "" {
			return hint
		}
	}
	if m := missingModule().FindStringSubmatch(s.Stderr); m != nil {
		if source, ok := p.backend.(*sourceProgram); ok {
			return source.moduleHint(m[1], m[2])
		}
		return "" // a script that runs where it is finds what its interpreter finds
	}
	var read, written string
	if s.First {
		read, written = p.openedFiles()
	}
	if m := missingFile().FindStringSubmatch(s.Stderr); m != nil && s.ExitCode != 126 && s.ExitCode != 127 {
		read = strings.Join(m[1:], "")
	}
	if s.InputFile+s.OutputFile != "" {
		if hint := p.filesHint(s, read); hint != "" {
			return hint
		}
		read, written = "", ""
	}
	const useStreams = "use stdin and stdout, and open no file; or, if the problem asks for files, set input_file and output_file in problem.toml"
	switch contained := p.runner.Isolation() != runner.None; {
	case s.Signal == "SIGSYS" && contained:
		return "a contained program cannot make 32-bit system calls; build it for 64 bits; or, " + tryUncontained
	case read != "" && !path.IsAbs(read):
		hint := "the program seems to open " + describeFile(read)
		if written != "" && written != read {
			hint += " and " + describeFile(written)
		}
		return hint + ", but it starts in an empty folder; " + useStreams
	case written != "" && s.Silent:
		return "the program seems to write to " + describeFile(written) + ", but only its stdout is judged; " + useStreams
	case !contained:
	case read != "":
		return "the program seems to open " + read + ", but most files are hidden from it; use stdin and stdout; or, " + tryUncontained
	case s.ExitCode == 126, s.ExitCode == 127, fileErrors().MatchString(s.Stderr):
		return "isolation may explain this: most files are hidden from the program, and it can write only in its working folder; " + tryUncontained
	case networkErrors().MatchString(s.Stderr):
		return "isolation may explain this: the program has no network and cannot reach other processes; " + tryUncontained
	}
	return ""
}

// describeFile names a file, of whose name only the ending may be known.
func describeFile(name string) string {
	if name == path.Ext(name) {
		return "a " + name + " file"
	}
	return name
}

// moduleHint says how a program can get a module. complaint is how its interpreter said
// that it is missing.
func (s *snapshot) moduleHint(complaint, module string) string {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	for _, r := range s.refusals {
		if stem(r.name) == stem(module) {
			return r.name + " " + r.why
		}
	}
	if path.IsAbs(module) {
		module = path.Base(module) // the rest is a folder of the cache
	}
	hint := "the module " + module + " was not found; if it is your own, "
	switch {
	case s.home == "":
		return hint + "copy its code into the source, or submit a folder with both in place of the file, since a submission is built alone"
	case complaint == "No module named":
		return hint + "name it in an import statement, and put it beside the source or list its folder in PYTHONPATH; " +
			"else install it with the pip of the Python that `judge doctor` lists, without --user"
	case strings.HasPrefix(complaint, "cannot load"):
		return hint + "load it with require_relative and its path in quotes, or list its folder in RUBYLIB"
	case path.Ext(module) == ".json":
		return hint + "put it in one folder with the source, and judge that folder"
	}
	return hint + "import it by a path in quotes that starts with ./ or ../, or list its folder in NODE_PATH"
}
