package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

// GCC spends most of its time on a contest program in <bits/stdc++.h>. So that header
// is precompiled in the background, and passed with -include to sources that begin by
// including it, whose meaning it cannot change. No build waits for it, and a build
// that fails with it is repeated without it. A quick build does the same with testlib.h.

const (
	headerNamespace = "header"
	headerName      = "all.h"
	headerBinary    = headerName + ".gch"
	stdHeaderText   = "#include <bits/stdc++.h>\n"

	headerMinFree = units.GiB      // it is not built with less free disk space than this
	headerRecheck = 3 * time.Hour  // often enough that the cache never trims it while in use
	headerRetry   = 24 * time.Hour // after a failure to build it
)

// A headerRecord says that a header was verified. The header is too large to checksum
// at every start, so its file stamps are compared instead.
type headerRecord struct {
	Dir     string // empty if the header could not be built
	Stamp   string
	Checked time.Time
}

// A header is precompiled by one compiler with one set of flags. Its exported fields go to
// the process that builds it.
type header struct {
	b                   *Builder
	Key                 string
	Args, Env, Readable []string
	Files               map[string][]byte // headerName, and what that includes
}

// header returns <bits/stdc++.h>, if the sources may use it precompiled, or else nil.
func (s *sourceProgram) header(t *toolchain) *header {
	if s.lang.hooks != hooks(cHooks{plusPlus: true}) || !s.beginsWithStdHeader() {
		return nil
	}
	return s.newHeader(t, map[string][]byte{headerName: []byte(stdHeaderText)})
}

// newHeader returns the header that files make under the flags of s, or nil if none can be used.
func (s *sourceProgram) newHeader(t *toolchain, files map[string][]byte) *header {
	if s.b.precompiler == nil || strings.Contains(t.Version, "clang") || len(s.lang.Env) > 0 || len(s.lang.Link) > 0 {
		return nil
	}
	flags, ok := headerFlags(slices.DeleteFunc(slices.Concat(s.lang.Compile[1:], s.spec.Flags), s.isOwnMacro))
	if !ok {
		return nil
	}
	args := expand(t.resolve(slices.Concat(s.lang.Compile[:1], flags)), t.Values)
	args = append(args, "-c", "-x", "c++-header", headerName, "-o", headerBinary)
	return &header{
		b: s.b, Args: args, Env: t.Env, Readable: slices.Concat(t.Readable, s.lang.Readable), Files: files,
		Key: cache.Key(fmt.Sprintf("%q", []any{args, fileStamp(args[0]), t.Version, t.Env, fmt.Sprint(s.b.Runner.Isolation() == runner.None)}),
			string(files[headerName]), string(files[testlibName])),
	}
}

const blankOrComment = `[ \t\n]|\r\n|//[^\r\n]*\r?\n|/\*(?:[^*]|\*+[^*/])*\*+/`

var (
	stdHeaderFirst = lazy.Regexp(`\A(?:` + blankOrComment + `)*` +
		`#[ \t]*include[ \t]*(?:<bits/stdc\+\+\.h>|"bits/stdc\+\+\.h")`)
	joinedLines = lazy.Regexp(`(?:\\|\?\?/)[\s\v\x00]*[\r\n]`) // a line continuation, which can move the end of a comment

	linkerFlag   = lazy.Regexp(`\A(?:-[lL].+|-Wl,.*|-s|-static.*|\{(?:static|sources|includes)\})\z`)
	compilerFlag = lazy.Regexp(`\A(?:-[OgW][^,{]*|-[DUfm][^{]+|-std=[^{]+|-w|-pipe|-pthread|-pedantic|\{std\})\z`)
)

// beginsWithStdHeader reports whether every source includes the compiler's own
// <bits/stdc++.h> before anything that could change its meaning.
func (s *snapshot) beginsWithStdHeader() bool {
	for _, f := range s.files {
		if s.mayShadowStdHeader(f) {
			return false
		}
		if f.unit {
			if start := stdHeaderFirst().Find(f.data); start == nil || joinedLines().Match(start) {
				return false
			}
		}
	}
	return true
}

