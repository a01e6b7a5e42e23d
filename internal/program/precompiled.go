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

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/runner"
)

// Most of the time that GCC takes over a contest program goes to <bits/stdc++.h>.
// So the header is compiled once, and given with -include to those sources that
// begin by including it, for which that changes nothing. No build waits for it,
// and no failure with it stands: the build is then repeated without it.

const (
	headerKind   = "header"
	headerName   = "all.h"
	headerBinary = headerName + ".gch"

	headerRoom    = units.GiB      // free space below which the cache can do without it
	headerRecheck = 3 * time.Hour  // often enough to keep the cache from trimming it in use
	headerRetry   = 24 * time.Hour // after a failure to make it
)

// A precompiler makes headers beside the Builder's other work.
type precompiler struct {
	ctx     context.Context
	running once.Group[struct{}]

	mu      sync.Mutex
	stopped bool
	work    sync.WaitGroup
}

// A headerNote vouches for a header, which is too large to be read at every start.
type headerNote struct {
	Dir     string // empty if the header could not be made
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

// A header is <bits/stdc++.h> as one compiler reads it with one set of flags.
type header struct {
	b    *Builder
	key  string
	make runner.Command
}

// header returns the header that the sources may use, or nil.
func (s *sourced) header(t *toolchain) *header {
	if s.b.precompiler == nil || s.lang.family != family(cFamily{plusPlus: true}) ||
		strings.Contains(t.Version, "clang") || len(s.lang.Env) > 0 || len(s.lang.Link) > 0 || !s.beginsWithLibrary() {
		return nil
	}
	flags, ok := headerFlags(slices.Concat(s.lang.Compile[1:], s.spec.Flags))
	if !ok {
		return nil
	}
	args := expand(t.resolve(slices.Concat(s.lang.Compile[:1], flags)), t.Values)
	args = append(args, "-c", "-x", "c++-header", headerName, "-o", headerBinary)
	return &header{
		b:   s.b,
		key: cache.Key(fmt.Sprintf("%q", []any{args, stamp(args[0]), t.Version, t.Env, fmt.Sprint(s.b.Runner.Isolation() == runner.None)})),
		make: runner.Command{
			Args: args, Env: t.Env, Readable: slices.Concat(t.Readable, s.lang.Readable),
			Files: fstest.MapFS{headerName: {Data: []byte("#include <bits/stdc++.h>\n"), Mode: 0o644}},
			Limits: runner.Limits{
				CPU: time.Minute, Wall: 3 * time.Minute, Memory: 2 * units.GiB, Output: units.MiB, Scratch: 512 * units.MiB,
			},
		},
	}
}

var (
	libraryFirst = pattern(`\A(?:[ \t\n]|\r\n|//[^\r\n]*\r?\n|/\*(?:[^*]|\*+[^*/])*\*+/)*` +
		`#[ \t]*include[ \t]*(?:<bits/stdc\+\+\.h>|"bits/stdc\+\+\.h")`)
	joinedLines = pattern(`(?:\\|\?\?/)[\s\v\x00]*[\r\n]`) // which moves the end of a comment

	linkerFlag = pattern(`\A(?:-[lL].+|-Wl,.*|-s|-static.*|\{(?:static|sources|includes)\})\z`)
	plainFlag  = pattern(`\A(?:-[OgW][^,{]*|-[DUfm][^{]+|-std=[^{]+|-w|-pipe|-pthread|-pedantic|\{std\})\z`)
)

// beginsWithLibrary reports whether every source includes the compiler's own
// <bits/stdc++.h> before anything that could change what it means.
func (s *snapshot) beginsWithLibrary() bool {
	for _, f := range s.files {
		// A file on a header path may stand in for any part of the library.
		if f.root != ownFiles || strings.Contains(strings.ToLower(f.staged), "stdc++.h") {
			return false
		}
		if f.unit {
			if start := libraryFirst().Find(f.data); start == nil || joinedLines().Match(start) {
				return false
			}
		}
	}
	return true
}

// headerFlags picks the words of a compile command that bear on a header. It
// refuses any that it does not know, such as -I and -include.
func headerFlags(words []string) (flags []string, ok bool) {
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-o":
			i++
		case linkerFlag().MatchString(word), word == "{main}":
		case plainFlag().MatchString(word):
			flags = append(flags, word)
		default:
			return nil, false
		}
	}
	return flags, true
}

// ready returns the header's folder, or "" if it is yet to be made, which it
// then sees to.
func (h *header) ready() string {
	var note headerNote
	if record, ok := h.b.Cache.Get(headerKind, h.key); ok && json.Unmarshal(record, &note) != nil {
		note = headerNote{}
	}
	age := time.Since(note.Checked).Abs()
	if note.Dir == "" && age < headerRetry {
		return ""
	}
	// The note of a cache that was copied names the original.
	sound := strings.HasPrefix(note.Dir, h.b.Cache.Root()+"/") && note.Stamp == headerStamp(note.Dir)
	if !sound || age > headerRecheck {
		h.check()
	}
	if !sound {
		return ""
	}
	return note.Dir
}

func headerStamp(dir string) string {
	return stamp(filepath.Join(dir, headerName)) + "," + stamp(filepath.Join(dir, headerBinary))
}

// check has the cache read the header in full, and make it if it is absent or damaged.
func (h *header) check() {
	h.b.precompiler.start(h.key, func(ctx context.Context) {
		dir, _ := h.b.Cache.Dir(ctx, headerKind, h.key, func(dir string) error { return h.fill(ctx, dir) })
		if ctx.Err() != nil {
			return
		}
		if record, err := json.Marshal(headerNote{dir, headerStamp(dir), time.Now()}); err == nil {
			_ = h.b.Cache.Put(headerKind, h.key, record) // failing only costs time
		}
	})
}

func (h *header) fill(ctx context.Context, dir string) error {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) == nil && float64(disk.Bavail)*float64(disk.Bsize) < headerRoom {
		return unix.ENOSPC
	}
	cmd := h.make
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
	// A power cut must not leave a file that has its stamp but not its content.
	return errors.Join(f.Sync(), f.Close())
}

// compileFast is compile, with the precompiled header if that helps.
func (s *sourced) compileFast(ctx context.Context, t *toolchain, dir string) error {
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
	if err := empty(dir); err != nil {
		return err
	}
	err := s.compile(ctx, t, dir, "")
	if err == nil {
		h.check() // the fault was the header's
	}
	return err
}
