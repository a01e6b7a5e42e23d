package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/archive"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format"
)

// Holds reports whether a folder looks like a problem in some format.
func Holds(dir string) bool {
	names, _ := entryNames(dir) // a folder that cannot be listed holds none
	return format.LooksLikeProblem(names)
}

// FindOrEmpty is Find, but takes a folder that holds no problem for one with no tests yet.
func (c Catalog) FindOrEmpty(name string) (*problem.Problem, error) {
	p, err := c.Find(name)
	if errors.Is(err, format.ErrNotProblem) && isRealDir(name+"/") {
		return c.complete(format.Empty(folderID(name), filepath.Clean(name)))
	}
	return p, err
}

func (c Catalog) byPath(name string) (*problem.Problem, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if b := c.builtin(filepath.Base(name)); b != nil {
			return nil, fmt.Errorf("there is no folder %q; for the built-in problem, write %q with no slash", name, b.ID)
		}
		if _, ok := archive.Stem(name); ok {
			return nil, fmt.Errorf("there is no zip file %q", name)
		}
		return nil, fmt.Errorf("there is no folder %q; give a problem's folder, or an id from `judge list`", name)
	case err != nil:
		return nil, fmt.Errorf("cannot open the problem: %w", err)
	case info.IsDir():
		return c.readFolder(filepath.Clean(name), false)
	case filepath.Base(name) == problem.ConfigFile:
		return c.readFolder(filepath.Dir(name), false)
	}
	if id, ok := archive.Stem(filepath.Base(name)); ok && info.Mode().IsRegular() {
		return readZip(filepath.Clean(name), norm.NFC.String(id))
	}
	return nil, fmt.Errorf("the file %q is %w: the problem comes first, as an id or a folder (. is the working folder)", name, format.ErrNotProblem)
}

// closeWith has c closed when p is, or at once if loading failed and p is nil.
func closeWith(p *problem.Problem, c io.Closer) {
	if p == nil {
		c.Close()
	} else {
		p.OnClose(c)
	}
}

func readZip(file, id string) (p *problem.Problem, err error) {
	fsys, zip, err := archive.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { closeWith(p, zip) }()
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return format.Read(fsys, names, id, "", file)
}

// entryNames returns the sorted names in a folder, without a stat of each.
func entryNames(dir string) ([]string, error) {
	f, err := os.Open(dir + "/") // the slash refuses a pipe, which would block
	if err != nil {
		return nil, err
	}
	defer f.Close()
	names, err := f.Readdirnames(0)
	slices.Sort(names)
	return names, err
}

// readFolder loads the problem in dir, in any format. A folder with a built-in's
// name and no problem.toml adds its tests/ to the built-in. If it holds anything
// else and was asked for by id, the built-in is used.
func (c Catalog) readFolder(dir string, byID bool) (p *problem.Problem, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the problem: %w", err)
	}
	defer func() { closeWith(p, root) }()
	fsys, id := root.FS(), folderID(dir)
	names, err := entryNames(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the problem in %q: %w", dir, err)
	}
	if name := format.Misnamed(names); name != "" {
		return nil, fmt.Errorf("%q is misnamed; rename it to %s", filepath.Join(dir, name), problem.ConfigFile)
	}

	switch b := c.builtin(id); {
	case b == nil, slices.Contains(names, problem.ConfigFile):
	case !format.IsPackage(names) && slices.Contains(names, "tests"):
		if p, err = problem.Load(b.Files, b.ID, ""); err == nil {
			err = p.Extend(fsys, dir)
		}
		if err != nil {
			return nil, err
		}
		return p, nil
	case byID:
		if p, err = problem.Load(b.Files, b.ID, ""); err == nil && format.LooksLikeProblem(names) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("skipped %q: %s is a built-in problem; to use that folder, give its path", dir, b.ID))
		}
		return p, err
	}
	return format.Read(fsys, names, id, dir, dir)
}

// folderID returns the name of dir, even if that is written as "." or "..".
func folderID(dir string) string {
	if base := filepath.Base(dir); base == "." || base == ".." {
		if resolved, err := fsutil.RealPath(dir); err == nil {
			dir = resolved
		}
	}
	return norm.NFC.String(filepath.Base(dir))
}
