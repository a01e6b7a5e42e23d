package problem

import (
	"fmt"
	"io/fs"
	"strconv"

	"github.com/judge/judge/internal/base/tomlfile"
	"github.com/judge/judge/internal/base/units"
)

// ConfigFile is the file that makes a folder a problem.
const ConfigFile = "problem.toml"

const (
	newestFormat  = 1
	maxConfigSize = 4 * units.MiB
)

// config is problem.toml as written. A pointer is nil if its key is absent.
type config struct {
	Format      *int                       `toml:"format"`
	Title       string                     `toml:"title"`
	Aliases     []string                   `toml:"aliases"`
	Source      string                     `toml:"source"`
	TimeLimit   *amount                    `toml:"time_limit"`
	MemoryLimit *amount                    `toml:"memory_limit"`
	OutputLimit *amount                    `toml:"output_limit"`
	Reference   *string                    `toml:"reference"`
	Brute       *string                    `toml:"brute"`
	Validator   *string                    `toml:"validator"`
	Checker     checkerConfig              `toml:"checker"`
	Interactor  *interactorConfig          `toml:"interactor"`
	Generators  []generatorConfig          `toml:"generator"`
	Groups      []groupConfig              `toml:"group"`
	Languages   map[string]allowanceConfig `toml:"language"`
}

type checkerConfig struct {
	Kind       string   `toml:"kind"`
	IgnoreCase bool     `toml:"ignore_case"`
	Tolerance  *float64 `toml:"tolerance"`
	Program    string   `toml:"program"`
	Args       []string `toml:"args"`
	MaxScore   *float64 `toml:"max_score"`
}

type interactorConfig struct {
	Kind     string   `toml:"kind"`
	Program  string   `toml:"program"`
	Args     []string `toml:"args"`
	MaxScore *float64 `toml:"max_score"`
}

type generatorConfig struct {
	Name    string    `toml:"name"`
	Program string    `toml:"program"`
	Args    *[]string `toml:"args"`
	Count   int       `toml:"count"`
	Group   string    `toml:"group"`
}

type groupConfig struct {
	Name          string   `toml:"name"`
	Points        float64  `toml:"points"`
	Scoring       string   `toml:"scoring"`
	Requires      []string `toml:"requires"`
	Hidden        bool     `toml:"hidden"`
	ValidatorArgs []string `toml:"validator_args"`
}

type allowanceConfig struct {
	TimeFactor *float64 `toml:"time_factor"`
	TimeExtra  *amount  `toml:"time_extra"`
}

// An amount is a time or a size: a number, or text with a unit.
type amount string

func (a *amount) UnmarshalTOML(v any) error {
	switch v.(type) {
	case string, int64, float64:
		*a = amount(fmt.Sprint(v))
		return nil
	}
	return fmt.Errorf("expected a number, or a number and its unit in quotes, not %s", tomlfile.Describe(v))
}

// bare returns the number if it was written without a unit, and otherwise 0.
func (a amount) bare() float64 {
	n, _ := strconv.ParseFloat(string(a), 64)
	return n
}

func (f folder) configText() ([]byte, error) {
	info, err := fs.Stat(f.fsys, ConfigFile)
	if err != nil {
		return nil, f.explain(ConfigFile, err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxConfigSize {
		return nil, fmt.Errorf("%s must be a text file of at most %s", f.show(ConfigFile), units.Size(maxConfigSize))
	}
	data, err := fs.ReadFile(f.fsys, ConfigFile)
	if err != nil {
		return nil, f.explain(ConfigFile, err)
	}
	return data, nil
}

func (l *loader) readConfig() error {
	data, err := l.configText()
	if err != nil {
		return err
	}
	l.doc, err = tomlfile.Decode(l.show(ConfigFile), data, &l.config)
	doc, format := l.doc, l.config.Format
	if err != nil {
		// A newer format has keys that are unknown here; blame the format, not them.
		var head struct {
			Format *int `toml:"format"`
		}
		if doc, _ = tomlfile.Peek(l.show(ConfigFile), data, &head); doc == nil {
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
// that even a faulty problem answers to them. dir is the folder, for messages.
func ReadAliases(fsys fs.FS, dir string) ([]string, error) {
	f := folder{fsys: fsys, shown: dir}
	data, err := f.configText()
	if err != nil {
		return nil, err
	}
	var head struct {
		Aliases []string `toml:"aliases"`
	}
	_, err = tomlfile.Peek(f.show(ConfigFile), data, &head)
	return head.Aliases, err
}
