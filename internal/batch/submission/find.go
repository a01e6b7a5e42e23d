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

	"github.com/judge/judge/internal/base/archive"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/pick"
	"github.com/judge/judge/internal/result"
)

// maxListed is the most files of a skipped folder that are listed one by one.
const maxListed = 100

// Rules say what counts as a submission.
type Rules struct {
	// Picker finds the programs in one person's files. Its Problem, if set, is the
	// problem of every submission, and one that is named after another is skipped.
	pick.Picker

	// Layout is one of [Layouts], or "" for auto.
	Layout string

	// OnePerson settles a doubt about the layout in favour of single.
	OnePerson bool

	// Exclude maps each folder to skip to the reason.
	Exclude map[string]string
}

// A finder fills a Set. The layouts that it knows are in layout.go.
type finder struct {
	*Set
	Rules
	name     string            // of the folder, which is the author in the single layout
	excluded map[string]string // Exclude, by real path

	ungraded           []ungraded
	authorsHaveFolders bool // the named layout has seen WHO/PROBLEM
}

// Find lists the submissions in a folder or a zip file.
func Find(name string, rules Rules) (*Set, error) {
	rules.Layout = cmp.Or(rules.Layout, auto)
	f := finder{Set: &Set{picker: rules.Picker}, Rules: rules, excluded: map[string]string{}}
	if err := f.mount(name); err != nil {
		return nil, err
	}
	if _, err := fs.ReadDir(f.fsys, "."); err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot read %s: %w", name, fsutil.Cause(err))
	}
	if err := f.scan(); err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f.settleUngraded()
	f.sort()
	f.Skipped = slices.Compact(f.Skipped)
	return f.Set, nil
}

// mount opens the folder or the zip file.
func (f *finder) mount(name string) error {
	resolved, err := fsutil.RealPath(name)
	if err != nil {
		return err
	}
	f.name = filepath.Base(resolved)
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		f.name = trimExt(f.name)
		f.fsys, f.closer, err = archive.OpenWork(name, f.Builder.Encoding)
		return err
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return err
	}
	f.dir, f.fsys, f.closer = resolved, folderFS{root}, root
	for folder, reason := range f.Exclude {
		if folder, err := fsutil.RealPath(folder); err == nil {
			f.excluded[folder] = reason
		}
	}
	return nil
}

// list returns a folder's files and folders, without junk and what is excluded.
func (f *finder) list(dir string) []node {
	nodes, _, _ := f.readDir(dir) // children reports a failure
	return nodes
}

// children is list, and also skips what is excluded or cannot be read.
func (f *finder) children(dir string) []node {
	nodes, excluded, err := f.readDir(dir)
	if err != nil {
		f.skip(dir, err.Error())
	}
	f.Skipped = append(f.Skipped, excluded...)
	return nodes
}

func (f *finder) readDir(dir string) (nodes []node, excluded []result.Skipped, err error) {
	entries, err := fs.ReadDir(f.fsys, dir)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	for _, d := range entries {
		name := path.Join(dir, d.Name())
		reason := f.excluded[filepath.Join(f.dir, name)]
		if d.IsDir() && fsutil.IsReportFolder(f.fsys, name) {
			reason = "a folder of feedback pages"
		}
		if reason != "" {
			excluded = append(excluded, result.Skipped{Path: validUTF8(name), Reason: reason})
		} else if !isJunk(d.Name(), d.IsDir()) {
			nodes = append(nodes, node{d, name})
		}
	}
	return nodes, excluded, nil
}

