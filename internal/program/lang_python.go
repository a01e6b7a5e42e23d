package program

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

type pythonHooks struct{ scriptHooks }

var (
	pythonCoding = lazy.Regexp(`\A(?:[ \t]*(?:#.*)?\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)`)
	pythonImport = lazy.Regexp(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([.\pL\pN_]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|(?:\\\n|[^;#\n])*)`)
)

// standardModules are those that contestants import. A neighbouring file with such a
// name is another solution, which no real judge would see.
const standardModules = `abc array ast atexit base64 bisect builtins calendar cmath code collections contextlib copy
csv ctypes dataclasses datetime decimal difflib enum fileinput fractions functools gc graphlib hashlib heapq io itertools json
keyword logging math mmap numbers operator os pathlib pickle pprint queue random re resource select signal statistics string
struct subprocess sys tempfile textwrap threading time timeit token traceback types typing unicodedata warnings zlib`

func (pythonHooks) declaresEncoding(text []byte) bool {
	m := pythonCoding().FindSubmatch(text[:min(len(text), 512)])
	return m != nil && !strings.HasPrefix(strings.ToLower(string(m[1])), "utf")
}

func (pythonHooks) lineComment() string { return "#" }

func (pythonHooks) addImports(s *snapshot, f *source) {
	changes := s.readPythonPath(f)
	for _, at := range pythonImport().FindAllSubmatchIndex(f.data, -1) {
		for ; len(changes) > 0 && changes[0].offset <= at[0]; changes = changes[1:] {
			s.searchedFirst = slices.Concat(changes[0].dirs, s.searchedFirst)
		}
		searched := slices.Concat(s.searchedFirst, []location{s.top()}, s.searched)
		if s.personal { // the script may lie in src/
			searched = slices.Insert(searched, len(s.searchedFirst), pythonRoots(s, f)...)
		}
		from := string(f.data[max(at[2], 0):max(at[3], 0)])
		for item := range strings.SplitSeq(string(f.data[at[4]:at[5]]), ",") {
			var name string
			if words := strings.Fields(strings.Trim(item, "()\\ \t\n")); len(words) > 0 {
				name = words[0]
			}
			dirs, module := searched, strings.TrimLeft(from, ".")
			if dots := len(from) - len(module); dots > 0 {
				dirs = []location{{f.root, path.Join(path.Dir(f.path), strings.Repeat("../", dots-1))}}
				s.addImport(f, dirs[0], "__init__.py", nil)
			}
			parts := strings.FieldsFunc(module+"."+name, func(r rune) bool { return r == '.' })
			if len(parts) == 0 || !strings.HasPrefix(from, ".") && slices.Contains(strings.Fields(standardModules), parts[0]) {
				continue
			}
			for _, dir := range dirs {
				if addPythonModule(s, f, dir, parts) {
					break
				}
			}
		}
	}
}

// pythonRoots returns the folders from f's own up to the program's, where its script may lie.
func pythonRoots(s *snapshot, f *source) (dirs []location) {
	for dir := f.dir(); dir != s.top() && dir.root == ownFiles && filepath.IsLocal(dir.path) && dir.path != "."; dir.path = path.Dir(dir.path) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// addPythonModule adds a module in dir and the packages around it, and reports whether
// there is any of them.
func addPythonModule(s *snapshot, f *source, dir location, parts []string) (found bool) {
	for i := range min(len(parts), 16) {
		stem := path.Join(parts[:i+1]...)
		found = s.addImport(f, dir, stem+"/__init__.py", nil) || s.addImport(f, dir, stem+".py", nil) || found
	}
	return found
}

func (h pythonHooks) mentions(f *source) []string {
	standard := strings.Fields(standardModules)
	return slices.DeleteFunc(h.scriptHooks.mentions(f), func(word string) bool { return slices.Contains(standard, word) })
}

func (pythonHooks) isMain(_ *snapshot, f *source) bool {
	base := path.Base(f.path)
	return base == "main.py" || !f.imported && base != "__init__.py"
}

// arrange gives the script a name that cannot be imported, or else random.py
// would hide the module of that name. Modules from other folders go beside it.
func (pythonHooks) arrange(s *snapshot) {
	if base := path.Base(s.main.staged); !s.main.imported {
		s.rename(s.main, strings.TrimSuffix(base, path.Ext(base)), ".main.py")
	}
	taken := map[string]bool{}
	s.files = slices.DeleteFunc(s.files, func(f *source) bool {
		if f.root != ownFiles {
			f.staged = path.Join(path.Dir(s.main.staged), f.path)
		}
		again := f.root != ownFiles && taken[f.staged] // Python keeps the module that it imported first
		taken[f.staged] = true
		return again
	})
}

func (pythonHooks) sample() string { return "print()\n" }

func (pythonHooks) probe(ctx context.Context, t *toolchain) error {
	const script = `import os, platform, sys
assert sys.version_info[0] >= 3, "this is Python 2"
for s in (platform.python_implementation() + " " + platform.python_version(), sys.executable, sys.prefix, sys.base_prefix, os.path.dirname(os.__file__)):
    print("judge:" + s)`
	version, paths, err := probePaths(ctx, 4, t.Path, "-I", "-c", script)
	if err != nil {
		return err
	}
	t.Version, t.Path = version, realPath(paths[0])
	if strings.HasPrefix(version, "PyPy") { // it aborts where it cannot raise MemoryError
		t.OutOfMemory = []string{"using too much memory, aborting", "Fatal RPython error: MemoryError"}
	}
	prefix, base, library := paths[1], paths[2], paths[3]
	t.Readable = slices.Concat(nonSystem(t.Path), prefixPaths(base, "lib", "lib64", "lib_pypy", "Python", "Resources"))
	if !strings.HasPrefix(library, base+"/lib/") {
		t.Readable = append(t.Readable, nonSystem(library)...)
	}
	if prefix != base {
		// Python detects a virtual environment from the unresolved path of its executable.
		t.Path = paths[0]
		t.Readable = slices.Concat(t.Readable, nonSystem(filepath.Dir(realPath(t.Path))), prefixPaths(prefix, "bin", "lib", "lib64", "pyvenv.cfg"))
	}
	return nil
}
