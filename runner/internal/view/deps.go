package view

import (
	"bytes"
	"debug/elf"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// maxDeps bounds the work that a program's ELF headers can cause.
const maxDeps = 512

// deps collects the files that a program needs in order to start. The untrusted
// program names them itself, so only executables and libraries are accepted, never
// data or anything hidden.
type deps struct {
	hidden func(string) bool
	seen   map[string]bool

	paths   []string
	binDirs []string // to go before the system's in PATH
	libDirs []string // from the caller's LD_LIBRARY_PATH
}

func (d *deps) env() []string {
	var env []string
	if len(d.binDirs) > 0 {
		env = append(env, "PATH="+strings.Join(append(d.binDirs, SystemPath), ":"))
	}
	if len(d.libDirs) > 0 {
		env = append(env, "LD_LIBRARY_PATH="+strings.Join(d.libDirs, ":"))
	}
	return env
}

// addProgram adds the dependencies of an executable or a script.
func (d *deps) addProgram(name string) {
	head := readHead(name)
	if line, ok := bytes.CutPrefix(head, []byte("#!")); ok {
		line, _, _ = bytes.Cut(line, []byte("\n"))
		d.addScript(strings.Fields(string(line)))
		return
	}
	d.addELF(name, nil)
}

// add adds a file if accept allows it, and reports whether it is new.
func (d *deps) add(name string, accept func(string) bool) bool {
	if d.seen[name] || len(d.seen) > maxDeps || !filepath.IsAbs(name) {
		return false
	}
	d.seen[name] = true
	_, target, ok := resolve(name)
	if !ok || d.hidden(target) || !accept(target) {
		return false
	}
	d.paths = append(d.paths, name)
	return true
}

func isMachineCode(name string) bool {
	head := readHead(name)
	if runtime.GOOS != "linux" {
		return len(head) > 0 && !bytes.HasPrefix(head, []byte("#!"))
	}
	return bytes.HasPrefix(head, []byte(elf.ELFMAG))
}

// isLibrary tells a shared library or a loader from other ELF files, such as
// somebody else's program or a core dump.
func isLibrary(name string) bool {
	if !isMachineCode(name) {
		return false
	}
	f, err := elf.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	flags, _ := f.DynValue(elf.DT_FLAGS_1)
	return f.Type == elf.ET_DYN && (len(flags) == 0 || elf.DynFlag1(flags[0])&elf.DF_1_PIE == 0)
}

func readHead(name string) []byte {
	// Opening a named pipe would wait for ever.
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	head := make([]byte, 256)
	size, _ := io.ReadFull(f, head)
	return head[:size]
}

// addELF adds an ELF file's loader and libraries. inherited is the search path of the
// files that depend on it.
func (d *deps) addELF(name string, inherited []string) {
	f, err := elf.Open(name)
	if err != nil {
		return
	}
	defer f.Close()
	for _, p := range f.Progs {
		if p.Type == elf.PT_INTERP {
			loader, _ := io.ReadAll(io.LimitReader(p.Open(), 4096))
			d.add(strings.TrimRight(string(loader), "\x00"), isLibrary)
		}
	}
	libraries, _ := f.DynString(elf.DT_NEEDED)
	if len(libraries) == 0 {
		return
	}
	_, target, _ := resolve(name)
	origin := strings.NewReplacer("${ORIGIN}", filepath.Dir(target), "$ORIGIN", filepath.Dir(target))
	var dirs []string
	for _, tag := range []elf.DynTag{elf.DT_RUNPATH, elf.DT_RPATH} {
		lists, _ := f.DynString(tag)
		for _, list := range lists {
			dirs = append(dirs, filepath.SplitList(origin.Replace(list))...)
		}
	}
	dirs = append(dirs, inherited...)
	for _, library := range libraries[:min(len(libraries), maxDeps)] {
		if found := d.findLibrary(library, dirs[:min(len(dirs), maxDeps)]); d.add(found, isLibrary) {
			d.addELF(found, dirs)
		}
	}
}

// findLibrary searches as the loader does. It returns "" for a system library, which
// is visible anyway.
func (d *deps) findLibrary(library string, dirs []string) string {
	if strings.Contains(library, "/") {
		return library
	}
	for i, dir := range slices.Concat(dirs, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))) {
		if _, err := os.Stat(dir + "/" + library); err == nil && filepath.IsAbs(dir) {
			if i >= len(dirs) && !slices.Contains(d.libDirs, dir) {
				d.libDirs = append(d.libDirs, dir)
			}
			return dir + "/" + library
		}
	}
	// The loader's cache holds full paths as strings that end in NUL.
	known := loaderCache()
	end := bytes.Index(known, []byte("/"+library+"\x00"))
	if end < 0 {
		return ""
	}
	dir := string(known[bytes.LastIndexByte(known[:end], 0)+1 : end])
	if strings.HasPrefix(dir, "/lib") || strings.HasPrefix(dir, "/usr/lib") {
		return ""
	}
	return dir + "/" + library
}
