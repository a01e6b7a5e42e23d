package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A posixBox runs programs with nothing but POSIX: a process group, a shell's ulimit,
// and ps to watch them. It implements the level None outside Linux.
type posixBox struct {
	scratch *tempFolder
	done    [2]int // a pipe that gets a byte when a run is over
	aborted chan struct{}
	usage   Usage
	err     error
}

func openPosix() *Pool {
	return &Pool{newBox: newPosixBox, accounting: "polling", HardLimits: ownHardLimits()}
}

func newPosixBox() (Box, error) {
	scratch, err := newTempFolder(os.TempDir())
	if err != nil {
		return nil, err
	}
	done, err := Pipe()
	if err != nil {
		return nil, errors.Join(err, scratch.close())
	}
	return &posixBox{scratch: scratch, done: done, aborted: make(chan struct{})}, nil
}

func (b *posixBox) Scratch(int64) (*os.Root, error) { return os.OpenRoot(b.scratch.path) }

func (b *posixBox) Start(req *Request) (int, func(), error) {
	cmd, err := b.command(req)
	if err != nil {
		return 0, nil, err
	}
	started := time.Now()
	err = cmd.Start()
	for _, f := range append(cmd.ExtraFiles, cmd.Stdin.(*os.File), cmd.Stdout.(*os.File), cmd.Stderr.(*os.File)) {
		f.Close()
	}
	if err != nil {
		return 0, nil, err
	}
	killed := make(chan struct{})
	var once atomic.Bool
	go func() {
		b.usage, b.err = b.watch(cmd, req.Limits, started, killed)
		_, _ = unix.Write(b.done[1], []byte{0}) // the pipe is ours and empty
	}()
	return b.done[0], func() {
		if !once.Swap(true) {
			close(killed)
		}
	}, nil
}

func (b *posixBox) command(req *Request) (*exec.Cmd, error) {
	if program := req.Args[0]; program[0] == '/' {
		if err := unix.Access(program, unix.X_OK); err != nil {
			return nil, err
		}
	}
	// The CPU limit also ends a busy program whose judge was killed.
	script := "ulimit -c 0; "
	if l := req.Limits; l.CPU > 0 {
		script += fmt.Sprintf("ulimit -t %d; ", l.CPU/time.Second+2)
	}
	if l := req.Limits; l.Memory > 0 {
		script += fmt.Sprintf("ulimit -s %d 2>/dev/null || ulimit -s $(ulimit -H -s); ", l.Memory>>10)
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", script + `exec "$@"`, "sh"}, req.Args...)...)
	cmd.Dir, cmd.Env = b.scratch.path, environment(b.scratch.path, req.Env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	var files []*os.File
	for _, fd := range req.Files {
		var err error
		if fd == Null {
			fd, err = unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
		} else {
			fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, os.NewFile(uintptr(fd), ""))
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = files[0], files[1], files[2], files[3:]
	return cmd, nil
}

func (b *posixBox) watch(cmd *exec.Cmd, l Limits, started time.Time, killed <-chan struct{}) (u Usage, err error) {
	group := cmd.Process.Pid
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	escaped, pause, ended := map[int]bool{}, pauseDetector{at: started}, false
	for running := true; running; {
		running = false
		select {
		case waitErr := <-exited:
			exited <- waitErr
			ended = true
		case <-killed:
		case <-b.aborted:
			err = errClosed
		case <-tick.C:
			s := sampleGroup(group, escaped)
			s.scratch, s.wall = folderSize(b.scratch.fd, l.Scratch), time.Since(started)
			u.CPU, u.Memory = max(u.CPU, s.cpu), max(u.Memory, s.memory)
			u.Exceeded, u.Disturbance = s.exceeded(l), cmp.Or(pause.sample(u.CPU), u.Disturbance)
			b.scratch.sampleDisk(l.Scratch - s.scratch)
			running = u.Exceeded == ""
		}
	}
	_ = unix.Kill(-group, unix.SIGKILL) // it may be gone
	for pid := range escaped {
		_ = unix.Kill(pid, unix.SIGKILL)
	}
	if waitErr := <-exited; cmd.ProcessState == nil {
		return u, waitErr
	}
	state := cmd.ProcessState
	u.Exit, u.Wall = state.Sys().(syscall.WaitStatus), time.Since(started)
	u.CPU = max(u.CPU, state.UserTime()+state.SystemTime())
	if runtime.GOOS == "darwin" { // on other systems Maxrss includes the caller's own size
		u.Memory = max(u.Memory, state.SysUsage().(*syscall.Rusage).Maxrss)
	}
	used := folderSize(b.scratch.fd, l.Scratch)
	if u.Exceeded == "" && used > l.Scratch {
		u.Exceeded = scratchLimit
	}
	if ended && (l.CPU == 0 || u.CPU <= l.CPU) { // so neither this function nor ulimit killed it
		u.Disturbance, u.ChildKilled = cmp.Or(killedFromOutside(u.Exit), u.Disturbance), reportsKilledChild(u.Exit)
	}
	b.scratch.sampleDisk(l.Scratch - used)
	u.Disturbance = cmp.Or(b.scratch.diskShortage(started), u.Disturbance)
	return u, err
}

func (b *posixBox) Wait() (Usage, error) {
	for {
		if _, err := unix.Read(b.done[0], make([]byte, 1)); !errors.Is(err, unix.EINTR) {
			return b.usage, errors.Join(b.err, err)
		}
	}
}

func (b *posixBox) reset() bool { return b.scratch.clean() == nil }

func (b *posixBox) alive() bool { return true }

func (b *posixBox) abort() { close(b.aborted) }

func (b *posixBox) close() error {
	unix.Close(b.done[0])
	unix.Close(b.done[1])
	return b.scratch.close()
}
