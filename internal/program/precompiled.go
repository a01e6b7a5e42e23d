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
	"sync"
	"testing/fstest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/runner"
)

// GCC spends most of its time on a contest program in <bits/stdc++.h>. So that header
// is precompiled in the background, and passed with -include to sources that begin by
// including it, whose meaning it cannot change. No build waits for it, and a build
// that fails with it is repeated without it.

const (
	headerNamespace = "header"
	headerName      = "all.h"
	headerBinary    = headerName + ".gch"

	headerMinFree = units.GiB      // it is not built with less free disk space than this
	headerRecheck = 3 * time.Hour  // often enough that the cache never trims it while in use
	headerRetry   = 24 * time.Hour // after a failure to build it
)

// A precompiler builds headers in the background.
type precompiler struct {
	ctx     context.Context
	running once.Group[struct{}]

	mu      sync.Mutex
	stopped bool
	work    sync.WaitGroup
}

// A headerRecord says that a header was verified. The header is too large to checksum
// at every start, so its file stamps are compared instead.
type headerRecord struct {
	Dir     string // empty if the header could not be built
	Stamp   string
	Checked time.Time
}

// Precompile lets b precompile C++'s standard headers in the background, until ctx
// ends. Call it before b is used, and call finish, which waits for that work,
// before the Runner is closed.
func (b *Builder) Precompile(ctx context.Context) (finish func()) {
	p := &precompiler{ctx: ctx}
	b.precompiler = p
	return func() {
		p.mu.Lock()
		p.stopped = true
		p.mu.Unlock()
		p.work.Wait()
	}
}

// start runs f in the background, unless that is already being done for key.
func (p *precompiler) start(key string, f func(context.Context)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.stopped {
		p.work.Go(func() {
			_, _ = p.running.Do(p.ctx, key, func() (struct{}, error) { f(p.ctx); return struct{}{}, nil })
		})
	}
}

// A header is <bits/stdc++.h>, precompiled by one compiler with one set of flags.
type header struct {
	b       *Builder
	key     string
	command runner.Command
}

// header returns the header that the sources may use, or nil.
func (s *sourceProgram) header(t *toolchain) *header {
	if s.b.precompiler == nil || s.lang.hooks != hooks(cHooks{plusPlus: true}) ||
		strings.Contains(t.Version, "clang") || len(s.lang.Env) > 0 || len(s.lang.Link) > 0 || !s.beginsWithStdHeader() {
		return nil
	}
	flags, ok := headerFlags(slices.DeleteFunc(slices.Concat(s.lang.Compile[1:], s.spec.Flags), s.isOwnMacro))
	if !ok {
		return nil
	}
	args := expand(t.resolve(slices.Concat(s.lang.Compile[:1], flags)), t.Values)
	args = append(args, "-c", "-x", "c++-header", headerName, "-o", headerBinary)
	return &header{
		b:   s.b,
		key: cache.Key(fmt.Sprintf("%q", []any{args, fileStamp(args[0]), t.Version, t.Env, fmt.Sprint(s.b.Runner.Isolation() == runner.None)})),
		command: runner.Command{
			Args: args, Env: t.Env, Readable: slices.Concat(t.Readable, s.lang.Readable),
			Files: fstest.MapFS{headerName: {Data: []byte("#include <bits/stdc++.h>\n"), Mode: 0o644}},
			Limits: runner.Limits{
				CPU: time.Minute, Wall: 3 * time.Minute, Memory: 2 * units.GiB, Output: units.MiB, Scratch: 512 * units.MiB,
			},
		},
	}
}

var (
	stdHeaderFirst = lazy.Regexp(`\A(?:[ \t\n]|\r\n|//[^\r\n]*\r?\n|/\*(?:[^*]|\*+[^*/])*\*+/)*` +
		`#[ \t]*include[ \t]*(?:<bits/stdc\+\+\.h>|"bits/stdc\+\+\.h")`)
	joinedLines = lazy.Regexp(`(?:\\|\?\?/)[\s\v\x00]*[\r\n]`) // a line continuation, which can move the end of a comment

	linkerFlag   = lazy.Regexp(`\A(?:-[lL].+|-Wl,.*|-s|-static.*|\{(?:static|sources|includes)\})\z`)
	compilerFlag = lazy.Regexp(`\A(?:-[OgW][^,{]*|-[DUfm][^{]+|-std=[^{]+|-w|-pipe|-pthread|-pedantic|\{std\})\z`)
)

// beginsWithStdHeader reports whether every source includes the compiler's own
// <bits/stdc++.h> before anything that could change its meaning.
func (s *snapshot) beginsWithStdHeader() bool {
	for _, f := range s.files {
		// A file on a header path could shadow any standard header. One on CPATH would do so
		// in all of the user's builds, and so is taken not to.
		if f.root != ownFiles && !slices.Contains(s.searched, location{f.root, "."}) || strings.Contains(strings.ToLower(f.staged), "stdc++.h") {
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

// ready returns the header's folder. If there is none yet, it starts the build in the
// background and returns "".
func (h *header) ready() string {
	var record headerRecord
	data, _ := h.b.Cache.Get(headerNamespace, h.key)
	_ = json.Unmarshal(data, &record) // without one, the header is not valid
	age := time.Since(record.Checked).Abs()
	if record.Dir == "" && age < headerRetry {
		return ""
	}
	// If the cache was copied, the record still names the original folder.
	valid := strings.HasPrefix(record.Dir, h.b.Cache.Root()+"/") && record.Stamp == headerStamp(record.Dir)
	if !valid || age > headerRecheck {
		h.refresh()
	}
	if !valid {
		return ""
	}
	return record.Dir
}

func headerStamp(dir string) string {
	return fileStamp(filepath.Join(dir, headerName)) + "," + fileStamp(filepath.Join(dir, headerBinary))
}

// refresh verifies the header in the background, and builds it if it is missing or corrupt.
func (h *header) refresh() {
	h.b.precompiler.start(h.key, func(ctx context.Context) {
		dir, _ := h.b.Cache.Dir(ctx, headerNamespace, h.key, func(dir string) error { return h.fill(ctx, dir) })
		if ctx.Err() != nil {
			return
		}
		if record, err := json.Marshal(headerRecord{dir, headerStamp(dir), time.Now()}); err == nil {
			_ = h.b.Cache.Put(headerNamespace, h.key, record) // failing only costs time
		}
	})
}

func (h *header) fill(ctx context.Context, dir string) error {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) == nil && float64(disk.Bavail)*float64(disk.Bsize) < headerMinFree {
		return unix.ENOSPC
	}
	cmd := h.command
	cmd.KeepIn = dir
	result, err := h.b.Runner.Run(ctx, cmd)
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
	h := s.header(t)
	if h == nil {
		return s.compile(ctx, t, dir, "")
	}
	ready := h.ready()
	if ready == "" {
		return s.compile(ctx, t, dir, "")
	}
	if err := s.compile(ctx, t, dir, ready); err == nil || ctx.Err() != nil {
		return err
	}
	if err := emptyDir(dir); err != nil {
		return err
	}
	err := s.compile(ctx, t, dir, "")
	if err == nil {
		h.refresh() // the header caused the failure
	}
	return err
}
