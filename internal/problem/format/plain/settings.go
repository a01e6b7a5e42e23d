package plain

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

// taskFile describes a task of task-maker or CMS, whose tests are in input/ and output/.
const taskFile = "task.yaml"

type task struct {
	Title      string  `yaml:"title"`
	Time       float64 `yaml:"time_limit"`   // seconds
	Memory     float64 `yaml:"memory_limit"` // MiB
	OldTime    float64 `yaml:"timeout"`
	OldMemory  float64 `yaml:"memlimit"`
	InputFile  *string `yaml:"infile"`
	OutputFile *string `yaml:"outfile"`
}

// readSettings takes the limits from task.yaml, and warns of whatever else shows that
// the folder was made for a tool that judges differently.
func readSettings(r *common.Reader) error {
	entries, err := r.List(".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == taskFile:
			if err := readTask(r); err != nil {
				return r.Wrap(name, err)
			}
		case isChecker(name, entry.IsDir()):
			r.WarnAt(name, "not used: a plain folder's outputs are compared as tokens, unless a problem.toml names a checker or an interactor%s", problem.NoChecker)
		case slices.Contains(strings.Fields(".yaml .yml .json .toml .conf .cfg .ini .xml .properties"), path.Ext(name)):
			text, _ := r.ReadText(name) // a file that cannot be read states nothing
			if setting := judgingSetting().Find(text); setting != nil {
				r.WarnAt(name, "not read, though it has %.60q: this is judged as a plain folder, with its default limits and comparison; "+
					"judge with --time-limit and --memory-limit, or write a problem.toml", strings.TrimSpace(string(setting)))
			}
		}
	}
	if text, _ := r.ReadText(".timelimit"); len(text) > 0 {
		r.WarnAt(".timelimit", "not read in a plain folder; judge with --time-limit")
	}
	return nil
}

// judgingSetting matches a limit or a checker as judges' files spell them, such as
// Hydro's config.yaml, DMOJ's init.yml, UOJ's problem.conf and TPS's problem.json.
var judgingSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(time|mem|memory)[_-]?limit.*|^[ \t"-]*(time|memory|checker|interactor|interactive|test_cases|subtasks)"?[ \t]*[:=].*`)
})

func isChecker(name string, isDir bool) bool {
	if isDir {
		return slices.Contains([]string{"check", "cor", "checker", "output_validator", "output_validators"}, name)
	}
	ext := path.Ext(name)
	return slices.Contains([]string{".cpp", ".cc", ".c", ".py"}, ext) &&
		slices.Contains([]string{"checker", "chk", "spj", "interactor"}, strings.TrimSuffix(name, ext))
}

func readTask(r *common.Reader) error {
	const maxSeconds, maxMiB = 24 * 60 * 60, 1 << 20
	var t task
	text, err := r.ReadText(taskFile)
	if err == nil {
		_, err = common.DecodeYAML(text, &t)
	}
	if err != nil {
		return err
	}
	p, seconds, mebibytes := r.Problem, cmp.Or(t.Time, t.OldTime), cmp.Or(t.Memory, t.OldMemory)
	if ok := (seconds == 0 || seconds >= 0.001 && seconds <= maxSeconds) && (mebibytes == 0 || mebibytes >= 1 && mebibytes <= maxMiB); !ok {
		return fmt.Errorf("time_limit is in seconds, from 0.001 to %d, and memory_limit in MiB, from 1 to %d", maxSeconds, maxMiB)
	}
	p.Title = t.Title
	p.Limits.Time = cmp.Or(time.Duration(seconds*float64(time.Second)+0.5), p.Limits.Time)
	p.Limits.Memory = cmp.Or(int64(mebibytes*float64(units.MiB)), p.Limits.Memory)
	if err := p.UseFiles(problem.IO{Input: *cmp.Or(t.InputFile, new("")), Output: *cmp.Or(t.OutputFile, new(""))}); err != nil {
		return fmt.Errorf("infile and outfile: %w", err)
	}
	if seconds == 0 && mebibytes == 0 {
		r.WarnAt(taskFile, "it states no time_limit and no memory_limit, so the defaults apply")
		return nil
	}
	unread := "subtasks and graders are not used"
	if t.InputFile == nil || t.OutputFile == nil { // to CMS, that means input.txt or output.txt
		unread += ", and programs " + p.IO.String() + " unless infile and outfile name files"
	}
	read := "limits"
	if p.IO.UsesFiles() {
		read = "file names and the limits"
	}
	r.WarnAt(taskFile, "only the %s are read (%s and %s): %s", read, units.Duration(p.Limits.Time), units.Size(p.Limits.Memory), unread)
	return nil
}
