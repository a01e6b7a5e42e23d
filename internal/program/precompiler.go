package program

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/runner"
)

const (
	// headerArg, as the judge's first argument, makes it build the header that stdin describes.
	headerArg = "judge:header"

	// A low priority is not enough to keep a detached build from slowing the command, as Linux
	// shares the cores among sessions first. So that build starts when the command ends, or
	// when it has gone on for headerDelay, or asked for the standard header headerDemand times.
	headerDelay, headerDemand = 10 * time.Second, 3

	lowestPriority = 19
	deletionCheck  = 50 * time.Millisecond
)

// A precompiler builds headers in the background.
type precompiler interface {
	// request has h built or verified, unless that is under way. It does not wait.
	request(h *header)
}

// Precompile lets b precompile C++ headers in this process, until ctx ends. Call it before b
// is used, and call finish, which waits for that work, before the Runner is closed.
func (b *Builder) Precompile(ctx context.Context) (finish func()) {
	p := &ownPrecompiler{ctx: ctx}
	b.precompiler = p
	return func() {
		p.mu.Lock()
		p.stopped = true
		p.mu.Unlock()
		p.work.Wait()
	}
}

type ownPrecompiler struct {
	ctx     context.Context
	running once.Group[struct{}]

	mu      sync.Mutex
	stopped bool
	work    sync.WaitGroup
}

func (p *ownPrecompiler) request(h *header) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.stopped {
		p.work.Go(func() {
			_, _ = p.running.Do(p.ctx, h.Key, func() (struct{}, error) { h.refresh(p.ctx); return struct{}{}, nil })
		})
	}
}

// PrecompileDetached is Precompile in processes that outlive this one, so finish does not wait.
// They are this executable, which must call [ServeHeader]. None starts once ctx has ended.
// hidden is for their Runner.Hide.
func (b *Builder) PrecompileDetached(ctx context.Context, hidden []string) (finish func()) {
	p := &detachedPrecompiler{ctx: ctx, hidden: hidden, pending: map[string]*pendingHeader{}}
	b.precompiler = p
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		for key := range p.pending {
			p.start(key)
		}
	}
}

type detachedPrecompiler struct {
	ctx    context.Context
	hidden []string

	mu      sync.Mutex
	pending map[string]*pendingHeader // by key
}

type pendingHeader struct {
	*header
	timer    *time.Timer
	requests int
}

// A headerJob is all that a detached process is told.
type headerJob struct {
	Header    *header
	Cache     string
	Isolation runner.Isolation
	Hidden    []string
}

func (p *detachedPrecompiler) request(h *header) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pending[h.Key] == nil {
		p.pending[h.Key] = &pendingHeader{header: h, timer: time.AfterFunc(headerDelay, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.start(h.Key)
		})}
	}
	// A problem's programs are built side by side, so testlib's header would be too late for them.
	if p.pending[h.Key].requests++; p.pending[h.Key].requests == headerDemand && h.Files[testlibName] == nil {
		p.start(h.Key)
	}
}

// start starts the process for a pending header. A failure only costs later builds some time.
func (p *detachedPrecompiler) start(key string) {
	h := p.pending[key]
	if h == nil {
		return
	}
	h.timer.Stop()
	delete(p.pending, key)
	self, err := os.Executable()
	if _, missing := os.Stat(h.b.Cache.Root()); err != nil || missing != nil || p.ctx.Err() != nil {
		return
	}
	claim := h.b.Cache.Claim(key)
	if claim == nil {
		return
	}
	defer claim.Close()
	if json.NewEncoder(claim).Encode(headerJob{h.header, h.b.Cache.Root(), h.b.Runner.Isolation(), p.hidden}) != nil {
		return
	}
	cmd := exec.Command(self, headerArg)
	cmd.Stdin, cmd.Dir, cmd.SysProcAttr = claim, "/", &syscall.SysProcAttr{Setsid: true}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { // the rest may hold credentials
		name, _, _ := strings.Cut(pair, "=")
		return name != "PATH" && name != "TMPDIR" && name != "LD_LIBRARY_PATH"
	})
	if cmd.Start() == nil {
		go func() { _ = cmd.Wait() }()
	}
}

// ServeHeader is the main of a process that PrecompileDetached has started, if args say that this
// is one. Its stdin is its claim, and holds its job. It ends early if the cache is deleted.
func ServeHeader(args []string) (served bool) {
	if len(args) != 1 || args[0] != headerArg {
		return false
	}
	closeInherited()
	_ = unix.Setpriority(unix.PRIO_PGRP, os.Getpid(), lowestPriority) // on Linux, PRIO_PROCESS means one thread
	var job headerJob
	if json.NewDecoder(io.NewSectionReader(os.Stdin, 0, 2*maxBytes)).Decode(&job) != nil || job.Header == nil {
		return true
	}
	// One header at a time leaves the other cores to the user's next command, which is timed.
	store := cache.Attach(job.Cache)
	defer store.TakeTurn()()
	r, err := runner.New(runner.Options{Isolation: job.Isolation})
	if err != nil {
		return true
	}
	defer r.Close()
	r.Hide(job.Hidden...)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		defer cancel()
		for claim := new(unix.Stat_t); unix.Fstat(unix.Stdin, claim) == nil && claim.Nlink > 0; {
			time.Sleep(deletionCheck)
		}
	}()
	job.Header.b = &Builder{Runner: r, Cache: store}
	job.Header.refresh(ctx)
	return true
}

// closeInherited closes what the user's shell passed on, such as a pipe whose reader waits for
// its end. Go marks all that it opens itself as close-on-exec.
func closeInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > unix.Stderr && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
}
