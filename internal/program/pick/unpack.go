package pick

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/archive"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program"
)

// Limits on what all of one person's zip files unpack to. docs/languages.md states them.
const (
	maxBytes  = 16 * units.MiB
	maxFiles  = 1000
	maxListed = 10_000 // entries of any kind, outside folders such as venv
	maxDepth  = 3      // of zip files within each other
)

var errTooLarge = fmt.Errorf("one person's zip files may unpack to %d files and %s of sources", maxFiles, units.Size(maxBytes))

// Work is one person's files, unpacked.
type Work struct {
	Files  Files
	Unread []string // for each zip file or notebook that could not be opened, its name and why

	origin map[string]string // of each file that was packed, the given file that held it
}

// IsPacked reports whether Unpack opens or renames a file of this name.
func (p Picker) IsPacked(name string) bool {
	return hasExt(name, ".zip") || hasExt(name, ".ipynb") || hasExt(name, ".txt") && p.isCode(trimExt(name))
}

// Unpack opens the zip files and notebooks among one person's files: a.zip becomes the
// folder a.zip, sol.ipynb becomes sol.ipynb.py, and sol.py.txt becomes sol.py.
func (p Picker) Unpack(files Files) Work {
	u := unpacker{Picker: p, Work: Work{Files: Files{}, origin: map[string]string{}}}
	u.addAll(files, "", 0)
	return u.Work
}

type unpacker struct {
	Picker
	Work
	listed int   // the entries seen in zip files
	count  int   // of the files taken from zip files
	size   int64 // and their bytes
}

// addAll adds the files of depth zip files within each other, of which origin is the outermost.
func (u *unpacker) addAll(files Files, origin string, depth int) {
	for _, given := range slices.Sorted(maps.Keys(files)) {
		name, data, from := given, files[given], origin
		if from == "" && u.IsPacked(name) {
			from = name
		}
		var err error
		switch {
		case !u.IsPacked(name):
		case hasExt(name, ".zip"):
			var inner Files
			if inner, err = u.readZip(name, data, depth); err == nil {
				u.addAll(inner, from, depth+1)
				continue
			}
		case hasExt(name, ".ipynb"):
			var ext string
			data, ext, err = notebookSource(data)
			name += ext
		default:
			name = trimExt(name)
		}
		if _, taken := files[name]; err != nil {
			u.Unread = append(u.Unread, fmt.Sprintf("%s cannot be opened: %v", given, err))
		} else if name == given || !taken {
			u.Files[name], u.origin[name] = data, from
		}
	}
}

// readZip returns the files of a zip file that a program may need, below its name. The
// limits are checked against the stated sizes, before anything is inflated.
func (u *unpacker) readZip(zipName string, data []byte, depth int) (Files, error) {
	if depth == maxDepth {
		return nil, fmt.Errorf("zip files may lie within each other %d deep", maxDepth)
	}
	fsys, err := archive.ReadWork(bytes.NewReader(data), int64(len(data)), u.Builder.Encoding)
	if err != nil {
		return nil, err
	}
	var names []string
	count, size := u.count, u.size
	err = fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		switch u.listed++; {
		case u.listed > maxListed:
			return fmt.Errorf("one person's zip files may hold %d entries", maxListed)
		case err != nil || name == ".":
			return err
		case d.IsDir() && program.IsJunk(d):
			return fs.SkipDir
		case d.IsDir() || program.IsJunk(d) || !u.Needs(name):
			return nil
		case !d.Type().IsRegular():
			u.Unread = append(u.Unread, fmt.Sprintf("%s/%s is a link, which is not followed", zipName, name))
			return nil
		}
		info, err := d.Info()
		if err != nil || info.Size() > maxBytes/4 && !u.isCode(name) && !u.IsPacked(name) {
			return err // a large executable or data file must not cost the person their sources
		}
		if count, size = count+1, size+info.Size(); count > maxFiles || size > maxBytes {
			return errTooLarge
		}
		names = append(names, name)
		return nil
	})
	if err != nil {
		return nil, err
	}
	u.count, u.size = count, size
	files := Files{}
	for _, name := range names {
		if files[zipName+"/"+name], err = fs.ReadFile(fsys, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Needs reports whether a file of this name may be part of a program, or hold one. The
// others, such as pictures and test data, need not be read.
func (p Picker) Needs(name string) bool {
	return p.isCode(name) || p.IsPacked(name) || slices.Contains([]string{"", ".json", ".mod"}, path.Ext(name))
}

func (p Picker) isCode(name string) bool { return p.Builder.Languages.IsCode(name) }

func hasExt(name, ext string) bool { return strings.EqualFold(path.Ext(name), ext) }
func trimExt(name string) string   { return strings.TrimSuffix(name, path.Ext(name)) }
