package icpc

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// languageID returns judge's id for one of the format's language codes. Other codes
// are kept, so that a user's languages.toml can define them.
func languageID(code string) string {
	return cmp.Or(map[string]string{"python3": "python", "python3numpy": "python", "cppgmp": "cpp", "cgmp": "c"}[code], code)
}

func (r *reader) program(e problem.Entry) program.Spec {
	spec := program.Spec{Name: e.Path, FS: r.withShebangs(e), Path: e.Path}
	if ext := path.Ext(e.Name); !e.IsDir && (ext == ".py2" || ext == ".py" && r.hasPython2Shebang(e.Path)) {
		spec.Lang = "python2"
	}
	return spec
}

func (r *reader) hasPython2Shebang(name string) bool {
	line, _, _ := bytes.Cut(r.head(name), []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte("python2"))
}

// head returns the start of a file as text. If it cannot be read, the build says why.
func (r *reader) head(name string) []byte {
	f, err := r.FS.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 80))
	return textfile.Decode(head)
}

// holdsScript reports whether e is a folder with a Python program, which can find the
// files beside it.
func (r *reader) holdsScript(e problem.Entry) bool {
	inside, _ := r.list(e.Path) // if it cannot be listed, the build says why
	return slices.ContainsFunc(inside, func(f problem.Entry) bool { return path.Ext(f.Name) == ".py" })
}

// isNotProgram reports whether a file in a folder of programs is a note, a backup or a header.
func isNotProgram(e problem.Entry) bool {
	return !e.IsDir && (strings.HasPrefix(e.Name, "README") || strings.HasSuffix(e.Name, "~") ||
		slices.Contains([]string{".md", ".txt", ".yaml", ".h", ".hpp"}, path.Ext(e.Name)))
}

func (r *reader) readOutputValidators() error {
	const single = "output_validator"
	programs, err := r.list("output_validators")
	inside, err2 := r.list(single)
	if err := cmp.Or(err, err2); err != nil {
		return err
	}
	programs, inside = slices.DeleteFunc(programs, isNotProgram), slices.DeleteFunc(inside, isNotProgram)
	switch {
	case len(inside) == 1 && inside[0].IsDir:
		programs = inside
	case len(inside) > 0:
		programs = []problem.Entry{{Name: single, Path: single, IsDir: true}}
	}
	onServer := cmp.Or(r.ini["special_run"], r.ini["special_compare"])
	switch {
	case len(programs) == 0 && (r.customValidator || r.interactive):
		return r.Errorf(configFile, "the problem is interactive, is multi-pass or has custom validation, but there is no program in output_validator/ or output_validators/")
	case onServer != "" && (len(programs) == 0 || r.legacy && !r.customValidator && !r.interactive):
		return r.Errorf(domjudgeFile, "special_run and special_compare are not supported, as %.40q is a program on a DOMjudge server; "+
			`put it in output_validators/ and write "validation: custom" in %s`, onServer, configFile)
	case len(programs) > 0 && r.legacy && !r.customValidator && !r.interactive:
		r.WarnAt(programs[0].Path, `not used, as %s lacks "validation: custom"`, configFile)
		return nil
	case len(programs) > 1 && r.interactive:
		return r.Errorf("output_validators", "an interactive problem takes one validator, not %d", len(programs))
	}
	r.customValidator = len(programs) > 0
	for _, e := range programs {
		tool := problem.Tool{Protocol: problem.ICPC, Program: r.program(e), MaxScore: problem.Unscored}
		tool.Program.KeepData = r.holdsScript(e)
		if r.interactive {
			r.Problem.Interactor = &tool
		} else {
			r.Problem.Checker.Tools, r.Problem.Checker.AnswersMayFail = append(r.Problem.Checker.Tools, tool), true
		}
	}
	return nil
}

