package problem

import (
	"bytes"
	"fmt"
	"io/fs"
	"strconv"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/tomlfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/spec/generate"
)

// ConfigFile is the file that makes a folder a problem.
const ConfigFile = "problem.toml"

const newestFormat = 1

// Config is the schema of problem.toml, for reading and writing. A pointer is nil if
// its key is absent. Keys are written in the order of the fields.
type Config struct {
	Format      *int                       `toml:"format"`
	Title       string                     `toml:"title"`
	Aliases     []string                   `toml:"aliases,omitempty"`
	Source      string                     `toml:"source,omitempty"`
	TimeLimit   *Amount                    `toml:"time_limit"`
	MemoryLimit *Amount                    `toml:"memory_limit"`
	OutputLimit *Amount                    `toml:"output_limit"`
	Passes      *int                       `toml:"passes"`
	InputFile   string                     `toml:"input_file,omitempty"`
	OutputFile  string                     `toml:"output_file,omitempty"`
	Reference   *string                    `toml:"reference"`
	Brute       *string                    `toml:"brute"`
	Spec        *string                    `toml:"spec"`
	Validator   *string                    `toml:"validator"`
	Checker     CheckerConfig              `toml:"checker,omitempty"`
	Interactor  *ToolConfig                `toml:"interactor"`
	Languages   map[string]AllowanceConfig `toml:"language,omitempty"`
	Groups      []GroupConfig              `toml:"group,omitempty"`
	Generators  []GeneratorConfig          `toml:"generator,omitempty"`
}

// A ToolConfig is the [interactor] table, and the keys that [checker] shares with it.
type ToolConfig struct {
	Kind     string   `toml:"kind"`
	Program  string   `toml:"program,omitempty"`
	Args     []string `toml:"args,omitempty"`
	MaxScore *float64 `toml:"max_score"`
}

// A CheckerConfig is the [checker] table.
type CheckerConfig struct {
	ToolConfig
	IgnoreCase bool     `toml:"ignore_case,omitempty"`
	Tolerance  *float64 `toml:"tolerance"`
}

// An AllowanceConfig is a [language.ID] table.
type AllowanceConfig struct {
	TimeFactor *float64 `toml:"time_factor"`
	TimeExtra  *Amount  `toml:"time_extra"`
	Driver     *string  `toml:"driver"`
}

// A GroupConfig is a [[group]] table.
type GroupConfig struct {
	Name          string   `toml:"name"`
	Points        float64  `toml:"points,omitzero"`
	Scoring       string   `toml:"scoring,omitempty"`
	Requires      []string `toml:"requires,omitempty"`
	Includes      []string `toml:"includes,omitempty"`
	Hidden        bool     `toml:"hidden,omitempty"`
	ValidatorArgs []string `toml:"validator_args,omitempty"`
	Constraints   []string `toml:"constraints,omitempty"`
}

// A GeneratorConfig is a [[generator]] table.
type GeneratorConfig struct {
	Name    string    `toml:"name"`
	Program string    `toml:"program,omitempty"`
	Args    *[]string `toml:"args"`
	Size    string    `toml:"size,omitempty"`
	Seed    *int      `toml:"seed"`
	Count   int       `toml:"count"`
	Group   string    `toml:"group,omitempty"`
}

// Config returns the table that declares g.
func (g Generator) Config() GeneratorConfig {
	c := GeneratorConfig{Name: g.Name, Count: g.Count, Group: g.Group}
	if g.Seed != 0 {
		c.Seed = &g.Seed
	}
	if g.Spec == nil {
		c.Program, c.Args = g.Program.Name, new(append([]string{}, g.Args...))
	} else if g.Size != generate.Mixed {
		c.Size = g.Size.String()
	}
	return c
}

// Marshal returns c as the text of a problem.toml.
func (c Config) Marshal() ([]byte, error) { return marshal(c) }

// Marshal returns c as text that may end a problem.toml.
func (c GeneratorConfig) Marshal() ([]byte, error) {
	return marshal(map[string][]GeneratorConfig{"generator": {c}})
}

func marshal(v any) ([]byte, error) {
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err := encoder.Encode(v)
	return text.Bytes(), err
}

// An Amount is a time or a size: a number, or text with a unit.
type Amount string

// UnmarshalTOML implements toml.Unmarshaler.
func (a *Amount) UnmarshalTOML(v any) error {
	switch v.(type) {
	case string, int64, float64:
		*a = Amount(fmt.Sprint(v))
		return nil
	}
	return fmt.Errorf("expected a number, or a number and its unit in quotes, not %s", tomlfile.Describe(v))
}

// unitless returns the number if it was written without a unit, and otherwise 0.
func (a Amount) unitless() float64 {
	n, _ := strconv.ParseFloat(string(a), 64)
	return n
}

func (f Tree) configText() ([]byte, error) {
	info, err := fs.Stat(f.fsys, ConfigFile)
	if err != nil {
		return nil, f.explain(ConfigFile, err)
	}
	if !info.Mode().IsRegular() || info.Size() > tomlfile.MaxSize {
		return nil, fmt.Errorf("%s must be a text file of at most %s", f.Show(ConfigFile), units.Size(tomlfile.MaxSize))
	}
	data, err := fs.ReadFile(f.fsys, ConfigFile)
	if err != nil {
		return nil, f.explain(ConfigFile, err)
	}
	return data, nil
}

func (l *loader) readConfig() (err error) {
	data := l.text
	if data == nil {
		if data, err = l.configText(); err != nil {
			return err
		}
	}
	l.doc, err = tomlfile.Decode(l.Show(ConfigFile), data, &l.config)
	l.p.doc = l.doc
	doc, format := l.doc, l.config.Format
	if err != nil {
		// A newer format may have unknown keys; report the format, not them.
		var head struct {
			Format *int `toml:"format"`
		}
		if doc, _ = tomlfile.Peek(l.Show(ConfigFile), data, &head); doc == nil {
			return err
		}
		format = head.Format
	}
	switch {
	case format == nil:
	case *format > newestFormat:
		return doc.Errorf("format", "this problem is in format %d, and this judge reads only format %d; install a newer judge",
			*format, newestFormat)
	case *format < 1:
		return doc.Errorf("format", "there is no format %d; write format = %d", *format, newestFormat)
	}
	return err
}

// ReadAliases returns the aliases of the problem in fsys without loading it, so
// that they also name a problem that has an error. dir is the folder, for messages.
func ReadAliases(fsys fs.FS, dir string) ([]string, error) {
	f := Tree{fsys: fsys, shown: dir}
	data, err := f.configText()
	if err != nil {
		return nil, err
	}
	var head struct {
		Aliases []string `toml:"aliases"`
	}
	_, err = tomlfile.Peek(f.Show(ConfigFile), data, &head)
	return head.Aliases, err
}
