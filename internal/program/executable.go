package program

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
)

// An executable is a binary or a script that needs no build.
type executable struct {
	cache       *cache.Cache
	disk        string   // its path, if it runs in place
	content     []byte   // otherwise its content, which is copied to the cache
	interpreter []string // the command that "#!/usr/bin/env" resolves to
}

func readHead(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, 512))
}

// languageOf returns a file's language, or nil if it is to be run as it is.
func (b *Builder) languageOf(spec Spec, chosen *language, head []byte) *language {
	if system, _ := platformOf(head); system != "" {
		return nil
	}
	if chosen != nil {
		return chosen
	}
	if l := b.Languages.byExtension(spec.Path); l != nil {
		return l
	}
	// "#!/usr/bin/env python3" means the user's Python, which may be behind a shim.
	if words := shebang(textfile.Decode(head)); len(words) == 2 && path.Base(words[0]) == "env" {
		if l := b.Languages.byTool(words[1]); l != nil && l.interpreted() {
			return l
		}
	}
	return nil
}

func shebang(head []byte) []string {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	if rest, ok := bytes.CutPrefix(line, []byte("#!")); ok {
		return strings.Fields(string(rest))
	}
	return nil
}

// platformOf returns the system and processor that a binary was built for. The
// processor is empty if it is unknown, or if the system can translate it.
func platformOf(head []byte) (system, processor string) {
	switch {
	case len(head) < 64:
		return "", ""
	case string(head[:4]) == "\x7fELF":
		machines := map[uint16]string{3: "386", 62: "amd64", 40: "arm", 183: "arm64", 243: "riscv64", 21: "ppc64le", 22 << 8: "s390x"}
		return "linux", machines[binary.LittleEndian.Uint16(head[18:])]
	case string(head[:4]) == "\xcf\xfa\xed\xfe", string(head[:7]) == "\xca\xfe\xba\xbe\x00\x00\x00" && head[7] < 40: // not a Java class
		return "darwin", ""
	case string(head[:2]) == "MZ" && bytes.IndexByte(head, 0) >= 0:
		return "windows", ""
	}
	return "", ""
}

func (b *Builder) openExecutable(spec Spec, info fs.FileInfo, head []byte) (*Program, error) {
	e := &executable{cache: b.Cache, disk: spec.Disk}
	system, processor := platformOf(head)
	words := shebang(textfile.Decode(head))
	native := processor == "" || processor == runtime.GOARCH || processor == "386" && runtime.GOARCH == "amd64"
	hasExecBit := info.Mode()&0o111 != 0
	var err error
	switch {
	case system != "" && (system != runtime.GOOS || !native):
		err = fmt.Errorf("%s was built for %s, and this machine is %s/%s; build it here, or name its source", spec.Name, path.Join(system, processor), runtime.GOOS, runtime.GOARCH)
	case system == "linux" && head[16] == 1:
		err = fmt.Errorf("%s is an object file; link it first, or name its source", spec.Name)
	case info.Size() == 0:
		err = fmt.Errorf("%s is empty; save or build the program first", spec.Name)
	case system == "" && len(words) == 0:
		fix := "give it its language's extension"
		if spec.takesLang() {
			fix = "give --lang (" + strings.Join(b.Languages.IDs(), ", ") + ")"
		}
		err = fmt.Errorf("%s is not an executable, and its extension names no language; %s, add its language to languages.toml, "+
			"or start it with a #! line and run chmod +x on it", spec.Name, fix)
	case spec.Disk != "" && !hasExecBit:
		err = fmt.Errorf("%s is not executable; run chmod +x on it, or give --lang if it is a source", spec.Name)
	case system == "" && spec.Disk != "" && !bytes.HasPrefix(head, []byte("#!")):
		err = fmt.Errorf("%s has a byte order mark before its #! line; save it as UTF-8 without one", spec.Name)
	case system == "" && spec.Disk != "" && bytes.Contains(head[:bytes.IndexByte(head, '\n')+1], []byte("\r")):
		err = fmt.Errorf("%s has Windows line ends (CRLF), which break its #! line; save it with LF, or run dos2unix on it", spec.Name)
	case system == "" && spec.Alone:
		e.interpreter, err = systemInterpreter(spec.Name, words)
	case system == "":
		e.interpreter, err = findInterpreter(spec.Name, words)
	}
	if err != nil {
		return nil, err
	}
	if spec.Disk == "" {
		if e.content, err = fsutil.ReadFile(spec.FS, spec.Path, units.GiB); err != nil {
			return nil, cannotRead(spec.Name, err)
		}
		if system == "" {
			e.content = textfile.Decode(e.content)
		}
	}
	return b.newProgram(spec.Name, "executable", e), nil
}

