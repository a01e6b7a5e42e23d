package icpc

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"go.yaml.in/yaml/v3"
)

// A constant maps its variants to their text. The plain one is "value".
type constant map[string]string

func (c *constant) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*c = constant{"value": n.Value}
		return nil
	}
	return n.Decode((*map[string]string)(c))
}

// filledFS replaces {{name}} and {{name.variant}} in the files that are opened.
type filledFS struct {
	fsys     fs.FS
	replacer *strings.Replacer
	growth   int64 // the longest value
}

func withConstants(fsys fs.FS, constants map[string]constant) fs.FS {
	f := filledFS{fsys: fsys}
	var pairs []string
	for name, variants := range constants {
		for variant, text := range variants {
			pairs, f.growth = append(pairs, "{{"+name+"."+variant+"}}", text), max(f.growth, int64(len(text)))
			if variant == "value" {
				pairs = append(pairs, "{{"+name+"}}", text)
			}
		}
	}
	f.replacer = strings.NewReplacer(pairs...)
	return f
}

func (f filledFS) Open(name string) (fs.File, error) {
	info, err := fs.Stat(f.fsys, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir(), info.Size() > 16*maxText: // no program may be that large
		return f.fsys.Open(name)
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	data, err := fs.ReadFile(f.fsys, name)
	if err != nil {
		return nil, err
	}
	text := string(data)
	if int64(strings.Count(text, "{{"))*f.growth > 16*maxText {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errSwollen}
	}
	base := path.Base(name)
	return fstest.MapFS{base: {Data: []byte(f.replacer.Replace(text)), Mode: info.Mode()}}.Open(base)
}

var errSwollen = errors.New("its constants make it too large")
