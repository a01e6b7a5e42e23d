package export

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/problem"
)

//go:embed adapter
var adapterFiles embed.FS

func adapterFile(name string) []byte {
	data, _ := adapterFiles.ReadFile("adapter/" + name) // embedded files cannot fail to be read
	return data
}

// An adapter makes programs of any protocol into one ICPC program. It is a folder with
// those programs, a script that runs them (adapter/run.py), and this as programs.json.
type adapter struct {
	dir      string
	build    []string         // the lines of its build script
	needs    []string         // commands that the ICPC format does not promise
	Programs []adapterProgram `json:"programs"`
}

// An adapterProgram is one program that an adapter runs.
type adapterProgram struct {
	Role     string           `json:"role"`
	Protocol problem.Protocol `json:"protocol,omitempty"`
	Command  []string         `json:"command"` // {here} is the adapter's folder
	Args     []string         `json:"args,omitempty"`
	MaxScore float64          `json:"max_score,omitempty"` // may be problem.Unscored
}

// addToAdapter puts a program into the adapter's folder.
func (e *exporter) addToAdapter(a *adapter, b *bundle, s adapterProgram) error {
	dir := path.Base(e.names.unique(path.Join(a.dir, s.Role)))
	for name, data := range b.Files {
		e.files[path.Join(a.dir, dir, name)] = data
	}
	var units string
	for _, unit := range b.Units {
		units += " " + display.ShellQuote("./"+unit)
	}
	var build, needs string
	here := "{here}/" + dir
	s.Command = []string{here + "/program"}
	switch b.lang {
	case "c":
		build = "cc -O2 -DONLINE_JUDGE -o program" + units + " -lm -pthread"
	case "cpp":
		build = "c++ -O2 -std=gnu++20 -DONLINE_JUDGE -o program" + units + " -pthread"
	case "python":
		s.Command = []string{"python3", "-B", here + "/" + b.Main}
	case "go":
		build, needs = `GOCACHE="$PWD/.cache" go build -o program`+units+" && rm -r .cache", "go"
	case "rust":
		build, needs = "rustc --edition=2021 -O --crate-name main -o program "+display.ShellQuote("./"+b.Main), "rustc"
	case "javascript":
		s.Command, needs = []string{"node", here + "/" + b.Main}, "node"
	case "java":
		build, needs = "javac -encoding UTF-8 -d ."+units, "javac"
		s.Command = []string{"java", "-XX:+UseSerialGC", "-Xss64m", "-cp", here, stem(b.Main)}
	case "executable":
		s.Command = []string{here + "/" + b.Main}
		if b.Script {
			build, s.Command = "if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run", []string{here + "/run"}
		}
	default:
		return conflictf("the %s %s is in %s, which an ICPC package has no way to build; give it build and run scripts", s.Role, b.name, b.lang)
	}
	if build != "" {
		a.build = append(a.build, "(cd "+dir+" && "+build+")")
	}
	if needs != "" {
		a.needs = append(a.needs, needs)
		e.warn("the %s %s needs %s on the PATH of its build and run scripts, which the ICPC format does not promise", s.Role, b.name, needs)
	}
	a.Programs = append(a.Programs, s)
	return nil
}

// addAdapter adds the adapter's own files, once it has all its programs.
func (e *exporter) addAdapter(a *adapter) error {
	config, err := json.MarshalIndent(a, "", "  ")
	e.files[a.dir+"/programs.json"] = append(config, '\n')
	e.files[a.dir+"/run"] = adapterFile("run.py")
	if a.build != nil {
		e.files[a.dir+"/build"] = []byte("#!/bin/sh\nset -e\n" + strings.Join(a.build, "\n") + "\n")
	}
	if a.needs != nil {
		e.files[a.dir+"/README"] = []byte("The scripts need these commands: " + strings.Join(a.needs, ", ") + ".\n")
	}
	return err
}

// addInputValidator adds a validator so that it exits with 42 for a valid input.
func (e *exporter) addInputValidator(b *bundle, dir string) error {
	if b.lang == "go" { // an adapter's build script may not find go
		b.Files[path.Join(path.Dir(b.Main), "a_icpc_exit.go")] = adapterFile("exit.go.txt")
		e.addProgramFolder(b, dir)
		return nil
	}
	a := &adapter{dir: dir}
	return cmp.Or(e.addToAdapter(a, b, adapterProgram{Role: "validator"}), e.addAdapter(a))
}

// addOutputValidator adds one ICPC program that does the work of the interactor, the
// checkers and the comparison. Its arguments come from adapterArgs.
func (e *exporter) addOutputValidator(dir string) error {
	a := &adapter{dir: dir, Programs: []adapterProgram{}}
	for i, tool := range e.tools() {
		b, err := e.readProgram(tool.Program)
		if err != nil {
			return err
		}
		s := adapterProgram{Role: "checker", Protocol: tool.Protocol, Args: tool.Args, MaxScore: tool.MaxScore}
		if i == 0 && e.problem.Interactor != nil {
			s.Role = "interactor"
		}
		if err := e.addToAdapter(a, b, s); err != nil {
			return err
		}
	}
	return e.addAdapter(a)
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

// adapterArgs returns a test's arguments for the adapter's output validator. partial
// says whether the test may earn a part of its score.
func (e *exporter) adapterArgs(t problem.Test, partial bool) []string {
	compare := "none"
	if c := e.comparison(t); c != nil {
		name := "default"
		if e.problem.Checker.Extra != nil { // there is only one, which run.py implements as "gaps"
			name = "gaps"
		}
		compare = strings.Join(append([]string{name}, compareFlags(*c)...), ",")
	}
	return slices.Concat([]string{"compare=" + compare, fmt.Sprint("partial=", partial), "max_score=" + formatFloat(t.Rules.MaxScore)}, t.Rules.Args)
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