// mayShadowStdHeader is true of any file on a header path. One on CPATH would shadow a standard
// header in all of the user's builds, and so is taken not to.
func (s *snapshot) mayShadowStdHeader(f *source) bool {
	return f.root != ownFiles && !slices.Contains(s.searched, location{f.root, "."}) || strings.Contains(strings.ToLower(f.staged), "stdc++.h")
}

// headerFlags returns the arguments of a compile command that affect a header. It
// fails on any that it does not know, such as -I and -include.
func headerFlags(words []string) (flags []string, ok bool) {
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-o":
			i++
		case linkerFlag().MatchString(word), word == "{main}":
		case compilerFlag().MatchString(word):
			flags = append(flags, word)
		default:
			return nil, false
		}
	}
	return flags, true
}

// ready returns the header's folder. If there is none yet, it asks for the build
// and returns "".
func (h *header) ready() string {
	var record headerRecord
	data, _ := h.b.Cache.Get(headerNamespace, h.Key)
	_ = json.Unmarshal(data, &record) // without one, the header is not valid
	age := time.Since(record.Checked).Abs()
	if record.Dir == "" && age < headerRetry {
		return ""
	}
	// If the cache was copied, the record still names the original folder.
	valid := strings.HasPrefix(record.Dir, h.b.Cache.Root()+"/") && record.Stamp == headerStamp(record.Dir)
	if !valid || age > headerRecheck {
		h.b.precompiler.request(h)
	}
	if !valid {
		return ""
	}
	return record.Dir
}

func headerStamp(dir string) string {
	return fileStamp(filepath.Join(dir, headerName)) + "," + fileStamp(filepath.Join(dir, headerBinary))
}

// refresh verifies the header, and builds it if it is missing or corrupt.
func (h *header) refresh(ctx context.Context) {
	dir, _ := h.b.Cache.Dir(ctx, headerNamespace, h.Key, func(dir string) error { return h.fill(ctx, dir) })
	if ctx.Err() != nil {
		return
	}
	if record, err := json.Marshal(headerRecord{dir, headerStamp(dir), time.Now()}); err == nil {
		_ = h.b.Cache.Put(headerNamespace, h.Key, record) // failing only costs time
	}
}

func (h *header) fill(ctx context.Context, dir string) error {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) == nil && float64(disk.Bavail)*float64(disk.Bsize) < headerMinFree {
		return unix.ENOSPC
	}
	files := fstest.MapFS{}
	for name, data := range h.Files {
		files[name] = &fstest.MapFile{Data: data, Mode: 0o644}
	}
	result, err := h.b.Runner.Run(ctx, runner.Command{
		Args: h.Args, Env: h.Env, Readable: h.Readable, Files: files, KeepIn: dir,
		Limits: runner.Limits{
			CPU: time.Minute, Wall: 3 * time.Minute, Memory: 2 * units.GiB, Output: units.MiB, Scratch: 512 * units.MiB,
		},
	})
	if err != nil {
		return err
	}
	if result.Status != runner.OK {
		return errors.New(string(result.Status))
	}
	f, err := os.Open(filepath.Join(dir, headerBinary))
	if err != nil {
		return err
	}
	// After a power cut, a file with a valid stamp must have its content.
	return errors.Join(f.Sync(), f.Close())
}

// compileWithHeader is compile, with the precompiled header where possible.
func (s *sourceProgram) compileWithHeader(ctx context.Context, t *toolchain, dir string) error {
	return s.compileWith(ctx, t, dir, s.header(t), s)
}

// compileWith compiles s with h. If h is nil or not ready, or that fails, it compiles plain.
func (s *sourceProgram) compileWith(ctx context.Context, t *toolchain, dir string, h *header, plain *sourceProgram) error {
	ready := ""
	if h != nil {
		ready = h.ready()
	}
	if ready == "" {
		return plain.compile(ctx, t, dir, "")
	}
	if err := s.compile(ctx, t, dir, ready); err == nil || ctx.Err() != nil {
		return err
	}
	if err := emptyDir(dir); err != nil {
		return err
	}
	err := plain.compile(ctx, t, dir, "")
	if err == nil {
		h.b.precompiler.request(h) // the header caused the failure
	}
	return err
}