func (r *reader) readInputValidators() error {
	entries, err := r.list("input_validators", "input_format_validators")
	r.Problem.ValidatorProtocol, r.inputValidatorNames = problem.ICPC, map[string]bool{}
	for _, e := range slices.DeleteFunc(entries, isNotProgram) {
		r.inputValidatorNames[e.Name], r.inputValidatorNames[strings.TrimSuffix(e.Name, path.Ext(e.Name))] = true, true
		if ext := path.Ext(e.Name); ext == ".ctd" || ext == ".viva" {
			r.Problem.SkipsValidator = true
			r.WarnVerify(e.Path, "%s validators are not supported, so this one is not run", ext)
		} else {
			spec := r.program(e)
			spec.KeepData = true
			r.Problem.Validators = append(r.Problem.Validators, spec)
		}
	}
	return err
}

func (r *reader) warnStaticValidator() error {
	const dir = "static_validator"
	entries, err := r.list(dir)
	if len(slices.DeleteFunc(entries, isNotProgram)) > 0 {
		r.WarnAt(dir, "static validators are not supported, so a source that this one would reject is still judged")
	}
	return err
}

func (r *reader) readIncludes() error {
	entries, err := r.list("include")
	for _, e := range entries {
		if !e.IsDir {
			continue
		}
		id := languageID(e.Name)
		if e.Name == "default" {
			id = ""
		}
		if r.Problem.Overlays == nil {
			r.Problem.Overlays = map[string]fs.FS{}
		}
		if r.Problem.Overlays[id] != nil { // the plain code sorts before its variants
			continue
		}
		if r.Problem.Overlays[id], err = fs.Sub(r.sources, e.Path); err != nil {
			return r.Wrap(e.Path, err)
		}
	}
	return err
}

// chooseReference makes an accepted submission the reference, but only if its output
// can serve as an answer, a new input can be fully validated, and a test is no more
// than its input.
func (r *reader) chooseReference() {
	hasExtras := func(t problem.Test) bool { return t.Rules.ProgramArgs != nil || t.Rules.Files != nil }
	if r.customValidator || r.Problem.SkipsValidator || slices.ContainsFunc(r.Problem.Tests, hasExtras) {
		return
	}
	for _, ext := range []string{".cpp", ".cc", ".c", ".py", ".java", ".go", ".rs", ".js", ".kt", ".rb", ".cs"} {
		if program.LacksOptional(ext) { // verify must work without that toolchain
			continue
		}
		for _, s := range r.Problem.Solutions {
			if strings.HasPrefix(s.Program.Path, "submissions/accepted/") && path.Ext(s.Program.Path) == ext &&
				s.Program.Lang != "python2" && slices.Equal(s.Expect, []string{"AC"}) {
				r.Problem.Reference = &s.Program
				return
			}
		}
	}
}

// comparison translates the flags of the format's default output validator.
func comparison(flags []string) (*checker.Checker, error) {
	c := &checker.Checker{Kind: checker.Tokens, IgnoreCase: true}
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; flag {
		case "case_sensitive":
			c.IgnoreCase = false
		case "space_change_sensitive":
			c.SameSpace = true
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			if i++; i == len(flags) {
				return nil, fmt.Errorf("%s needs a number after it", flag)
			}
			tolerance, err := parseNumber(flags[i])
			if err != nil || tolerance < 0 || math.IsInf(tolerance, 0) {
				return nil, fmt.Errorf("%s needs a number such as 1e-6, not %.40q", flag, flags[i])
			}
			c.Kind = checker.Floats
			if flag != "float_relative_tolerance" {
				c.AbsTolerance = tolerance
			}
			if flag != "float_absolute_tolerance" {
				c.RelTolerance = tolerance
			}
		default:
			return nil, fmt.Errorf("%.40q is none of case_sensitive, space_change_sensitive, float_tolerance, "+
				"float_absolute_tolerance and float_relative_tolerance", flag)
		}
	}
	if c.RelTolerance > 1 {
		return nil, fmt.Errorf("a relative tolerance of %v would accept 0 for every answer; use float_absolute_tolerance", c.RelTolerance)
	}
	return c, nil
}
