package suite

import (
	"fmt"
	"io/fs"
	"testing/fstest"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// Given returns what a submission gets besides this input: its arguments, and the
// files in its working folder or nil.
func (d Data) Given() (args []string, files fs.FS, err error) {
	if folder := d.rules.Files; folder != nil {
		read, err := program.ReadFiles(folder.FS, folder.Path)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the test's files: %w", err)
		}
		files = fstest.MapFS(read)
	}
	return d.rules.ProgramArgs, files, nil
}

// givenKey stands for what Given returns, and is "" if that is nothing.
func givenKey(rules problem.Rules) string {
	key := ""
	if len(rules.ProgramArgs) > 0 {
		key = fmt.Sprintf("%q", rules.ProgramArgs)
	}
	if rules.Files != nil {
		key += folderKey(rules.Files.FS, rules.Files.Path)
	}
	return key
}

func folderKey(fsys fs.FS, dir string) string {
	files, err := program.ReadFiles(fsys, dir)
	if err != nil {
		return err.Error() // whatever uses the folder fails too
	}
	return files.Digest()
}
