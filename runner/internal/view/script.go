package view

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

var loaderCache = sync.OnceValue(func() []byte {
	data, _ := os.ReadFile("/etc/ld.so.cache")
	return data
})

// addScript adds the interpreter that the words of a "#!" line name.
func (d *deps) addScript(words []string) {
	if len(words) == 0 {
		return
	}
	d.addInterpreter(words[0])
	if filepath.Base(words[0]) != "env" {
		return
	}
	i := slices.IndexFunc(words[1:], func(w string) bool { return w[0] != '-' && !strings.Contains(w, "=") })
	if i < 0 {
		return
	}
	name := words[i+1]
	if strings.Contains(name, "/") {
		d.addInterpreter(name)
		return
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if dir = resolveShims(dir); filepath.IsAbs(dir) && isMachineCode(filepath.Join(dir, name)) {
			d.addInterpreter(filepath.Join(dir, name))
			if !slices.Contains(filepath.SplitList(SystemPath), dir) {
				d.binDirs = append(d.binDirs, dir)
			}
			return
		}
	}
}

// resolveShims maps the shims folder of pyenv, rbenv and the like to the bin folder of
// the selected version.
func resolveShims(dir string) string {
	if filepath.Base(dir) != "shims" {
		return dir
	}
	root := filepath.Dir(dir)
	version := os.Getenv(strings.ToUpper(strings.TrimPrefix(filepath.Base(root), ".")) + "_VERSION")
	if version == "" {
		data, _ := os.ReadFile(filepath.Join(root, "version"))
		version = string(data)
	}
	if versions := strings.Fields(strings.ReplaceAll(version, ":", " ")); len(versions) > 0 {
		return filepath.Join(root, "versions", versions[0], "bin")
	}
	return dir
}

// addInterpreter adds an interpreter and its standard library. For PREFIX/bin/python3
// that is PREFIX/lib, which is added only if it holds a folder named python*.
func (d *deps) addInterpreter(name string) {
	if !d.add(name, isMachineCode) {
		return
	}
	d.addELF(name, nil)
	_, target, _ := resolve(name)
	for _, file := range slices.Compact([]string{name, target}) {
		prefix := filepath.Dir(filepath.Dir(file))
		stem := strings.TrimRight(filepath.Base(file), "0123456789.")
		if filepath.Base(filepath.Dir(file)) != "bin" || prefix == "/" || prefix == "/usr" || stem == "" {
			continue
		}
		entries, _ := os.ReadDir(prefix + "/lib")
		if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.IsDir() && strings.HasPrefix(e.Name(), stem) }) {
			continue
		}
		for _, part := range []string{"/lib", "/pyvenv.cfg"} {
			// A link here could lead anywhere.
			if _, place, ok := resolve(prefix + part); ok && strings.HasSuffix(place, part) && !d.hidden(place) {
				d.paths = append(d.paths, prefix+part)
			}
		}
	}
}
