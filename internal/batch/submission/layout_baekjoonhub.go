package submission

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/lazy"
)

// baekjoonProblem matches a problem's folder, such as "1000. A＋B".
var baekjoonProblem = lazy.Regexp(`\A(\d+)\.`)

func isBaekjoonFolder(n node) bool { return n.IsDir() && norm.NFC.String(n.Name()) == "백준" }

// baekjoonFolders returns a repository's 백준, or its LANGUAGE/백준 for each language.
func (f *finder) baekjoonFolders(repo string) (found []node) {
	for _, n := range f.list(repo) {
		if isBaekjoonFolder(n) {
			found = append(found, n)
		} else if n.IsDir() && f.isLanguageFolder(repo, n.Name()) {
			found = append(found, slices.DeleteFunc(f.list(n.path), func(n node) bool { return !isBaekjoonFolder(n) })...)
		}
	}
	return found
}

// isLanguageFolder tells a folder for a language from a person's, which could hold 백준 too.
func (f *finder) isLanguageFolder(repo, name string) bool {
	_, err := f.Builder.Languages.ID(strings.TrimRight(name, "0123456789 "))
	return err == nil || repo != "." && f.hasGitFiles(repo)
}

// isBaekjoonHub also knows a repository that has only other sites' problems, so that none of those is graded.
func (f *finder) isBaekjoonHub(n node) bool {
	return n.IsDir() && (len(f.baekjoonFolders(n.path)) > 0 || slices.ContainsFunc(f.list(n.path), func(site node) bool {
		return site.IsDir() && slices.Contains([]string{"프로그래머스", "SWEA"}, norm.NFC.String(site.Name()))
	}))
}

// readBaekjoonHub reads a folder of repositories that BaekjoonHub wrote, or one of them.
func (f *finder) readBaekjoonHub(top []node) (rest []node) {
	if slices.ContainsFunc(top, isBaekjoonFolder) {
		f.addSolutions(".", f.name)
		return nil
	}
	for _, n := range top {
		if f.isBaekjoonHub(n) {
			f.addSolutions(n.path, n.Name())
		} else {
			rest = append(rest, n)
		}
	}
	return rest
}

// addSolutions adds each 백준/TIER/NUMBER. TITLE/ whose number is a wanted problem's id or alias.
func (f *finder) addSolutions(repo, author string) {
	others := 0
	for _, site := range f.baekjoonFolders(repo) {
		for _, tier := range f.list(site.path) {
			for _, n := range f.list(tier.path) {
				m := baekjoonProblem().FindStringSubmatch(n.Name())
				if m == nil || !n.IsDir() {
					continue
				}
				switch id, err := f.Identify(m[1]); {
				case err != nil:
					f.skip(n.path, "ambiguous: "+err.Error())
				case id == "" || f.Problem != "" && id != f.Problem:
					others++
				default:
					f.addFor(f.owner(n.path, author, ""), id)
				}
			}
		}
	}
	if others > 0 {
		f.skip(repo, fmt.Sprintf("%s whose number is no id or alias of a problem being graded", display.Count(others, "solution")))
	}
	f.addUngraded(&person{name: author, path: repo}, f.Problem, errors.New("no folder in 백준 has the number of a problem being graded"))
}
