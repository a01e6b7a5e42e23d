package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
)

const nextPassName = "nextpass.in"

// A Pass is what an ICPC tool has left for one run of a program in a multi-pass problem.
// It is never changed, so a pass can be run again from the same start.
type Pass struct {
	Input    []byte       // nil in the first pass, which reads the test
	feedback fstest.MapFS // the rest of the feedback folder
}

// restore puts the files of earlier passes into a command's feedback folder. They count
// against its scratch limit, so that they cannot grow with each pass.
func (p *Pass) restore(c *command) {
	for name, file := range p.feedback {
		c.scratch.names[path.Join(feedbackName, name)] = file
	}
}

// added returns what this pass added to a message file, of which text is the start.
func (p *Pass) added(name, text string) string {
	if p == nil || p.feedback[name] == nil {
		return text
	}
	earlier := string(bytes.TrimSpace(p.feedback[name].Data))
	if rest, ok := strings.CutPrefix(text+"\n", earlier+"\n"); ok {
		return strings.TrimSpace(rest)
	}
	return text
}

// nextPass returns the pass that a tool asks for, or nil. pass is the one that has just ended,
// and nil in a problem with only one. The folder is a copy with no links and no special files.
func (f feedbackDir) nextPass(pass *Pass, code int) (*Pass, error) {
	_, err := os.Lstat(filepath.Join(string(f), nextPassName))
	switch {
	case err != nil, pass == nil && code != icpcAccepted:
		return nil, nil
	case pass == nil:
		return nil, errors.New("it wrote nextpass.in, but the problem has one pass; set passes in problem.toml, or type: multi-pass in problem.yaml")
	case code != icpcAccepted:
		return nil, fmt.Errorf("it wrote nextpass.in and ended with exit code %d; write that file only to accept a pass, with 42", code)
	}
	files, dir := fstest.MapFS{}, os.DirFS(string(f))
	err = fs.WalkDir(dir, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if files[name] = (&fstest.MapFile{Mode: d.Type()}); !d.IsDir() {
			files[name].Data, err = fs.ReadFile(dir, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot keep its feedback folder for the next pass: %w", err)
	}
	next := &Pass{Input: files[nextPassName].Data, feedback: files}
	delete(files, nextPassName)
	return next, nil
}
