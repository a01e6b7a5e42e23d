package testcaseac

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// support says how well judge supports one of the site's language tags. Less is better.
type support int

const (
	native      support = iota
	slower              // PyPy programs run on CPython if there is no PyPy
	rare                // few machines have the toolchain
	unsupported         // unless the user's languages.toml defines it
)

type language struct {
	id       string
	standard string // for -std; "" keeps judge's default, which is the newest
	support  support
	prefer   string // see program.Spec.Prefer
}

var (
	tagByExtension = map[string]string{
		".cpp": "cpp23", ".c": "c11", ".py": "python3", ".java": "java", ".js": "nodejs",
		".go": "golang", ".rs": "rust2021", ".kt": "kotlin", ".cs": "csharp", ".rb": "ruby",
	}
	languages = map[string]language{
		"cpp23": {id: "cpp"}, "cpp20": {id: "cpp", standard: "gnu++20"},
		"cpp17": {id: "cpp", standard: "gnu++17"}, "cpp14": {id: "cpp", standard: "gnu++14"},
		"c11": {id: "c", standard: "gnu11"}, "c99": {id: "c", standard: "gnu99"},
		"python3": {id: "python"}, "pypy3": {id: "python", support: slower, prefer: "pypy"},
		"kotlin": {id: "kotlin", support: rare}, "csharp": {id: "csharp", support: rare}, "ruby": {id: "ruby", support: rare},
		"java": {id: "java"}, "nodejs": {id: "javascript"}, "golang": {id: "go"}, "rust2021": {id: "rust"},
	}
)

func (r *reader) language(name string) language {
	tag := cmp.Or(r.Codes[name], tagByExtension[path.Ext(name)])
	return cmp.Or(languages[tag], language{id: tag, support: unsupported})
}

func (r *reader) program(name string) program.Spec {
	lang := r.language(name)
	spec := program.Spec{Name: name, FS: r.FS, Path: name, Lang: lang.id, Prefer: lang.prefer}
	if lang.id == "c" || lang.id == "cpp" {
		spec.Include, spec.Flags = r.headers, []string{"-DBOJ"}
	}
	if lang.standard != "" {
		spec.Flags = append(spec.Flags, "-std="+lang.standard)
	}
	return spec
}

func (r *reader) solution(name string, expect ...string) problem.Solution {
	lang := r.language(name)
	if lang.id == "csharp" {
		expect = append(expect, "CE") // the site has .NET, which is newer than Mono
	}
	return problem.Solution{Program: r.program(name), Expect: expect, Optional: lang.support == rare}
}

// usable returns the programs that a built-in language can run, and warns of the rest.
func (r *reader) usable(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		lang := r.language(name)
		if lang.support == unsupported {
			r.Warn("skipped %s: %s is not a built-in language", name, lang.id)
		}
		return lang.support == unsupported
	})
}

func (r *reader) programs() error {
	p := r.Problem
	for _, name := range r.files[validator] {
		p.Validators = append(p.Validators, r.program(name))
	}
	p.Checker.Compare.Kind = checker.Tokens
	for _, name := range r.files[checkerProgram] {
		p.Checker.Tools = append(p.Checker.Tools, problem.Tool{Protocol: problem.Testlib, Program: r.program(name), Filter: trimFilter})
	}
	if p.Checker.Tools == nil {
		p.Checker.Extra = sameSpacing
	}
	if r.SpecialJudge && p.Checker.Tools == nil {
		r.Warn("isSpecialJudge is set but there is no %s: outputs are compared with one right answer, so a WA may be a right output%s", checkerFile, problem.NoChecker)
	}
	r.references()
	for _, name := range r.usable(r.files[rejected]) {
		p.Solutions = append(p.Solutions, r.solution(name, "WA", "TLE", "MLE", "OLE", "RE"))
	}
	if p.Reference == nil && r.OutputOnly {
		return errors.New("it is outputOnly and has no reference (correct*), so nothing gives the answer")
	}
	return nil
}

// references makes the best supported correct program the reference, the first by
// name among equals. The others become solutions.
func (r *reader) references() {
	names := slices.Clone(r.files[correct])
	if len(names) == 0 {
		return
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(r.language(a).support, r.language(b).support) })
	reference := r.program(names[0])
	r.Problem.Reference = &reference
	if lang := r.language(names[0]); lang.support == unsupported {
		r.Warn("the reference %s is in %s, which is not a built-in language; it needs [%[2]s] in languages.toml", names[0], lang.id)
	}
	for _, name := range r.usable(names[1:]) {
		s := r.solution(name, "AC")
		if r.language(name).support == slower {
			s.Expect = append(s.Expect, "TLE")
		}
		r.Problem.Solutions = append(r.Problem.Solutions, s)
	}
}
