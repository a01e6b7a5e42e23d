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

// An adapter is a folder whose script gives other programs the ICPC protocol.
type adapter struct {
	dir    string
	build  []string
	needs  []string
	Stages []step `json:"programs"`
}

// A step is one program that an adapter runs.
type step struct {
	Role     string           `json:"role"`
	Protocol problem.Protocol `json:"protocol,omitempty"`
	Command  []string         `json:"command"` // {here} is the adapter's folder
	Args     []string         `json:"args,omitempty"`
	MaxScore float64          `json:"max_score,omitempty"` // the script knows problem.Unscored too
}

// wrap puts a program into the adapter's folder.
func (x *plan) wrap(a *adapter, b *bundle, s step) error {
	dir := path.Base(x.names.claim(path.Join(a.dir, s.Role)))
	for name, data := range b.Files {
		x.files[path.Join(a.dir, dir, name)] = data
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
		return refuse("the %s %s is in %s, which an ICPC package has no way to build; give it build and run scripts", s.Role, b.name, b.lang)
	}
	if build != "" {
		a.build = append(a.build, "(cd "+dir+" && "+build+")")
	}
	if needs != "" {
		a.needs = append(a.needs, needs)
		x.warn("the %s %s needs %s on the PATH of its build and run scripts, which the ICPC format does not promise", s.Role, b.name, needs)
	}
	a.Stages = append(a.Stages, s)
	return nil
}

// finish adds the adapter's own files.
func (x *plan) finish(a *adapter) error {
	config, err := json.MarshalIndent(a, "", "  ")
	x.files[a.dir+"/programs.json"] = append(config, '\n')
	x.files[a.dir+"/run"] = adapterFile("run.py")
	if a.build != nil {
		x.files[a.dir+"/build"] = []byte("#!/bin/sh\nset -e\n" + strings.Join(a.build, "\n") + "\n")
	}
	if a.needs != nil {
		x.files[a.dir+"/README"] = []byte("The scripts need these commands: " + strings.Join(a.needs, ", ") + ".\n")
	}
	return err
}

// inputValidator adds a validator, given as a bundle, that exits with 42 for a valid input.
func (x *plan) inputValidator(b *bundle, dir string) error {
	if b.lang == "go" { // a script may have no Go at hand
		b.Files[path.Join(path.Dir(b.Main), "a_icpc_exit.go")] = adapterFile("exit.go.txt")
		x.putFolder(b, dir)
		return nil
	}
	a := &adapter{dir: dir}
	return cmp.Or(x.wrap(a, b, step{Role: "validator"}), x.finish(a))
}

// outputValidator adds one ICPC program that does the work of the interactor, the
// checkers and the comparison. Its arguments come from adapterArgs.
func (x *plan) outputValidator(dir string) error {
	a := &adapter{dir: dir, Stages: []step{}}
	for i, tool := range x.tools() {
		b, err := x.open(tool.Program)
		if err != nil {
			return err
		}
		s := step{Role: "checker", Protocol: tool.Protocol, Args: tool.Args, MaxScore: tool.MaxScore}
		if i == 0 && x.p.Interactor != nil {
			s.Role = "interactor"
		}
		if err := x.wrap(a, b, s); err != nil {
			return err
		}
	}
	return x.finish(a)
}

// tools returns the programs that judge an output, the interactor first.
func (x *plan) tools() []problem.Tool {
	switch {
	case x.p.Interactor == nil:
		return x.p.Checker.Tools
	case x.p.ChecksLog():
		return append([]problem.Tool{*x.p.Interactor}, x.p.Checker.Tools...)
	}
	return []problem.Tool{*x.p.Interactor}
}

// mayScore reports whether a tool could give a score. An ICPC program that never
// has the word cannot name the file for it.
func (x *plan) mayScore(tool problem.Tool) bool {
	b, err := x.open(tool.Program)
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

// comparison returns how a test's output is compared, or nil if programs decide alone.
func (x *plan) comparison(t problem.Test) *checker.Checker {
	if len(x.p.Checker.Tools) > 0 || x.s.Kind.Output() == kind.NoOutput {
		return nil
	}
	return cmp.Or(t.Rules.Compare, &x.p.Checker.Compare)
}

// adapterArgs returns a test's arguments for outputValidator. partial says whether
// the test may earn a part of its score.
func (x *plan) adapterArgs(t problem.Test, partial bool) []string {
	compare := "none"
	if c := x.comparison(t); c != nil {
		name := "default"
		if x.p.Checker.Extra != nil { // the script implements the only one that there is
			name = "gaps"
		}
		compare = strings.Join(append([]string{name}, compareFlags(*c)...), ",")
	}
	return slices.Concat([]string{"compare=" + compare, fmt.Sprint("partial=", partial), "max_score=" + number(t.Rules.MaxScore)}, t.Rules.Args)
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
		flags = append(flags, "float_tolerance", number(c.AbsTolerance))
	default:
		flags = append(flags, "float_absolute_tolerance", number(c.AbsTolerance), "float_relative_tolerance", number(c.RelTolerance))
	}
	return flags
}

func number(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
