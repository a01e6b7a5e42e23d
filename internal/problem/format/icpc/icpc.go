// Package icpc reads the problem package format of the ICPC, Kattis and DOMjudge:
// the legacy version, 2025-09, and the drafts between them.
//
// Published packages mix the versions, so either spelling of a file or a key is
// accepted wherever that is unambiguous. An unsupported feature is an error if it
// would change a verdict, a warning if it changes only scores, and a verify warning
// if only `judge verify` would use it.
package icpc

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

const (
	configFile   = "problem.yaml"
	domjudgeFile = "domjudge-problem.ini"
)

// Is reports whether a folder with these entries is an ICPC package.
func Is(names []string) bool {
	return slices.Contains(names, configFile) || slices.Contains(names, domjudgeFile)
}

type reader struct {
	*common.Reader
	config    config
	ini       map[string]string
	constants *constants // nil if there are none
	sources   fs.FS      // FS with the constants filled in

	legacy, scoring, interactive bool
	multiPass                    bool
	customValidator              bool            // the package has its own output validator
	validatorScores              bool            // and that validator gives scores
	inputValidatorNames          map[string]bool // with and without their extensions
	dataEntries                  int             // counted under data/ so far
}

// Read reads an ICPC package.
func Read(base *common.Reader) error {
	r := &reader{Reader: base}
	r.MaxText = 4 * units.MiB
	if r.CheckFile("problem.yml") == nil {
		r.WarnAt("problem.yml", "not read; the package's settings belong in %s", configFile)
	}
	err := common.Steps(r.readConfig, r.readLimits, r.readStatements, r.readIncludes, r.readOutputValidators, r.readPasses,
		r.readInputValidators, r.warnStaticValidator, r.readData, r.readSubmissions)
	if err == nil {
		r.planTimeLimit()
		r.chooseReference()
	}
	return err
}

// list joins the entries of some folders, without the names that the format reserves.
func (r *reader) list(dirs ...string) (all []problem.Entry, err error) {
	for _, dir := range dirs {
		entries, err := r.Entries(dir, func(name string) bool {
			return (fsutil.Dotfile | fsutil.Metadata).Matches(name) || strings.HasPrefix(name, "-")
		})
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// readStatements finds the Markdown statements, the only ones that judge can show.
func (r *reader) readStatements() error {
	entries, err := r.list("problem_statement", "statement")
	r.Problem.Statements = map[string]problem.File{}
	for _, e := range entries {
		switch parts := strings.Split(e.Name, "."); {
		case e.IsDir:
		case e.Name == "problem.md":
			r.Problem.Statements["en"] = *r.File(e.Path)
		case len(parts) == 3 && parts[0] == "problem" && parts[2] == "md":
			r.Problem.Statements[parts[1]] = *r.File(e.Path)
		}
	}
	return err
}