// findInterpreter checks a #! line. For "#!/usr/bin/env NAME" it resolves NAME in the
// user's PATH, which the program does not inherit.
func findInterpreter(name string, words []string) ([]string, error) {
	missing := func(what string) error {
		return &MissingToolError{Language: name, Cause: "its #! line names " + what + ", which is not on this machine", Fix: "install it, or correct that line"}
	}
	if _, err := os.Stat(words[0]); errors.Is(err, fs.ErrNotExist) {
		return nil, missing(words[0])
	}
	if path.Base(words[0]) != "env" {
		return nil, nil
	}
	if words = words[1:]; len(words) > 0 && words[0] == "-S" {
		words = words[1:]
	}
	if len(words) == 0 || strings.ContainsAny(words[0], "=/") || words[0][0] == '-' || strings.ContainsAny(strings.Join(words, ""), `"'\$`) {
		return nil, nil // too complex to resolve here; env handles it
	}
	found := lookPath(words[0])
	if found == "" {
		return nil, missing(words[0])
	}
	return append([]string{found}, words[1:]...), nil
}

// systemInterpreter is findInterpreter for a graded submission. It accepts system
// interpreters only, so that the author can neither run the user's own tools and files
// nor learn which exist.
func systemInterpreter(name string, words []string) ([]string, error) {
	dirs := []string{"/usr/local/bin", "/usr/bin", "/bin"}
	if path.Base(words[0]) == "env" {
		if words = words[1:]; len(words) > 0 && words[0] == "-S" {
			words = words[1:]
		}
	}
	for _, dir := range dirs {
		if len(words) == 0 || path.Base(words[0]) == "env" {
			break
		}
		if tool := dir + "/" + path.Base(words[0]); (words[0] == tool || !strings.Contains(words[0], "/")) && lookPath(tool) != "" {
			return append([]string{tool}, words[1:]...), nil
		}
	}
	return nil, fmt.Errorf("%s: the #! line of a submission must name an interpreter that is in %s", name, strings.Join(dirs, ", "))
}

func (e *executable) digest() string {
	h := sha256.New()
	h.Write(e.content)
	if e.disk != "" {
		f, err := os.Open(e.disk)
		if err == nil {
			defer f.Close()
			_, err = io.Copy(h, f)
		}
		if err != nil {
			return cache.Key("unreadable", e.disk, fileStamp(e.disk))
		}
	}
	return cache.Key("executable", string(h.Sum(nil)))
}

func (e *executable) tools(context.Context) (string, error) { return cache.Key(e.interpreter...), nil }

func (e *executable) build(ctx context.Context) (*runConfig, error) {
	config, file := &runConfig{}, e.disk
	if file == "" {
		var err error
		config.dir, err = e.cache.Dir(ctx, buildNamespace, e.digest(), func(dir string) error {
			return os.WriteFile(filepath.Join(dir, outputName), e.content, 0o755)
		})
		if err != nil {
			return nil, err
		}
		file = filepath.Join(config.dir, outputName)
	}
	if e.interpreter != nil {
		config.readable = append(installPaths(e.interpreter[0]), file)
	}
	config.args = fixedArgs(append(slices.Clone(e.interpreter), file)...)
	return config, nil
}
