package submission

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
)

// Limits on one submission, which is held in memory while it is graded.
const (
	MaxBytes   = 16 * units.MiB
	maxFiles   = 1000
	maxVisited = 20 * maxFiles // with folders, and files that no program needs
)

var errTooLarge = fmt.Errorf("too large: a submission may have %d files and %s", maxFiles, units.Size(MaxBytes))

// Files are the contents of one submission, by their paths from its parent folder:
// "sum.c", or "sum/main.c" and "sum/util.h".
type Files map[string][]byte

// Digest is the same for the same contents, whatever the files are called.
func (files Files) Digest() string {
	var parts []string
	for _, data := range files {
		parts = append(parts, cache.Key(string(data)))
	}
	slices.Sort(parts)
	return cache.Key(parts...)
}

// Read returns the files of a submission, below the last element of its Name. It is
// safe for concurrent use.
func (s *Set) Read(e Entry) (Files, error) {
	own, err := s.readOwn(e)
	files := Files{}
	for name, data := range own {
		if e.Folder {
			files[path.Join(path.Base(e.Name), name)] = data
		} else {
			files[path.Base(e.Name)] = data
		}
	}
	return files, err
}

// Sources returns the files of a submission under their author's own names, in order.
func (s *Set) Sources(e Entry) (sources []result.SourceFile, err error) {
	own, err := s.readOwn(e)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		sources = append(sources, result.SourceFile{Name: name, Data: own[name]})
	}
	return sources, err
}

func (s *Set) readOwn(e Entry) (Files, error) {
	files, err := s.load(e.files)
	if err != nil || e.chosen == nil {
		return files, err
	}
	unpacked, chosen := s.picker.Unpack(files).Files, Files{}
	for _, name := range e.chosen {
		data, ok := unpacked[name]
		if !ok {
			return nil, fmt.Errorf("%s changed while it was being graded", e.Path)
		}
		chosen[name] = data
	}
	return chosen, nil
}

// load reads a person's files. Of a document, only the name matters.
func (s *Set) load(members []member) (Files, error) {
	if len(members) > maxFiles {
		return nil, errTooLarge
	}
	files, size := Files{}, 0
	for _, m := range members {
		if isDocument(m.name) {
			files[m.name] = nil
			continue
		}
		data, err := s.readFile(m.path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", validUTF8(m.path), err)
		}
		if size += len(data); size > MaxBytes {
			return nil, errTooLarge
		}
		files[m.name] = data
	}
	return files, nil
}

func (s *Set) readFile(name string) ([]byte, error) {
	f, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes))
}

// open opens a regular file of at most MaxBytes.
func (s *Set) open(name string) (fs.File, error) {
	f, err := s.fsys.Open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New(whyNotRegular(info.Mode().Type()))
	case info.Size() > MaxBytes:
		err = errTooLarge
	default:
		return f, nil
	}
	f.Close()
	return nil, err
}

// A folderFS is a folder on disk. Unlike [os.Root.FS], it does not block on a named
// pipe, and takes names that are not UTF-8.
type folderFS struct{ *os.Root }

func (d folderFS) Open(name string) (fs.File, error) {
	return d.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func unreadable(err error) error { return fmt.Errorf("cannot be read: %w", fsutil.Cause(err)) }

// isJunk reports whether a file or folder of this name is passed over without a word.
func isJunk(name string, folder bool) bool {
	if folder {
		return (fsutil.Dotfile | fsutil.Metadata | fsutil.Dependencies).Matches(name)
	}
	return (fsutil.Dotfile | fsutil.Metadata).Matches(name) || isReadme(name)
}

func isReadme(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"readme", "license"}, trimExt(name)) && slices.Contains([]string{"", ".md", ".txt", ".rst"}, path.Ext(name))
}

// isDocument reports whether a file is something that people hand in beside a program, or
// in place of one, and that no program is built from.
func isDocument(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".hwp", ".hwpx", ".pptx", ".png", ".jpg", ".jpeg", ".heic", ".mp4", ".mov",
		".rar", ".7z", ".tar", ".gz", ".tgz":
		return true
	}
	return false
}

func whyNotRegular(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return ""
	case mode == fs.ModeSymlink:
		return "a link, which is followed only to a file in its author's own folder"
	}
	return "not a regular file"
}
