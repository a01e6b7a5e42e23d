package export

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

var (
	//go:embed adapter/run.py
	adapterScript []byte
	//go:embed adapter/exit.go.txt
	goExitSource []byte
)

// An adapterProgram is one program that an adapter runs.
type adapterProgram struct {
	spec     program.Spec
	Role     string           `json:"role"`
	Protocol problem.Protocol `json:"protocol,omitempty"`
	Command  []string         `json:"command"` // {here} is the adapter's folder
	Args     []string         `json:"args,omitempty"`
	// Groups, if set, gives a validator's arguments by the group that follows --group.
	Groups map[string][]string `json:"groups,omitempty"`

	MaxScore  float64 `json:"max_score,omitempty"`  // may be problem.Unscored
	MultiPass bool    `json:"multi_pass,omitempty"` // it writes the next pass's input
}

// addAdapter makes programs of any protocol into one ICPC program. That is a flat folder with
// the programs' files, a script that runs them (adapter/run.py), and their list as programs.json.
// The build script first copies each program into a subfolder, with the paths that it expects.
func (e *exporter) addAdapter(dir string, programs []adapterProgram) error {
	var builds, commands []string
	for _, name := range []string{"build", "run", "programs.json", "README"} {
		e.names.unique(path.Join(dir, name))
	}
	for i, p := range programs {
		b, err := e.readProgram(p.spec)
		if err != nil {
			return err
		}
		folder := path.Base(e.names.unique(path.Join(dir, p.Role)))
		for _, name := range slices.Sorted(maps.Keys(b.Files)) {
			to := path.Join(folder, name)
			builds = append(builds, fmt.Sprintf("mkdir -p %s && cp %s %s",
				display.ShellQuote(path.Dir(to)), e.addFlat(dir, name, b.Files[name]), display.ShellQuote(to)))
		}
		build, run, needs := b.commands("{here}/" + folder)
		if programs[i].Command = run; run == nil {
			return conflictf("the %s %s is in %s, which an ICPC package has no way to build; give it build and run scripts", p.Role, b.name, b.lang)
		}
		if build != "" {
			builds = append(builds, "(cd "+folder+" && "+build+")")
		}
		if needs != "" {
			commands = append(commands, needs)
			e.warn("the %s %s needs %s on the PATH of its build and run scripts, which the ICPC format does not promise", p.Role, b.name, needs)
		}
	}
	settings := map[string]any{"programs": programs}
	if len(programs) == 0 || programs[0].Role != "validator" {
		settings["default_args"] = e.adapterArgs(e.problem.Tests[0], noScore)
	}
	config, err := json.MarshalIndent(settings, "", "  ")
	e.files[dir+"/programs.json"] = append(config, '\n')
	e.files[dir+"/run"] = adapterScript
	e.files[dir+"/build"] = buildScript(builds...)
	if commands != nil {
		e.files[dir+"/README"] = []byte("The scripts need these commands: " + strings.Join(commands, ", ") + ".\n")
	}
	return err
}

// buildScript returns a script that stops at the first line that fails. problemtools
// recognizes a program with a run script only by its build script, so one may have no lines.
func buildScript(lines ...string) []byte {
	script := "#!/bin/sh\n"
	for _, line := range lines {
		script += line + " || exit\n"
	}
	return []byte(script)
}

// commands returns how to build b in the folder here, how to run it (nil for an unknown
// language), and any command that this needs and the ICPC format does not promise.
func (b *bundle) commands(here string) (build string, run []string, needs string) {
	var units string
	for _, unit := range b.Units {
		units += " " + display.ShellQuote("./"+unit)
	}
	binary := []string{here + "/program"}
	switch b.lang {
	case "c":
		return "cc -O2 -DONLINE_JUDGE -o program" + units + " -lm -pthread", binary, ""
	case "cpp":
		return b.underAny("c++ -O2 -std=gnu++$std -DONLINE_JUDGE -o program"+units+" -pthread", "20", "17", "23", "14", "11", "98"), binary, ""
	case "python":
		return "", []string{"python3", "-B", here + "/" + b.Main}, ""
	case "pypy":
		return "", []string{"pypy3", "-B", here + "/" + b.Main}, "pypy3"
	case "ruby":
		return "", []string{"ruby", here + "/" + b.Main}, "ruby"
	case "csharp":
		run := []string{"env", "MONO_LOG_DEST=/dev/null", "mono", here + "/program.exe"} // in a sandbox, it would log to stdout
		return "mcs -optimize+ -unsafe -define:ONLINE_JUDGE -r:System.Numerics -out:program.exe" + units, run, "mcs"
	case "kotlin":
		return "kotlinc -nowarn -include-runtime -d program.jar" + units, []string{"java", "-XX:+UseSerialGC", "-Xss64m", "-jar", here + "/program.jar"}, "kotlinc"
	case "go":
		return `GOCACHE="$PWD/.cache" go build -o program` + units + " && rm -r .cache", binary, "go"
	case "rust":
		return b.underAny("rustc --edition=$std -O --crate-name main -o program "+display.ShellQuote("./"+b.Main), "2021", "2024", "2018", "2015"), binary, "rustc"
	case "javascript":
		return "", []string{"node", here + "/" + b.Main}, "node"
	case "java":
		return "javac -encoding UTF-8 -d ." + units, []string{"java", "-XX:+UseSerialGC", "-Xss64m", "-cp", here, b.Class}, "javac"
	case "executable":
		if b.Script {
			return "if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run", []string{here + "/run"}, ""
		}
		return "chmod +x " + display.ShellQuote("./"+b.Main), []string{here + "/" + b.Main}, ""
	}
	return "", nil, ""
}

