package icpc

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/judge/judge/internal/base/units"
)

// A constant maps its variants to their text. The default variant is "value".
type constant map[string]string

func (c *constant) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*c = constant{"value": n.Value}
		return nil
	}
	return n.Decode((*map[string]string)(c))
}

// maxFilled bounds a file whose constants are filled in. No program may be that large.
const maxFilled = 64 * units.MiB

// constants replaces {{name}} and {{name.variant}} in a text.
type constants struct {
	replacer *strings.Replacer
	longest  int64 // the length of the longest value
}

func newConstants(byName map[string]constant) *constants {
	c := &constants{}
	var pairs []string
	for name, variants := range byName {
		for variant, text := range variants {
			pairs, c.longest = append(pairs, "{{"+name+"."+variant+"}}", text), max(c.longest, int64(len(text)))
			if variant == "value" {
				pairs = append(pairs, "{{"+name+"}}", text)
			}
		}
	}
	c.replacer = strings.NewReplacer(pairs...)
	return c
}

// fill returns text as it is if c is nil.
func (c *constants) fill(text []byte) ([]byte, error) {
	if c == nil {
		return text, nil
	}
	if int64(bytes.Count(text, []byte("{{")))*c.longest > maxFilled {
		return nil, errors.New("its constants make it too large")
	}
	return []byte(c.replacer.Replace(string(text))), nil
}

// constantsFS fills in the constants of each file that is opened.
type constantsFS struct {
	fsys      fs.FS
	constants *constants
}

func (f constantsFS) Open(name string) (fs.File, error) {
	info, err := fs.Stat(f.fsys, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir(), info.Size() > maxFilled:
		return f.fsys.Open(name)
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	data, err := fs.ReadFile(f.fsys, name)
	if err != nil {
		return nil, err
	}
	if data, err = f.constants.fill(data); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	base := path.Base(name)
	return fstest.MapFS{base: {Data: data, Mode: info.Mode()}}.Open(base)
}
