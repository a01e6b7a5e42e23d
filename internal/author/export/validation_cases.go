package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/problem"
)

// addValidationCases adds the cases that the format can hold. They change no verdict, so
// any other is only a warning.
func (e *exporter) addValidationCases(ctx context.Context) error {
	for _, c := range e.problem.ValidationCases {
		if e.addCase == nil {
			e.warn("left out the cases that test the validator and the checker; --format icpc keeps them")
			break
		}
		if err := e.addCase(ctx, c); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			e.warn("left out %s: %v", cmp.Or(c.Output, c.Input).Path, err)
		}
	}
	return nil
}

// readCase returns the files of a case by their extensions, as its programs get them.
func (e *exporter) readCase(ctx context.Context, c problem.ValidationCase) (files, error) {
	found := files{}
	for ext, f := range map[string]*problem.File{".in": c.Input, ".out": c.Output, ".ans": c.Answer} {
		if f == nil {
			continue
		}
		stored, err := e.suite.Input(ctx, problem.Test{Name: c.Name, Input: f})
		if err == nil {
			found[ext], err = stored.Input.ReadAll(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// addCaseFiles adds files under a free name in dir, and returns their path without an extension.
func (e *exporter) addCaseFiles(dir, name string, byExt files) string {
	if name == "test_group" || name == "testdata" { // its settings would be the folder's
		name += "-case"
	}
	name = e.names.unique(path.Join(dir, name))
	for ext, data := range byExt {
		e.files[name+ext] = data
	}
	return name
}

// planJudgeCases has the cases go to invalid/. newNames are those of the groups.
func (j *judgeExporter) planJudgeCases(newNames map[string]string) {
	j.addCase = func(ctx context.Context, c problem.ValidationCase) error {
		if c.Right {
			return errors.New("judge's format has no place for a valid output; --format icpc keeps it")
		}
		group, ok := j.groupOfCase(c)
		if r := c.Rules; !ok || r.ProgramArgs != nil || r.Files != nil || c.Output != nil && (r.Compare != nil || r.OnlyArgs || len(r.Args) > 0) {
			return errors.New("no test has its arguments, and judge's format gives a case none of its own; --format icpc keeps it")
		}
		found, err := j.readCase(ctx, c)
		if err != nil {
			return err
		}
		for _, data := range found {
			if !bytes.Equal(textfile.Decode(data), data) {
				return errors.New("judge's format would ignore its line ends or its encoding; --format icpc keeps it")
			}
		}
		j.addCaseFiles(path.Join(problem.InvalidDir, newNames[group]), safeName(path.Base(c.Name), false), found)
		return nil
	}
}

// groupOfCase returns a group whose validators have the arguments of c, or "" if all have.
func (j *judgeExporter) groupOfCase(c problem.ValidationCase) (group string, ok bool) {
	if c.Rules.ValidatorArgs == nil {
		return c.Group, true
	}
	all := j.problem.GroupsToTry(problem.ValidationCase{})
	same := slices.DeleteFunc(slices.Clone(all), func(group string) bool {
		return j.hasOwnValidatorArgs(problem.Test{Group: group, Rules: c.Rules})
	})
	if len(same) == 0 || len(same) == len(all) {
		return "", len(same) > 0
	}
	return same[0], true
}

// planICPCCases has the cases go to their folders in data/. outputArgs gives a test's
// arguments for the output validator.
func (e *exporter) planICPCCases(outputArgs func(problem.Test) []string) {
	e.addCase = func(ctx context.Context, c problem.ValidationCase) error {
		found, err := e.readCase(ctx, c)
		if err != nil {
			return err
		}
		dir, settings := "data/invalid_input", yamlMap{}
		if c.Output != nil {
			if dir = "data/invalid_output"; c.Right {
				dir = "data/valid_output"
			}
			if e.suite.Kind.Output() != kind.ProgramOutput {
				return fmt.Errorf("the problem is %s, so an output cannot be tried", e.suite.Kind.Name())
			}
			if found[".ans"], err = e.answerOfCase(ctx, c); err != nil {
				return err
			}
			if args := outputArgs(c.Test); c.Rules.OnlyArgs && !slices.Equal(args, c.Rules.Args) {
				return errors.New("the exported checker always has the tests' arguments, and this case has others")
			} else if len(args) > 0 {
				settings["output_validator_args"] = args
			}
		}
		if args, err := e.inputArgsOfCase(ctx, c); err != nil {
			return err
		} else if args != nil {
			settings["input_validator_args"] = args
		}
		if len(c.Rules.ProgramArgs) > 0 {
			settings["args"] = c.Rules.ProgramArgs
		}
		_, name, _ := strings.Cut(strings.TrimPrefix(c.Name, "data/"), "/") // without the folder of its kind
		name = e.addCaseFiles(dir, safeName(name, true), found)
		if f := c.Rules.Files; f != nil {
			err = e.addFolder(f.FS, f.Path, name+".files")
		}
		if err != nil || len(settings) == 0 {
			return err
		}
		return e.addYAML(name+".yaml", settings)
	}
}

// answerOfCase returns the stored answer, or the reference's.
func (e *exporter) answerOfCase(ctx context.Context, c problem.ValidationCase) ([]byte, error) {
	if c.Answer == nil && !e.suite.Solves() {
		return nil, errors.New("nothing gives the answer to its input")
	}
	tc, err := e.suite.Load(ctx, c.Test)
	if err != nil {
		return nil, err
	}
	return tc.Answer.ReadAll(ctx)
}

// inputArgsOfCase returns a case's input_validator_args, or nil if it needs none. In ICPC a
// case has no group, so it gets those of one that accepts its input, or else of the likeliest.
func (e *exporter) inputArgsOfCase(ctx context.Context, c problem.ValidationCase) (any, error) {
	if e.hasOwnValidatorArgs(c.Test) {
		return e.validatorArgsByName(problem.Group{}, c.Rules.ValidatorArgs), nil
	}
	p := e.suite.Problem
	groups := p.GroupsToTry(c)
	if len(groups) > 1 && slices.ContainsFunc(p.Groups, func(g problem.Group) bool { return e.groupValidatorArgs(g) != nil }) {
		tc, err := e.suite.Input(ctx, c.Test)
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			if reason, err := e.suite.Validate(ctx, tc, group); reason == "" {
				return e.groupValidatorArgs(p.Group(group)), err
			}
		}
	}
	return e.groupValidatorArgs(p.Group(groups[0])), nil
}
