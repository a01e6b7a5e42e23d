package icpc

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// A caseKind is what a folder of validation cases holds.
type caseKind int

const (
	invalidInputs caseKind = iota
	invalidOutputs
	validOutputs
	invalidAnswers // for BAPCtools' answer validators
	badFiles       // an invalid input, or with an answer an invalid answer
)

// caseFolders are the folders of validation cases in data/. BAPCtools once used the plurals and "bad".
var caseFolders = map[string]caseKind{
	"invalid_input": invalidInputs, "invalid_inputs": invalidInputs,
	"invalid_output": invalidOutputs, "invalid_outputs": invalidOutputs,
	"valid_output": validOutputs, "valid_outputs": validOutputs,
	"invalid_answer": invalidAnswers, "invalid_answers": invalidAnswers,
	"bad": badFiles,
}

var errInvalidAnswer = errors.New("invalid answers are for answer validators, which are not supported")

// readValidationCases reads the cases, given the settings of data/. They change no verdict,
// so no fault in them stops a package from loading.
func (r *reader) readValidationCases(root settings) {
	entries, _ := r.list("data") // it has been listed before
	for _, e := range entries {
		switch kind, ok := caseFolders[e.Name]; {
		case !ok || !e.IsDir:
		case kind == invalidAnswers:
			r.skipOnError(e.Path, errInvalidAnswer)
		default:
			r.skipOnError(e.Path, r.readCaseFolder(e.Path, kind, root))
		}
	}
}

func (r *reader) skipOnError(name string, err error) {
	if err != nil {
		r.WarnVerify(name, "not tried: %v", err)
	}
}

// readCaseFolder returns an error if the rest of the folder cannot be read.
func (r *reader) readCaseFolder(dir string, kind caseKind, parent settings) error {
	entries, byName, err := r.listData(dir)
	if err != nil {
		return err
	}
	s, err := r.readSettings(settingsFile(byName), parent)
	if err != nil {
		return err
	}
	for _, e := range entries {
		stem, ext := strings.TrimSuffix(e.Name, path.Ext(e.Name)), path.Ext(e.Name)
		switch {
		case e.IsDir && (ext != ".files" || byName[stem+".in"] == nil):
			if err := r.readCaseFolder(e.Path, kind, s); err != nil {
				return err
			}
		case ext == ".in":
			r.skipOnError(e.Path, r.readCase(kind, s, e, stem, byName))
		case (ext == ".out" || ext == ".ans") && byName[stem+".in"] == nil:
			r.WarnVerify(e.Path, "not tried, as there is no %s.in", stem)
		}
	}
	return nil
}

func (r *reader) readCase(kind caseKind, s settings, input problem.Entry, stem string, byName map[string]*problem.Entry) (err error) {
	c := problem.ValidationCase{Test: problem.Test{Name: strings.TrimSuffix(input.Path, ".in"), Input: r.File(input.Path)}, Right: kind == validOutputs}
	switch answer, output := byName[stem+".ans"], byName[stem+".out"]; {
	case kind == badFiles && answer != nil:
		return errInvalidAnswer
	case kind == invalidInputs, kind == badFiles:
		c.Input.Verbatim = true
	case answer == nil || output == nil:
		r.WarnVerify(input.Path, "not tried, as it needs both %s.ans and %s.out beside it", stem, stem)
		return nil
	default:
		c.Answer, c.Output = r.File(answer.Path), r.File(output.Path)
		c.Output.Verbatim = true
	}
	if c.Rules, err = r.readRules(s, input, stem, byName); err != nil {
		return err
	}
	r.detach(&c.Rules)
	r.Problem.ValidationCases = append(r.Problem.ValidationCases, c)
	return nil
}

// detach keeps a case from the arguments that were hoisted from the tests, to their groups
// and to the problem. Rules that are the same as the problem's are dropped.
func (r *reader) detach(rules *problem.Rules) {
	p := r.Problem
	if rules.ValidatorArgs == nil {
		rules.ValidatorArgs = make([][]string, len(p.Validators))
	}
	if rules.Compare != nil && *rules.Compare == p.Checker.Compare {
		rules.Compare = nil
	}
	if tools := p.Checker.Tools; len(tools) > 0 && slices.Equal(rules.Args, tools[0].Args) {
		rules.Args = nil
	} else if len(tools) > 0 {
		rules.OnlyArgs = len(tools[0].Args) > 0
	}
}
