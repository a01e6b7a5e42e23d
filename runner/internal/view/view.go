// Package view works out which files a contained program can see: the system's
// libraries, the program with its interpreter and shared libraries, and what the
// caller adds, except what the caller hides.
package view

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// A View is what one program needs in order to start.
type View struct {
	Program  string   // absolute, or relative to the scratch folder
	Env      []string // NAME=value pairs
	Manifest Manifest

	deps      []string // the interpreter and libraries
	depsStamp string
}

// Manifest is a list of entries packed in one string, so that it can be sent to the
// helper and used as a key. It changes whenever a file that it names is replaced.
type Manifest string

// An Entry is a file or folder to show, or a symbolic link to make. No folder
// on its path is a link, and no entry lies within another.
type Entry struct {
	Path string
	Link string // the link's target, or ""

	// Required is set unless the entry is part of the system. It must then be readable
	// even if only the caller has permission to read it.
	Required bool
}

// Entries unpacks s.
func (s Manifest) Entries() []Entry {
	var entries []Entry
	for fields := strings.Split(string(s), "\x00")[1:]; len(fields) >= 3; fields = fields[3:] {
		entries = append(entries, Entry{Path: fields[0], Link: fields[1], Required: fields[2] == "true"})
	}
	return entries
}

func pack(stamp string, entries []Entry) Manifest {
	fields := []string{stamp}
	for _, e := range entries {
		fields = append(fields, e.Path, e.Link, strconv.FormatBool(e.Required))
	}
	return Manifest(strings.Join(fields, "\x00"))
}

// maxViews bounds a Maker's cache.
const maxViews = 256

// A Maker makes views and caches them. It is safe for concurrent use.
type Maker struct {
	mu     sync.Mutex
	hidden []string
	system []Entry // nil until needed
	views  map[string]*View
}

// NewMaker returns a Maker that hides nothing yet.
func NewMaker() *Maker { return &Maker{views: map[string]*View{}} }

// Hide keeps more paths out of every folder that is shown.
func (m *Maker) Hide(paths []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range paths {
		if abs, err := filepath.Abs(name); err == nil && name != "" {
			if _, target, _ := resolve(abs); !slices.Contains(m.hidden, target) {
				m.hidden, m.system = append(m.hidden, target), nil
				clear(m.views)
			}
		}
	}
}

// For returns the view for a program, which may be one of the given files.
func (m *Maker) For(program string, files fs.FS, readable []string) (*View, error) {
	program, err := locate(program, files)
	if err != nil {
		return nil, err
	}
	paths := make([]string, 0, len(readable)+1)
	if filepath.IsAbs(program) {
		paths = append(paths, program)
	}
	for _, name := range readable {
		abs, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, abs)
	}
	stamp := fmt.Appendf(nil, "%q", program)
	for _, name := range paths {
		if stamp, err = appendStamp(stamp, name); err != nil {
			return nil, err
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	v := m.views[string(stamp)]
	if v == nil || v.depsStamp != stampAll(v.deps) {
		if len(m.views) >= maxViews {
			clear(m.views)
		}
		v = m.make(program, paths, stamp)
		m.views[string(stamp)] = v
	}
	return v, nil
}

func (m *Maker) make(program string, paths []string, stamp []byte) *View {
	d := deps{hidden: m.isHidden, seen: map[string]bool{}}
	if filepath.IsAbs(program) {
		d.addProgram(program)
	}
	entries := m.entries(append(paths, d.paths...))
	for i := range entries {
		entries[i].Required = true
	}
	if m.system == nil {
		m.system = m.entries(systemPaths())
	}
	entries = append(entries, m.system...)
	v := &View{Program: program, Env: d.env(), deps: d.paths, depsStamp: stampAll(d.paths)}
	v.Manifest = pack(string(stamp)+v.depsStamp, outermost(entries))
	return v
}

// stampAll stamps those of the files that exist.
func stampAll(names []string) string {
	var stamp []byte
	for _, name := range names {
		if longer, err := appendStamp(stamp, name); err == nil {
			stamp = longer
		}
	}
	return string(stamp)
}

func locate(program string, files fs.FS) (string, error) {
	if !strings.Contains(program, "/") {
		return exec.LookPath(program)
	}
	if name := path.Clean(program); files != nil && fs.ValidPath(name) {
		if _, err := fs.Stat(files, name); err == nil {
			return "./" + name, nil
		}
	}
	return filepath.Abs(program)
}

// appendStamp appends stat data that changes when the file is replaced.
func appendStamp(stamp []byte, name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	inode := info.Sys().(*syscall.Stat_t).Ino
	stamp = append(append(stamp, ' '), name...)
	return fmt.Appendf(stamp, " %d %d %d %d", inode, info.ModTime().UnixNano(), info.Size(), uint32(info.Mode())), nil
}

func (m *Maker) isHidden(name string) bool {
	return slices.ContainsFunc(m.hidden, func(h string) bool { return name == h || within(name, h) })
}