// underAny returns a shell loop that, as judge does, runs a build command with each of the
// versions as $std until one works. A version that the package states comes first.
func (b *bundle) underAny(command string, versions ...string) string {
	if i := slices.Index(versions, strings.TrimPrefix(b.prefer, b.lang)); i > 0 {
		versions = slices.Concat(versions[i:i+1], versions[:i], versions[i+1:])
	}
	return "for std in " + strings.Join(versions, " ") + "; do " + command + " && break; done"
}

// addOutputValidator adds one ICPC program that does the work of the interactor, the
// checkers and the comparison. Its arguments come from adapterArgs.
func (e *exporter) addOutputValidator(dir string) error {
	programs := []adapterProgram{}
	for _, t := range e.tools() {
		programs = append(programs, adapterProgram{spec: t.Program, Role: "checker", Protocol: t.Protocol, Args: t.Args, MaxScore: t.MaxScore})
	}
	if e.problem.Interactor != nil {
		programs[0].Role = "interactor"
	}
	if e.problem.MultiPass() {
		programs[0].MultiPass = true
	}
	return e.addAdapter(dir, programs)
}

// tools returns the programs that judge an output, the interactor first.
func (e *exporter) tools() []problem.Tool {
	switch {
	case e.problem.Interactor == nil:
		return e.problem.Checker.Tools
	case e.problem.ChecksLog():
		return append([]problem.Tool{*e.problem.Interactor}, e.problem.Checker.Tools...)
	}
	return []problem.Tool{*e.problem.Interactor}
}

// mayScore reports whether a tool could give a score. An ICPC program does so in a
// score file, which it cannot name if its sources lack the word "score".
func (e *exporter) mayScore(tool problem.Tool) bool {
	b, err := e.readProgram(tool.Program)
	if err != nil || tool.Protocol != problem.ICPC {
		return true
	}
	for _, data := range b.Files {
		if bytes.Contains(data, []byte("score")) {
			return true
		}
	}
	return false
}

// givesScores reports whether some tool could give a score.
func (e *exporter) givesScores() bool { return slices.ContainsFunc(e.tools(), e.mayScore) }

// comparison returns how a test's output is compared, or nil if programs decide alone.
func (e *exporter) comparison(t problem.Test) *checker.Checker {
	if len(e.problem.Checker.Tools) > 0 || e.suite.Kind.Output() == kind.NoOutput {
		return nil
	}
	return cmp.Or(t.Rules.Compare, &e.problem.Checker.Compare)
}

// How the adapter reports a partly right output. In a legacy package it is given the test's
// points instead, and writes the share that is earned.
const (
	noScore         = "none"       // it rejects it
	scoreMultiplier = "multiplier" // in score_multiplier.txt
)

// adapterArgs returns a test's arguments for the adapter's output validator.
func (e *exporter) adapterArgs(t problem.Test, score string) []string {
	compare := "none"
	if c := e.comparison(t); c != nil {
		name := "default"
		if e.problem.Checker.Extra != nil { // there is only one, which run.py implements as "gaps"
			name = "gaps"
		}
		compare = strings.Join(append([]string{name}, compareFlags(*c)...), ",")
	}
	return slices.Concat([]string{"compare=" + compare, "score=" + score, "max_score=" + formatFloat(t.Rules.MaxScore)}, t.Rules.Args)
}

// compareFlags returns the flags of ICPC's default output validator. Only the
// adapter knows the flag "lines".
func compareFlags(c checker.Checker) []string {
	var flags []string
	if !c.IgnoreCase {
		flags = append(flags, "case_sensitive")
	}
	switch {
	case c.Kind == checker.Lines:
		flags = append(flags, "lines")
	case c.Kind == checker.Exact, c.SameSpace:
		flags = append(flags, "space_change_sensitive")
	}
	switch {
	case c.Kind != checker.Floats:
	case c.AbsTolerance == c.RelTolerance:
		flags = append(flags, "float_tolerance", formatFloat(c.AbsTolerance))
	default:
		flags = append(flags, "float_absolute_tolerance", formatFloat(c.AbsTolerance), "float_relative_tolerance", formatFloat(c.RelTolerance))
	}
	return flags
}

func formatFloat(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
