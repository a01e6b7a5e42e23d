package icpc

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// languageID returns judge's id for one of the format's language codes. Others stay
// as they are, so that a user's table of languages can supply them.
func languageID(code string) string {
	switch code {
	case "python3", "python3numpy":
		return "python"
	case "cppgmp":
		return "cpp"
	case "cgmp":
		return "c"
	}
	return code
}

func (r *reader) program(e entry) program.Spec {
	spec := program.Spec{Name: e.path, FS: r.sources, Path: e.path}
	if ext := path.Ext(e.name); !e.dir && (ext == ".py2" || ext == ".py" && r.saysPython2(e.path)) {
		spec.Lang = "python2"
	}
	return spec
}

func (r *reader) saysPython2(name string) bool {
	f, err := r.fsys.Open(name)
	if err != nil {
		return false // building it will say why
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 80))
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte("python2"))
}

// isProse reports whether a file that lies among programs is plainly none.
func isProse(e entry) bool {
	return !e.dir && (strings.HasPrefix(e.name, "README") || strings.HasSuffix(e.name, "~") ||
		slices.Contains([]string{".md", ".txt", ".yaml", ".h", ".hpp"}, path.Ext(e.name)))
}

func (r *reader) readOutputValidators() error {
	const single = "output_validator"
	programs, err := r.list("output_validators")
	inside, err2 := r.list(single)
	if err := cmp.Or(err, err2); err != nil {
		return err
	}
	programs, inside = slices.DeleteFunc(programs, isProse), slices.DeleteFunc(inside, isProse)
	switch {
	case len(inside) == 1 && inside[0].dir:
		programs = inside
	case len(inside) > 0:
		programs = []entry{{name: single, path: single, dir: true}}
	}
	onServer := cmp.Or(r.ini["special_run"], r.ini["special_compare"])
	switch {
	case len(programs) == 0 && (r.custom || r.interactive):
		return r.errorf(configFile, "the problem is interactive or has custom validation, but there is no program in output_validator/ or output_validators/")
	case onServer != "" && (len(programs) == 0 || r.legacy && !r.custom && !r.interactive):
		return r.errorf(domjudgeFile, "special_run and special_compare are not supported, as %.40q is a program on a DOMjudge server; "+
			`put it in output_validators/ and write "validation: custom" in %s`, onServer, configFile)
	case len(programs) > 0 && r.legacy && !r.custom && !r.interactive:
		r.warn(programs[0].path, `not used, as %s lacks "validation: custom"`, configFile)
		return nil
	case len(programs) > 1 && r.interactive:
		return r.errorf("output_validators", "an interactive problem takes one validator, not %d", len(programs))
	}
	r.custom = len(programs) > 0
	for _, e := range programs {
		tool := problem.Tool{Protocol: problem.ICPC, Program: r.program(e), MaxScore: problem.Unscored}
		if r.interactive {
			r.p.Interactor = &tool
		} else {
			r.p.Checker.Tools, r.p.Checker.AnswersMayFail = append(r.p.Checker.Tools, tool), true
		}
	}
	return nil
}

func (r *reader) readInputValidators() error {
	entries, err := r.listAll("input_validators", "input_format_validators")
	r.p.ValidatorProtocol = problem.ICPC
	for _, e := range slices.DeleteFunc(entries, isProse) {
		if ext := path.Ext(e.name); ext == ".ctd" || ext == ".viva" {
			r.unvalidated = true
			r.caveat(e.path, "%s validators are not supported, so this one is not run", ext)
		} else {
			r.p.Validators = append(r.p.Validators, r.program(e))
		}
	}
	return err
}

func (r *reader) readIncludes() error {
	entries, err := r.list("include")
	for _, e := range entries {
		if !e.dir {
			continue
		}
		id := languageID(e.name)
		if e.name == "default" {
			id = ""
		}
		if r.p.Overlays == nil {
			r.p.Overlays = map[string]fs.FS{}
		}
		if r.p.Overlays[id] != nil { // the plain code sorts before its variants
			continue
		}
		if r.p.Overlays[id], err = fs.Sub(r.sources, e.path); err != nil {
			return r.unreadable(e.path, err)
		}
	}
	return err
}

// chooseReference lets an accepted submission answer new inputs, where its output
// can stand for an answer and every rule on inputs can be checked.
func (r *reader) chooseReference() {
	if r.custom || r.unvalidated || slices.ContainsFunc(r.p.Tests, func(t problem.Test) bool { return t.Rules.ProgramArgs != nil || t.Rules.Files != nil }) {
		return
	}
	for _, ext := range []string{".cpp", ".cc", ".c", ".py", ".java", ".go", ".rs", ".js"} {
		for _, s := range r.p.Solutions {
			if strings.HasPrefix(s.Program.Path, "submissions/accepted/") && path.Ext(s.Program.Path) == ext &&
				s.Program.Lang != "python2" && slices.Equal(s.Expect, []string{"AC"}) {
				r.p.Reference = &s.Program
				return
			}
		}
	}
}
