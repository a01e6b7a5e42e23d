package icpc

import (
	"cmp"
	"slices"
	"strings"
)

// config is problem.yaml.
type config struct {
	Version        string              `yaml:"problem_format_version"`
	Type           words               `yaml:"type"`
	Name           label               `yaml:"name"`
	Source         label               `yaml:"source"`
	Validation     words               `yaml:"validation"`
	ValidatorFlags words               `yaml:"validator_flags"`
	Languages      words               `yaml:"languages"`
	Constants      map[string]constant `yaml:"constants"`
	Grading        objective           `yaml:"grading"`
	Scoring        objective           `yaml:"scoring"`
	FileWriting    string              `yaml:"allow_file_writing"`
	Limits         limits              `yaml:"limits"`
	Unknown        unknownKeys         `yaml:",inline"`
}

type objective struct {
	Objective string      `yaml:"objective"`
	Unknown   unknownKeys `yaml:",inline"`
}

const configKeys = `problem_format_version type name source validation validator_flags languages constants grading scoring limits
		uuid version author credits source_url license rights_owner embargo_until keywords allow_file_writing`

func (r *reader) readConfig() error {
	c := &r.config
	empty, err := r.readYAML(configFile, c, nil)
	if err := cmp.Or(err, r.readINI()); err != nil {
		return err
	}
	if empty {
		r.WarnAt(configFile, "the file is empty, or has only comments, so the package is read as a legacy one with every default")
	}
	switch c.Version {
	case "", "legacy", "legacy-icpc":
		r.legacy = true
	case "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft":
	default:
		return r.Errorf(configFile, "problem_format_version %.40q is not supported; judge reads legacy, 2023-07, 2025-09 and draft", c.Version)
	}
	for _, word := range slices.Concat(c.Type, c.Validation) {
		switch word {
		case "pass-fail", "default":
		case "scoring":
			r.scoring = true
		case "interactive":
			r.interactive = true
		case "custom":
			r.customValidator = true
		case "score":
			r.validatorScores = true
		case "multi-pass":
			r.multiPass, r.customValidator = true, true
		case "submit-answer":
			return r.Errorf(configFile, "%s problems are not supported", word)
		default:
			return r.Errorf(configFile, "%.40q is no type and no validation; type takes pass-fail, scoring, interactive and multi-pass, "+
				"and validation takes default, custom, interactive and score", word)
		}
	}
	r.warnUnknown(configFile, c.Unknown, configKeys)
	r.warnUnknown(configFile, c.Limits.Unknown, limitKeys)
	r.warnUnknown(configFile, c.Limits.Multipliers.Unknown, "ac_to_time_limit time_limit_to_tle")
	for _, o := range []objective{c.Grading, c.Scoring} {
		r.warnUnknown(configFile, o.Unknown, "objective show_test_data_groups")
	}
	if strings.EqualFold(c.FileWriting, "false") {
		r.WarnAt(configFile, "allow_file_writing is not enforced; a program may write in its working folder")
	}
	if len(c.Languages) > 0 && !slices.Contains(c.Languages, "all") {
		r.WarnAt(configFile, "languages is not enforced; the package allows only %s", strings.Join(c.Languages, ", "))
	}
	if r.sources = r.FS; len(c.Constants) > 0 {
		r.constants = newConstants(c.Constants)
		r.sources = constantsFS{r.FS, r.constants}
	}
	r.Problem.Title, r.Problem.Source = cmp.Or(string(c.Name), r.ini["name"]), string(c.Source)
	return nil
}

func (r *reader) readINI() error {
	data, err := r.ReadOptional(domjudgeFile)
	r.ini = map[string]string{}
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, "=")
		value = strings.TrimSpace(value)
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, ";")
		}
		r.ini[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return r.Wrap(domjudgeFile, err)
}
