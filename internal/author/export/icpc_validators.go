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
	for _, spec := range e.problem.Validators {
		b, err := e.readProgram(spec)
		if err != nil {
			return err
		}
		dir := e.names.unique("input_validators/" + safeName(b.name, true))
		e.validatorNames = append(e.validatorNames, path.Base(dir))
		switch {
		case spec.Builtin != "" || e.problem.ValidatorProtocol == problem.ICPC:
			e.addProgramFolder(b, dir)
		case b.lang == "go": // an adapter's build script may not find go
			b.Files[path.Join(path.Dir(b.Main), "a_icpc_exit.go")] = goExitSource
			e.addProgramFolder(b, dir)
		default:
			if err := e.addAdapter(dir, []adapterProgram{{spec: spec, Role: "validator"}}); err != nil {
				return err
			}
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
	e.files[name+".py"], e.specValidator = standalone.Validator(specs), path.Base(name)
	return nil
}

// groupValidatorArgs returns a group's input_validator_args, or nil if it needs none.
func (e *exporter) groupValidatorArgs(g problem.Group) any {
	switch {
	case len(g.ValidatorArgs) == 0 && len(g.Constraints) == 0:
		return nil
	case e.specValidator == "":
		return g.ValidatorArgs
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
