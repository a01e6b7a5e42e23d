package program

import (
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// A role is what a file's path in a submitted folder says that it is. Of two entry points,
// the one with the lower role counts.
type role int

const (
	roleProgram role = iota
	roleCopy         // sol_old.py beside sol.py
	roleHelper       // gen.py
	roleTool         // scripts/gen.py
	roleTest         // tests/sum.py, test_sum.py
	roleOutput       // build/generated.c
	roleOtherProblem
)

var (
	folderRoles = map[role]string{
		roleCopy:   "old backup backups bak",
		roleTool:   "script scripts tool tools example examples doc docs bench benches benchmark benchmarks gradle",
		roleTest:   "test tests testing unittest unittests __tests__ spec",
		roleOutput: "build dist out obj debug release",
	}
	testName   = lazy.Regexp(`\A(?i:tests?[-_.].+|.+[-_.](?:tests?|spec)|conftest)\z|\ATest[A-Z]|[a-z0-9]Test(?:s|er)?\z`)
	helperName = lazy.Regexp(`(?i)\A(?:(?:gen|generate|generator|brute|naive|stress|check|checker|validator|bench|benchmark|tests?|tester|` +
		`grader|autograder|setup|build|template|scratch|tempCodeRunnerFile)(?:[-_\d].*)?|.*\.(?:config|gradle))\z`)
	// copyMark matches what people, browsers and file managers add to the name of a copy.
	copyMark = lazy.Regexp(`(?i)\A(?:copy of |old[-_ ])|(?:[-_ .]+(?:old|bak|backup|copy|orig|prev|draft|복사본|사본)[-_ ]?\d*| ?\(\d+\))+\z`)
)

// stemOf returns a file's name without its extension, and a notebook's without both.
func stemOf(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(name), path.Ext(name)), ".ipynb")
}

// ProblemOf returns the problem that a path is named after, or "": by the first folder that
// names one, or else by the file, so that "MaxSum.java" and "max_sum (1).py" both name maxsum.
func ProblemOf(name string, identify func(word string) string) string {
	words := strings.Split(name, "/")
	words[len(words)-1] = stemOf(name)
	for _, word := range words {
		bare := copyMark().ReplaceAllString(strings.TrimSuffix(word, ".zip"), "")
		for _, form := range slices.Compact([]string{word, bare, strings.NewReplacer("_", "", "-", "", " ", "").Replace(bare)}) {
			if id := identify(form); id != "" {
				return id
			}
		}
	}
	return ""
}

func (s *snapshot) problemOf(name string) string {
	return ProblemOf(strings.TrimPrefix(name, s.spec.Path+"/"), func(word string) string {
		if s.spec.Identify != nil {
			return s.spec.Identify(word)
		}
		if strings.EqualFold(word, s.spec.Problem) {
			return s.spec.Problem
		}
		return ""
	})
}

// roles returns the role of each of the folder's files.
func (s *snapshot) roles() map[string]role {
	stems := map[string]bool{}
	for _, name := range s.listed {
		stems[path.Join(path.Dir(name), stemOf(name))+path.Ext(name)] = true
	}
	roles := map[string]role{}
	for _, name := range s.listed {
		stem, problem := stemOf(name), s.problemOf(name)
		original := copyMark().ReplaceAllString(stem, "")
		switch {
		case problem != "" && problem != s.spec.Problem:
			roles[name] = roleOtherProblem
		case original != stem && stems[path.Join(path.Dir(name), original)+path.Ext(name)]:
			roles[name] = roleCopy
		case s.problemOf(path.Base(name)) == s.spec.Problem:
		case testName().MatchString(stem):
			roles[name] = roleTest
		case helperName().MatchString(stem):
			roles[name] = roleHelper
		}
		for folder := range strings.SplitSeq(path.Dir(strings.TrimPrefix(name, s.spec.Path+"/")), "/") {
			if folder == "main" {
				break // below Maven's src/main are packages, such as com/example
			}
			for r, folders := range folderRoles {
				if slices.Contains(strings.Fields(folders), strings.ToLower(folder)) && s.problemOf(folder+"/") != s.spec.Problem {
					roles[name] = max(roles[name], r)
				}
			}
		}
	}
	return roles
}

// sharedFolders counts the folders that hold both files.
func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}
