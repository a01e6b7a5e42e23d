package icpc

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"testing/fstest"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// The format says which shell reads a script, so one need not have a #! line.
const (
	posixShebang = "#!/bin/sh\n"           // for build and run
	bashShebang  = "#!/usr/bin/env bash\n" // for NAME.sh
)

// withShebangs returns the files of a program, with a #! line in each shell script that
// starts it. If a folder's only program is NAME.sh, that is its run script. Where
// reading fails, the files are as they were, and the build says why.
func (r *reader) withShebangs(e problem.Entry) fs.FS {
	if !e.IsDir {
		if path.Ext(e.Name) != ".sh" || !r.lacksShebang(e.Path) {
			return r.sources
		}
		text, err := r.ReadText(e.Path)
		if err == nil {
			text, err = r.constants.fill(text)
		}
		if err != nil {
			return r.sources
		}
		return fstest.MapFS{e.Path: {Data: append([]byte(bashShebang), text...)}}
	}

	inside, _ := r.list(e.Path)
	inside = slices.DeleteFunc(inside, func(f problem.Entry) bool { return f.IsDir || isNotProgram(f) })
	isLoneScript := len(inside) == 1 && path.Ext(inside[0].Name) == ".sh"
	bare := slices.DeleteFunc(slices.Clone(inside), func(f problem.Entry) bool {
		return f.Name != "build" && f.Name != "run" && !isLoneScript || !r.lacksShebang(f.Path)
	})
	if len(bare) == 0 && !isLoneScript {
		return r.sources
	}
	files, err := program.ReadFiles(r.sources, e.Path)
	if err != nil {
		return r.sources
	}
	shebang := posixShebang
	if isLoneScript {
		shebang, files["run"] = bashShebang, files[inside[0].Name]
	}
	for _, f := range bare {
		files[f.Name].Data = append([]byte(shebang), textfile.Decode(files[f.Name].Data)...)
	}
	moved := fstest.MapFS{}
	for name, file := range files {
		moved[path.Join(e.Path, name)] = file
	}
	return moved
}

// lacksShebang reports whether a file is text with no #! line.
func (r *reader) lacksShebang(name string) bool {
	head := r.head(name)
	return len(head) > 0 && !bytes.HasPrefix(head, []byte("#!")) && bytes.IndexByte(head, 0) < 0
}
