// Package formattest makes packages in memory for the readers' tests.
package formattest

import (
	"io/fs"
	"strings"
	"testing/fstest"
)

// Files returns an empty file for each valid path in the space-separated list
// empty, and the files that follow as pairs of path and text.
func Files(empty string, pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name := range strings.FieldsSeq(empty) {
		if fs.ValidPath(name) && name != "." {
			fsys[name] = &fstest.MapFile{}
		}
	}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return fsys
}
