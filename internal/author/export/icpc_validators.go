package export

import (
	"path"
	"slices"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/standalone"
)

// addInputValidators adds each validator so that it exits with 42 for a valid input.
func (e *exporter) addInputValidators() error {
	if !e.problem.Validates() {
		e.warn("the problem has no validator, which an ICPC package needs; add one to input_validators/")
	}
	if err := e.addSpecValidator(); err != nil {
		return err
	}
	e.argsByGroup = e.legacy && e.validatorsDiffer()
	for i, spec := range e.problem.Validators {
		b, err := e.readICPCProgram(spec)
		if err != nil {
			return err
		}
		dir := e.names.unique("input_validators/" + safeName(b.name, true))
		e.validatorNames = append(e.validatorNames, path.Base(dir))
		wrapped := adapterProgram{spec: spec, Role: "validator", Protocol: e.problem.ValidatorProtocol}
		if spec.Builtin != "" {
			wrapped.Protocol = problem.ICPC
		}
		switch {
		case e.argsByGroup:
			if wrapped.Groups, err = e.groupArgsOf(i); err != nil {
				return err
			}
		case !b.isFlat():
		case wrapped.Protocol == problem.ICPC:
			e.addValidatorFolder(b, dir)
			continue
		case b.lang == "go": // an adapter's build script may not find go
			b.Files["a_icpc_exit.go"] = goExitSource
			e.addValidatorFolder(b, dir)
			continue
		}
		if err := e.addAdapter(dir, []adapterProgram{wrapped}); err != nil {
			return err
		}
	}
	return nil
}

// addSpecValidator adds one program that checks the spec and the constraints of every group.
func (e *exporter) addSpecValidator() (err error) {
	base := e.problem.InputSpec
	if base == nil {
		return nil
	}
	specs := map[string]*spec.Spec{"": base}
	for _, g := range e.problem.Groups {
		if len(g.Constraints) == 0 {
			continue
		}
		// SpecOf does not know the groups that copyRequiredGroups added.
		if specs[g.Name], err = base.With(g.Name, g.Constraints); err != nil {
			return err
		}
	}
	name := e.names.unique("input_validators/spec")
	// BAPCtools knows a program of one file by its name with the extension.
	e.files[name+".py"], e.specValidator = standalone.Validator(specs), path.Base(name)+".py"
	return nil
}

// groupValidatorArgs returns a group's input_validator_args, or nil if it needs none.
func (e *exporter) groupValidatorArgs(g problem.Group) any {
	switch {
	case len(g.ValidatorArgs) == 0 && len(g.Constraints) == 0:
		return nil
	case e.specValidator == "":
		return g.ValidatorArgs
	case len(e.validatorNames) == 0 && len(g.Constraints) > 0:
		return []string{"--group", g.Name}
	}
	return e.validatorArgsByName(g, slices.Repeat([][]string{g.ValidatorArgs}, len(e.validatorNames)))
}

// validatorArgsByName gives each validator its own of args, and the spec's the group.
func (e *exporter) validatorArgsByName(g problem.Group, args [][]string) yamlMap {
	byName := yamlMap{}
	for i, own := range args {
		byName[e.validatorNames[i]] = own
	}
	if len(g.Constraints) > 0 {
		byName[e.specValidator] = []string{"--group", g.Name}
	}
	return byName
}

// addValidatorFolder adds an input or output validator that needs no adapter.
func (e *exporter) addValidatorFolder(b *bundle, dir string) {
	e.addProgramFolder(b, dir)
	if e.files[dir+"/run"] != nil && e.files[dir+"/build"] == nil {
		e.files[dir+"/build"] = buildScript()
	}
}

// validatorArgs returns a test's arguments for validator i.
func (e *exporter) validatorArgs(t problem.Test, i int) []string {
	if i < len(t.Rules.ValidatorArgs) {
		return t.Rules.ValidatorArgs[i]
	}
	return e.problem.Group(t.Group).ValidatorArgs
}

// validatorsDiffer reports whether two validators, the spec's included, get different
// arguments for some test. problemtools gives the same to all, so they then get the group's
// name, from which their adapters find the arguments.
func (e *exporter) validatorsDiffer() bool {
	return slices.ContainsFunc(e.problem.Tests, func(t problem.Test) bool {
		for i := range e.problem.Validators {
			if len(e.problem.Group(t.Group).Constraints) > 0 || !slices.Equal(e.validatorArgs(t, i), e.validatorArgs(t, 0)) {
				return true
			}
		}
		return false
	})
}

// groupArgsOf returns the arguments of validator i for each group.
func (e *exporter) groupArgsOf(i int) (map[string][]string, error) {
	groups := map[string][]string{}
	for _, t := range e.problem.Tests {
		if args, seen := groups[t.Group]; seen && !slices.Equal(args, e.validatorArgs(t, i)) {
			return nil, notInLegacy("validator arguments for a single test, which %q has", t.Name)
		}
		groups[t.Group] = e.validatorArgs(t, i)
	}
	return groups, nil
}

// legacyValidatorArgs returns the arguments that all validators get for a test.
func (e *exporter) legacyValidatorArgs(t problem.Test) []string {
	switch {
	case !e.argsByGroup && len(e.problem.Group(t.Group).Constraints) == 0:
		return e.validatorArgs(t, 0)
	case t.Group == "":
		return nil
	}
	return []string{"--group", t.Group}
}
