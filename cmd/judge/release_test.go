package main

// These tests hold every build to what was released. See testdata/release/README.

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const releaseDir = "testdata/release"

func TestReleaseCommands(t *testing.T) {
	t.Parallel()
	wantLines(t, "commands", describeCommands(t))
}

func TestReleaseAPI(t *testing.T) {
	t.Parallel()
	wantLines(t, "api", slices.Concat(describeAPI(t, "runner"), describeAPI(t, "checker")))
}

func TestReleaseScript(t *testing.T) {
	params := scriptParams(releaseDir)
	params.Cmds["pinned"], params.Cmds["reopen"] = pinned, reopen
	testscript.Run(t, params)
}

func readRelease(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(releaseDir, name))
	must(t, err)
	return string(data)
}

// wantLines requires every line of NAME.list and NAME_added.list to be among got.
func wantLines(t *testing.T, name string, got []string) {
	t.Helper()
	for line := range strings.Lines(readRelease(t, name+".list") + readRelease(t, name+"_added.list")) {
		if line = strings.TrimSpace(line); !slices.Contains(got, line) {
			t.Errorf("removed or changed since the release: %s", line)
		}
	}
}

// describeCommands returns a line for each fact in the binary's help.
func describeCommands(t *testing.T) (lines []string) {
	helpSection := func(command, heading string) string {
		out, err := exec.Command(judge, append(strings.Fields(command)[1:], "--help")...).Output()
		must(t, err)
		_, section, _ := strings.Cut(string(out), "\n"+heading+":\n")
		section, _, _ = strings.Cut(section, "\n\n")
		return regexp.MustCompile(`\n {7,}`).ReplaceAllString(section, " ") // join wrapped lines
	}
	commands := []string{"judge"}
	for line := range strings.Lines(helpSection("judge", "Commands")) {
		commands = append(commands, "judge "+strings.Fields(line)[0])
	}
	flag := regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  .*?(?:\(default (.*)\))?$`)
	for _, command := range commands {
		lines = append(lines, command)
		for _, match := range flag.FindAllStringSubmatch(helpSection(command, "Flags"), -1) {
			shorthand, name, value, initial := match[1], command+" "+match[2], match[3], match[4]
			if shorthand != "" {
				lines = append(lines, name+" is "+shorthand)
			}
			if value != "" {
				name += " VALUE"
			}
			// A default that is a phrase, such as "one for each core", may be reworded.
			if initial != "" && !strings.Contains(initial, " ") {
				name += " default " + initial
			}
			lines = append(lines, name)
		}
	}
	return lines
}

// describeAPI returns a line for each exported name of a package. It reads the
// compiler's export data, which installing judge has left in the build cache.
func describeAPI(t *testing.T, dir string) (lines []string) {
	list := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./"+dir)
	list.Dir = repository
	out, err := list.Output()
	must(t, err)
	path, export, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(export) }).Import(path)
	must(t, err)

	lines = append(lines, "package "+path)
	add := func(o types.Object, format string, args ...any) {
		if o.Exported() {
			lines = append(lines, dir+": "+fmt.Sprintf(format, args...))
		}
	}
	str := func(typ types.Type) string { return types.TypeString(dropParamNames(typ), types.RelativeTo(pkg)) }
	for _, name := range pkg.Scope().Names() {
		switch o := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			add(o, "const %s %s = %s", name, str(o.Type()), o.Val().ExactString())
		case *types.Var:
			add(o, "var %s %s", name, str(o.Type()))
		case *types.Func:
			add(o, "func %s %s", name, str(o.Type()))
		case *types.TypeName:
			if !o.Exported() {
				continue
			}
			if fields, ok := o.Type().Underlying().(*types.Struct); ok {
				add(o, "type %s struct", name)
				for f := range fields.Fields() {
					add(f, "field %s.%s %s", name, f.Name(), str(f.Type()))
				}
			} else {
				add(o, "type %s %s", name, str(o.Type().Underlying()))
			}
			for _, receiver := range []types.Type{o.Type(), types.NewPointer(o.Type())} {
				for m := range types.NewMethodSet(receiver).Methods() {
					add(m.Obj(), "method (%s).%s %s", str(receiver), m.Obj().Name(), str(m.Type()))
				}
			}
		}
	}
	return lines
}

// dropParamNames removes from a function's type the names, which no caller depends on.
func dropParamNames(typ types.Type) types.Type {
	sig, ok := typ.(*types.Signature)
	if !ok {
		return typ
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(sig.Params()), unnamed(sig.Results()), sig.Variadic())
}

// Both are matched against a path such as .cases.0.cpu_ms.
var (
	// The values of these fields may change, but not their types.
	typeOnly = regexp.MustCompile(`\.(` + strings.Join([]string{
		// measurements
		`(cases|solutions|groups)\.\d+\.(cpu_ms|wall_ms|memory_kib)|runs|inputs|freed_bytes`,
		// the machine and the build
		`isolation|accounting|cache|cached|input_path|worker|go|platform|version|languages\.\d+\.path`,
		// text for people
		`message|error|reason|summary|cause|fix|accounting_fix|note|compile_output|help|script|brute`,
		`(notes|warnings|broken|cleaned|kept)\.\d+`,
	}, "|") + `)$`)

	// These lists may gain elements.
	growable = regexp.MustCompile(`\.(problems|languages|checks|findings|files|notes|warnings)$`)
)

// compareJSON returns the first thing in want that got lacks. New fields are allowed.
// Unless exact is set, so are the changes that typeOnly and growable name.
func compareJSON(path string, want, got any, exact bool) error {
	if fmt.Sprintf("%T", want) != fmt.Sprintf("%T", got) {
		return fmt.Errorf("%s is %#v, of another type than the release's %#v", path, got, want)
	}
	switch want := want.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(want)) {
			value, ok := got.(map[string]any)[key]
			if !ok {
				return fmt.Errorf("%s.%s is missing", path, key)
			}
			if err := compareJSON(path+"."+key, want[key], value, exact); err != nil {
				return err
			}
		}
	case []any:
		got := got.([]any)
		if len(got) < len(want) || len(got) > len(want) && (exact || !growable.MatchString(path)) {
			return fmt.Errorf("%s has %d elements, and had %d in the release", path, len(got), len(want))
		}
		added := 0
		for i := 0; i < len(want); {
			switch err := compareJSON(fmt.Sprint(path, ".", i), want[i], got[i+added], exact); {
			case err == nil:
				i++
			case added < len(got)-len(want):
				added++
			default:
				return err
			}
		}
	default:
		if want != got && (exact || !typeOnly.MatchString(path)) {
			return fmt.Errorf("%s is %#v, and was %#v in the release", path, got, want)
		}
	}
	return nil
}

// comparePinned compares a command's JSON with what the release printed for it.
func comparePinned(released, printed string) error {
	var want, got any
	if err := errors.Join(json.Unmarshal([]byte(released), &want), json.Unmarshal([]byte(printed), &got)); err != nil {
		return err
	}
	return compareJSON("", want, got, false)
}

// pinned is the script command "pinned FILE".
func pinned(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(comparePinned(ts.ReadFile(args[0]), ts.ReadFile("stdout")))
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		if strings.Contains(line, "warning") && !strings.Contains(line, "isolation") {
			ts.Fatalf("the release gave no warning: %s", line)
		}
	}
}

// reopen is the script command "reopen CODE FILE...".
func reopen(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args[1:] {
		exits(ts, false, []string{args[0], "judge", "report", file, "--json"})
		var want, got map[string]any
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &want))
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
		if want["submissions"] == nil { // the result of run becomes the only submission
			want = map[string]any{"submissions": []any{want}}
		}
		ts.Check(compareJSON(file, want, got, true))
	}
}