// walk lists the files in a folder of one person's, named from below prefix, and those that
// are omitted. Of too many files, it keeps those that a program may need.
func (f *finder) walk(top, prefix string) (files []member, omitted []result.Skipped, err error) {
	sizes := map[member]int64{}
	visited := 0
	for dirs := []member{{prefix, top}}; len(dirs) > 0; dirs = dirs[1:] {
		nodes, excluded, err := f.readDir(dirs[0].path)
		if err != nil {
			return nil, nil, err
		}
		omitted = append(omitted, excluded...)
		for _, n := range nodes {
			m := member{path.Join(dirs[0].name, validUTF8(n.Name())), n.path}
			if n.IsDir() {
				if !fsutil.BuildFolder.Matches(n.Name()) {
					dirs = append(dirs, m)
				}
			} else if bytes, reason := whyOmitted(n); reason != "" {
				omitted = append(omitted, result.Skipped{Path: validUTF8(n.path), Reason: reason})
			} else {
				files, sizes[m] = append(files, m), bytes
			}
		}
		if visited += len(nodes); visited > maxVisited {
			return nil, nil, errTooLarge
		}
	}
	for _, spare := range []func(member) bool{
		func(member) bool { return false },
		func(m member) bool {
			return !f.isSource(m.name) && !f.Needs(m.name) || inBuildOutput().MatchString(m.name)
		},
		func(m member) bool { return !f.isCode(m.name) },
	} {
		var size int64
		files = slices.DeleteFunc(files, spare)
		for _, m := range files {
			size += sizes[m]
		}
		if size <= MaxBytes && len(files) <= maxFiles && (len(files) > 0 || len(sizes) == 0) {
			return files, omitted, nil
		}
	}
	return nil, nil, errTooLarge
}

var inBuildOutput = lazy.Regexp(`(?:\A|/)(?:build|out|dist|bin|obj)/`)

// whyOmitted returns the size of one of a person's files, or why it is not read.
func whyOmitted(n node) (size int64, reason string) {
	info, err := n.Info()
	switch {
	case err != nil:
		return 0, unreadable(err).Error()
	case archive.Fault(info) != nil:
		return 0, unreadable(archive.Fault(info)).Error()
	case n.Type() == fs.ModeSymlink:
		return 0, "a link in a folder of sources, which is not followed"
	case !n.Type().IsRegular():
		return 0, whyNotRegular(n.Type())
	case isDocument(n.Name()):
		return 0, ""
	case info.Size() > MaxBytes:
		return 0, errTooLarge.Error()
	}
	return info.Size(), ""
}

// followWithin returns the file that a link leads to if that lies in dir, or "".
func (f *finder) followWithin(link, dir string) string {
	target := ""
	if f.dir != "" {
		target, _ = fsutil.RealPath(filepath.Join(f.dir, link)) // "" for a broken link
		target = strings.TrimPrefix(target, f.dir+"/")
	} else if to, err := fs.ReadLink(f.fsys, link); err == nil && !strings.Contains(to, "/") {
		// Only a file beside the link is surely reached through no other link.
		if info, err := fs.Lstat(f.fsys, path.Join(path.Dir(link), to)); err == nil && info.Mode().IsRegular() {
			target = path.Join(path.Dir(link), to)
		}
	}
	if !strings.HasPrefix(target, dir+"/") {
		return ""
	}
	return target
}

// isSource reports whether a file name is that of a source file.
func (f *finder) isSource(name string) bool {
	return f.Builder.Languages.ForFile(name) != "" || f.Lang != "" && !strings.EqualFold(path.Ext(name), ".md") && !isDocument(name)
}

// isCode reports whether a file is named as a source or a header is, whatever --lang says.
func (f *finder) isCode(name string) bool { return f.Builder.Languages.IsCode(name) }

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
	if f.isSource(name) {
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
	files, omitted, err := f.walk(n.path, "")
	if err != nil || len(files) == 0 || len(files)+len(omitted) > maxListed {
		f.skip(n.path, reason)
		return
	}
	for _, file := range files {
		f.skip(file.path, reason)
	}
	f.Skipped = append(f.Skipped, omitted...)
}

func (f *finder) skipEach(nodes []node, reason string) {
	for _, n := range nodes {
		f.skip(n.path, reason)
	}
}

func (f *finder) skip(name, reason string) {
	f.Skipped = append(f.Skipped, result.Skipped{Path: validUTF8(name), Reason: reason})
}
