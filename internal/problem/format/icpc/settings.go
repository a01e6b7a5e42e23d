package icpc

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// settings is testdata.yaml, test_group.yaml, or a test's own file.
type settings struct {
	Args        words         `yaml:"args"`
	OutputArgs  words         `yaml:"output_validator_args"`
	OutputFlags words         `yaml:"output_validator_flags"`
	InputArgs   validatorArgs `yaml:"input_validator_args"`
	InputFlags  validatorArgs `yaml:"input_validator_flags"`

	OnReject    string  `yaml:"on_reject"`
	Grading     string  `yaml:"grading"`
	GraderFlags words   `yaml:"grader_flags"`
	AcceptScore *number `yaml:"accept_score"`
	RejectScore *number `yaml:"reject_score"`
	Range       words   `yaml:"range"`

	MaxScore    *number `yaml:"max_score"`
	Aggregation string  `yaml:"score_aggregation"`
	RequirePass words   `yaml:"require_pass"`
	Draft       struct {
		Score       *number     `yaml:"score"`
		Aggregation string      `yaml:"aggregation"`
		RequirePass words       `yaml:"require_pass"`
		Unknown     unknownKeys `yaml:",inline"`
	} `yaml:"scoring"`

	Unknown unknownKeys `yaml:",inline"`
}

const settingKeys = `args output_validator_args output_validator_flags input_validator_args input_validator_flags
	on_reject grading grader_flags accept_score reject_score range max_score score_aggregation require_pass scoring
	answer_validator_args input_visualizer_args output_visualizer_args static_validator_args static_validation_score full_feedback hint description`

const graderFlags = "worst_error first_error always_accept sum avg min max ignore_sample accept_if_any_accepted"

// firstSet returns the first choice that is not nil. An empty one counts as set.
func firstSet[T ~[]string | ~map[string]words](choices ...T) T {
	for _, c := range choices {
		if c != nil {
			return c
		}
	}
	return nil
}

// readSettings returns the settings in file, which may be "", with those inherited from parent.
func (r *reader) readSettings(file string, parent settings) (s settings, err error) {
	if file != "" {
		if _, err := r.readYAML(file, &s, r.constants); err != nil {
			return s, err
		}
		s.Grading = cmp.Or(s.Grading, parent.Grading)
		r.warnUnused(file, s)
	}
	s.Args = firstSet(s.Args, parent.Args)
	s.OutputArgs, s.InputArgs = firstSet(s.OutputArgs, s.OutputFlags, parent.OutputArgs), firstSet(s.InputArgs, s.InputFlags, parent.InputArgs)
	s.OnReject, s.Grading = cmp.Or(s.OnReject, parent.OnReject), cmp.Or(s.Grading, parent.Grading)
	s.GraderFlags, s.Range = firstSet(s.GraderFlags, parent.GraderFlags), firstSet(s.Range, parent.Range)
	s.AcceptScore, s.RejectScore = cmp.Or(s.AcceptScore, parent.AcceptScore), cmp.Or(s.RejectScore, parent.RejectScore)
	s.MaxScore, s.Aggregation = cmp.Or(s.MaxScore, s.Draft.Score), cmp.Or(s.Aggregation, s.Draft.Aggregation)
	s.RequirePass = firstSet(s.RequirePass, s.Draft.RequirePass)
	return s, nil
}

// warnUnused warns of what a file of settings says to no effect.
func (r *reader) warnUnused(file string, s settings) {
	r.warnUnknown(file, s.Unknown, settingKeys)
	r.warnUnknown(file, s.Draft.Unknown, "score aggregation require_pass")
	if _, ok := s.Unknown["static_validation_score"]; ok {
		r.WarnAt(file, "static_validation_score is not supported, so sources are not checked, and the tests earn all the points")
	}
	if !r.scoring && cmp.Or(s.MaxScore, s.Draft.Score) != nil {
		r.WarnAt(file, `the points are not used, as %s lacks "type: scoring"`, configFile)
	}
	if s.OnReject != "" && s.OnReject != "break" && s.OnReject != "continue" {
		r.WarnAt(file, "on_reject is break or continue, so %.40q is taken as break", s.OnReject)
	}
	if s.Grading != "" && s.Grading != "default" && s.Grading != "custom" {
		r.WarnAt(file, "grading is default or custom, so %.40q is taken as default", s.Grading)
	}
	for _, flag := range s.GraderFlags {
		if s.Grading != "custom" && !slices.Contains(strings.Fields(graderFlags), flag) {
			r.WarnAt(file, "the unknown grader flag %.40q is skipped", flag)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(firstSet(s.InputArgs, s.InputFlags))) {
		if name != "" && !r.inputValidatorNames[name] {
			r.WarnVerify(file, "there is no input validator %.60q, so its arguments are not used", name)
		}
	}
}
