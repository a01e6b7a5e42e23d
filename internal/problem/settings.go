package problem

import (
	"fmt"
	"io/fs"

	"github.com/judge/judge/internal/base/units"
)

// ReadSettings reads a file that describes a problem. It refuses one that would
// block, or that is far larger than any real one.
func ReadSettings(fsys fs.FS, name string) ([]byte, error) {
	const most = 16 * units.MiB
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > most {
		return nil, fmt.Errorf("%s must be a file of at most %s", name, units.Size(most))
	}
	return fs.ReadFile(fsys, name)
}
