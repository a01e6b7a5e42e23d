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
// starts it. A folder's main script becomes its run script. Where
// reading fails, the files are as they were, and the build says why.
func (r *reader) withShebangs(e problem.Entry) fs.FS {
	if !e.IsDir {
		if !isBash(e) || !r.lacksShebang(e.Path) {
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
	main := mainScript(inside)
	bare := slices.DeleteFunc(slices.Clone(inside), func(f problem.Entry) bool {
		return f.Name != "build" && f.Name != "run" && f.Name != main || !r.lacksShebang(f.Path)
	})
	if len(bare) == 0 && main == "" {
		return r.sources
	}
	files, err := program.ReadFiles(r.sources, e.Path)
	if err != nil {
		return r.sources
	}
	shebang := posixShebang
	if main != "" {
		shebang, files["run"] = bashShebang, files[main]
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

func isBash(e problem.Entry) bool { return path.Ext(e.Name) == ".sh" || path.Ext(e.Name) == ".bash" }

// mainScript returns the name of the Bash script that starts a folder with these files:
// main.sh, or the only one. It returns "" if the folder may hold another kind of program.
func mainScript(files []problem.Entry) string {
	var scripts []string
	for _, f := range files {
		if isBash(f) {
			scripts = append(scripts, f.Name)
		} else if path.Ext(f.Name) != "" || f.Name == "build" || f.Name == "run" {
			return ""
		}
	}
	switch {
	case len(scripts) == 1:
		return scripts[0]
	case slices.Contains(scripts, "main.sh"):
		return "main.sh"
	}
	return ""
}

// lacksShebang reports whether a file is text with no #! line.
func (r *reader) lacksShebang(name string) bool {
	head := r.head(name)
	return len(head) > 0 && !bytes.HasPrefix(head, []byte("#!")) && bytes.IndexByte(head, 0) < 0
}
