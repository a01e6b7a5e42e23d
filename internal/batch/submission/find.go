package submission

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// maxListed is the most files of a skipped folder that are listed one by one.
const maxListed = 100

// Rules say what counts as a submission.
type Rules struct {
	// Problem, if set, is the problem of every submission. One that is named after
	// another problem is skipped.
	Problem string

	// Identify returns the problem that a word names, or "". An error means that
	// the word is ambiguous.
	Identify func(word string) (string, error)

	// IsSource reports whether a file name is that of a source file.
	IsSource func(name string) bool

	// OneProgram reports whether the files of a folder make a single program.
	OneProgram func(name string, files Files) bool

	// Exclude maps each folder to skip to the reason.
	Exclude map[string]string
}

// A finder fills a Set. The layouts that it knows are in layout.go.
type finder struct {
	*Set
	Rules
	excluded map[string]string // Exclude, by real path
}

// Find lists the submissions in dir: WHO/PROBLEM.ext, PROBLEM/WHO.ext, or either
// with a folder of sources in place of the file. With Rules.Problem, any program is one.
func Find(dir string, rules Rules) (*Set, error) {
	resolved, err := fsutil.RealPath(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := finder{&Set{dir: resolved, root: root}, rules, map[string]string{}}
	for folder, reason := range rules.Exclude {
		if folder, err := fsutil.RealPath(folder); err == nil {
			f.excluded[folder] = reason
		}
	}
	if _, err := f.readDir("."); err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot read %s: %w", dir, fsutil.Cause(err))
	}
	f.scan()
	f.sort()
	return f.Set, nil
}

// children lists a folder. It skips junk and excluded folders, and does not return them.
func (f *finder) children(dir string) (nodes []node) {
	entries, err := f.readDir(dir)
	if err != nil {
		f.skip(dir, unreadable(err).Error())
	}
	for _, d := range entries {
		name := path.Join(dir, d.Name())
		if reason := cmp.Or(f.excluded[filepath.Join(f.dir, name)], junkReason(d.Name(), d.IsDir())); reason == "" {
			nodes = append(nodes, node{d, name})
		} else if d.Name() != ".git" {
			f.skip(name, reason)
		}
	}
	return nodes
}

// add records a file or folder as a submission, or skips it if it cannot be one.
// A link is followed only into authorDir, the folder that is the author's alone, if any.
func (f *finder) add(n node, author, problem, authorDir string) {
	if f.Problem != "" && problem != f.Problem {
		f.skipAll(n, fmt.Sprintf("named after the problem %q, and --problem names another", problem))
		return
	}
	if n.IsDir() {
		f.addFolder(n.path, author, problem)
		return
	}
	target, mode := n.path, n.Type()
	if mode == fs.ModeSymlink && authorDir != "" {
		resolved, _ := fsutil.RealPath(filepath.Join(f.dir, n.path)) // "" for a broken link
		if rest, ok := strings.CutPrefix(resolved, filepath.Join(f.dir, authorDir)+"/"); ok {
			target, mode = authorDir+"/"+rest, 0
		}
	}
	if reason := f.whyNotProgram(target, mode); reason != "" {
		f.skip(n.path, reason)
		return
	}
	f.record(Entry{Author: author, Problem: problem, rawPath: n.path, target: target})
}

func (f *finder) addFolder(dir, author, problem string) {
	files, omitted, err := f.walk(dir)
	switch {
	case err != nil:
		f.skip(dir, err.Error())
	case !slices.ContainsFunc(files, f.IsSource):
		f.skip(dir, "the folder holds no source in a known language")
	default:
		f.Skipped = append(f.Skipped, omitted...)
		f.record(Entry{Author: author, Problem: problem, Folder: true, rawPath: dir, target: dir})
	}
}

func (f *finder) record(e Entry) {
	e.Path, e.Author = validUTF8(e.rawPath), norm.NFC.String(validUTF8(e.Author))
	f.Entries = append(f.Entries, e)
}

// whyNotProgram returns "" for a readable source file or executable, and else the reason.
func (f *finder) whyNotProgram(name string, mode fs.FileMode) string {
	if reason := whyNotRegular(mode); reason != "" {
		return reason
	}
	file, err := f.open(name)
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	if f.IsSource(name) {
		return ""
	}
	var head [4]byte
	n, _ := file.Read(head[:]) // after an error no magic number matches
	const script, elf, machO = "#!", "\x7fELF", "\xcf\xfa\xed\xfe"
	for _, magic := range []string{script, elf, machO} {
		if strings.HasPrefix(string(head[:n]), magic) && path.Ext(name) != ".o" {
			return ""
		}
	}
	return "not a source in a known language, nor an executable; languages.toml can add one"
}

// skipAll skips a file, or each file of a folder.
func (f *finder) skipAll(n node, reason string) {
	if !n.IsDir() {
		f.skip(n.path, cmp.Or(whyNotRegular(n.Type()), reason))
		return
	}
	files, omitted, err := f.walk(n.path)
	if err != nil || len(files) == 0 || len(files)+len(omitted) > maxListed {
		f.skip(n.path, reason)
		return
	}
	for _, file := range files {
		f.skip(file, reason)
	}
	f.Skipped = append(f.Skipped, omitted...)
}

func (f *finder) skip(name, reason string) {
	f.Skipped = append(f.Skipped, result.Skipped{Path: validUTF8(name), Reason: reason})
}
