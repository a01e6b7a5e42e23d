// Package format detects the format of a problem's folder or zip file, and reads
// the problem in place. The rest of judge sees only a [problem.Problem].
//
// To add a format:
//
//  1. Write a package below this one with two functions. Is recognises the format
//     by the names in a folder, and Read fills in the problem of a [common.Reader].
//     Package libchecker is a short example.
//  2. Add a line to the formats table.
//  3. Describe the format in docs/formats.md, and add a script to
//     cmd/judge/testdata/script.
//
// A format's quirks stay in its reader. Express each as a general setting of the
// problem, or as a small adapter such as [problem.Filter] or
// [problem.ExtraComparison]; never branch on the format's name elsewhere. A feature
// that judge lacks is an error if it would change a verdict, and otherwise a warning.
package format

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/icpc"
	"github.com/judge/judge/internal/problem/format/libchecker"
	"github.com/judge/judge/internal/problem/format/plain"
	"github.com/judge/judge/internal/problem/format/polygon"
	"github.com/judge/judge/internal/problem/format/testcaseac"
)

// A format is another tool's layout for a problem.
type format struct {
	name string
	is   func(names []string) bool
	read common.ReadFunc
}

// formats are tried in order, so the most distinctive come first.
var formats = []format{
	{"ICPC", icpc.Is, icpc.Read},
	{"Polygon", polygon.Is, polygon.Read},
	{"Library Checker", libchecker.Is, libchecker.Read},
	{"testcase.ac", testcaseac.Is, testcaseac.Read},
}

// plainFolder is tried when no other format matches.
var plainFolder = &format{"plain folder", plain.Is, plain.Read}

// ErrNotProblem means that a folder or a zip file holds no problem at all, so a
// search may go on. A broken problem gives another error.
var ErrNotProblem = errors.New("not a problem")

// CollectionDirs are the folders, below a public collection's root, that hold thousands
// of problems named by their numbers.
var CollectionDirs = []string{"testcase/boj", "boj"}

func detect(names []string) *format {
	if i := slices.IndexFunc(formats, func(f format) bool { return f.is(names) }); i >= 0 {
		return &formats[i]
	}
	return nil
}

// IsPackage reports whether a folder with these entries is in another tool's format.
func IsPackage(names []string) bool {
	return !slices.Contains(names, problem.ConfigFile) && detect(names) != nil
}

// LooksLikeProblem reports whether a folder with these entries may hold a problem.
func LooksLikeProblem(names []string) bool {
	return slices.Contains(names, problem.ConfigFile) || IsPackage(names) || plainFolder.is(names)
}

// Read loads the problem in fsys, whose top entries are names. dir is the same folder
// on disk, or "" for a zip file. path is the folder or zip file as the user named it.
func Read(fsys fs.FS, names []string, id, dir, path string) (p *problem.Problem, err error) {
	var f *format
	switch {
	case !slices.Contains(names, problem.ConfigFile):
		f = cmp.Or(detect(names), plainFolder)
		if p, err = common.Read(f.read, fsys, id, dir); err == nil {
			err = p.FindSpec(fsys, dir)
		}
	case dir == "":
		f = &format{name: "zip file"}
		p, err = problem.Load(fsys, id, dir)
	default:
		return loadWithSamples(fsys, id, dir)
	}
	if errors.Is(err, plain.ErrNoTests) {
		what := "folder"
		if dir == "" {
			what = "zip file"
		}
		err = fmt.Errorf("the %s %q is %w: it has no %s, and is neither another tool's package nor a folder of inputs and answers",
			what, path, ErrNotProblem, problem.ConfigFile)
	}
	if err != nil {
		return nil, err
	}
	f.describe(p, path, dir != "")
	return p, nil
}

// Empty returns a plain folder with no tests yet, for a folder that is [ErrNotProblem].
func Empty(id, dir string) (*problem.Problem, error) {
	p := &problem.Problem{ID: id, Limits: plain.DefaultLimits, AnswersOptional: true}
	plainFolder.describe(p, dir, true)
	return p, p.FindSpec(os.DirFS(dir), dir)
}

// describe fills in what follows from the format that p was read from.
func (f *format) describe(p *problem.Problem, path string, onDisk bool) {
	p.Title, p.Dir, p.Format, p.Origin = cmp.Or(p.Title, p.ID), path, f.name, path+", "+f.name
	p.IndexGroups()
	p.ReadOnly, p.Advice = true, advice(f.name)
	if f != plainFolder {
		return
	}
	p.ReadOnly, p.Loose = !onDisk, onDisk
	p.Advice.AddTests = "save a sample in its folder as 1.in and 1.ans"
	p.Advice.AddValidator = "describe the input in " + problem.DefaultSpec + ", or give --validator PROGRAM"
	p.Advice.AddWrongSolution = "a " + problem.ConfigFile + " lets you add one as solutions/wa_NAME"
	p.Advice.NoAnswer = problem.SampleNoAnswer
	if p.Limits == plain.DefaultLimits {
		p.Origin += fmt.Sprintf(", by default %s and %s", units.Duration(p.Limits.Time), units.Size(p.Limits.Memory))
	}
}

// loadWithSamples loads a problem.toml. If its tests/ has none of the user's own, the stored
// tests are those that a plain folder would have, such as the ones in online-judge-tools' test/.
func loadWithSamples(fsys fs.FS, id, dir string) (*problem.Problem, error) {
	own := func(t problem.Test) bool { return t.Input != nil && !problem.IsAdded(t.Name) }
	p, err := problem.Load(fsys, id, dir)
	// A sample is in no group that has points. An interactive problem's is a dialogue, not an input.
	if err != nil || slices.ContainsFunc(p.Tests, own) || p.Scored() || p.ToolTakesPart() && len(p.Tests) > 0 {
		return p, err
	}
	samples, err := common.Read(plain.ReadTests, fsys, id, dir)
	switch {
	case errors.Is(err, plain.ErrNoTests):
	case err != nil:
		p.Warnings = append(p.Warnings, err.Error())
	case slices.ContainsFunc(samples.Tests, func(t problem.Test) bool {
		// A lone input beside problem.toml may be waiting for `judge add`, or have been added.
		return own(t) && (strings.Contains(t.Input.Path, "/") || t.Answer != nil && len(p.Tests) == 0)
	}):
		p.UseSamples(samples)
	}
	return p, nil
}

// advice is for a problem that has no problem.toml to edit.
func advice(format string) problem.Advice {
	return problem.Advice{
		AddTests:             "add some as its format (" + format + ") asks",
		AddReference:         "give --brute PROGRAM",
		AddValidator:         "add one in a language that judge has",
		AddWrongSolution:     "add a likely mistake or a slow method, marked as the package's format asks",
		NoAnswer:             ", and the package has no solution to write one; add either, or give --brute PROGRAM",
		CheckerFile:          "checker",
		ValidatorFile:        "validators",
		TimeLimit:            "the time limit",
		TimeLimitOrAllowance: "the time limit",
		MemoryLimit:          "the memory limit",
	}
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
