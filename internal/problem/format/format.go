// Package format tells which kind of problem a folder holds, and reads it in
// place. Each other tool's format has one reader in a package below this one,
// and one line in the table here. Nothing above this package knows formats.
package format

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/icpc"
	"github.com/judge/judge/internal/problem/format/libchecker"
	"github.com/judge/judge/internal/problem/format/plain"
	"github.com/judge/judge/internal/problem/format/polygon"
	"github.com/judge/judge/internal/problem/format/testcaseac"
)

// A Format is another tool's way to lay out a problem.
type Format struct {
	// Name is what a problem's origin calls it.
	Name string

	// Is reports whether a folder with these entries is in the format.
	Is func(names []string) bool

	// Read opens no test and builds no program. No link leads out of fsys. dir
	// is the same folder on disk, or "" inside a zip.
	Read func(fsys fs.FS, id, dir string) (*problem.Problem, error)
}

// formats are tried in order, so those with the surest signs come first.
var formats = []Format{
	{"ICPC", icpc.Is, icpc.Read},
	{"Polygon", polygon.Is, polygon.Read},
	{"Library Checker", libchecker.Is, libchecker.Read},
	{"testcase.ac", testcaseac.Is, testcaseac.Read},
}

const plainName = "plain folder"

// ErrUnknown means that a folder or a zip file holds no problem at all.
var ErrUnknown = errors.New("not a problem")

// CollectionDirs are the folders, below a public collection's root, that hold thousands
// of problems named by their numbers.
var CollectionDirs = []string{"testcase/boj", "boj"}

// Of returns the format of a folder with these entries, or nil. The judge's own
// folders and plain folders of tests have none.
func Of(names []string) *Format {
	for i := range formats {
		if formats[i].Is(names) && !slices.Contains(names, problem.ConfigFile) {
			return &formats[i]
		}
	}
	return nil
}

// Likely reports whether a folder with these entries looks like some problem.
func Likely(names []string) bool {
	return slices.Contains(names, problem.ConfigFile) || Of(names) != nil || plain.Is(names)
}

// Read loads whatever kind of problem fsys holds, whose entries are names. dir is
// as for [Format.Read]; place is the folder or the zip file as the user named it.
func Read(fsys fs.FS, names []string, id, dir, place string) (*problem.Problem, error) {
	f := Of(names)
	switch {
	case f != nil:
	case !slices.Contains(names, problem.ConfigFile):
		f = &Format{Name: plainName, Read: readPlain}
	case dir == "":
		f = &Format{Name: "zip file", Read: problem.Load}
	default:
		return problem.Load(fsys, id, dir)
	}
	p, err := f.Read(fsys, id, dir)
	if err != nil {
		return nil, err
	}
	if p.Title == "" {
		p.Title = id
	}
	p.ID, p.Dir, p.Format, p.Origin = id, place, f.Name, place+", "+f.Name
	p.ReadOnly, p.Advice = true, advice(f.Name)
	if f.Name == plainName {
		p.Origin += fmt.Sprintf(", by default %s and %s", units.Duration(p.Limits.Time), units.Size(p.Limits.Memory))
	}
	return p, nil
}

func readPlain(fsys fs.FS, id, dir string) (*problem.Problem, error) {
	p, err := plain.Read(fsys, id, dir)
	if errors.Is(err, plain.ErrNoTests) {
		return nil, ErrUnknown
	}
	return p, err
}

// Misnamed returns an entry that was probably meant to be problem.toml, or "".
func Misnamed(names []string) string {
	for _, name := range names {
		if strings.TrimSuffix(strings.ToLower(name), ".txt") == problem.ConfigFile && !slices.Contains(names, problem.ConfigFile) {
			return name
		}
	}
	return ""
}
