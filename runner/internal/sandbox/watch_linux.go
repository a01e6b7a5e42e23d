package sandbox

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	minInterval = time.Millisecond
	maxInterval = 8 * time.Millisecond

	// serviceInterval is for a run that serves requests, and may be one of many that are idle.
	serviceInterval = 32 * time.Millisecond

	// maxWallFactor bounds a run's real time, as a multiple of its wall limit, however
	// long it waits for a core.
	maxWallFactor = 10
)

// A watcher samples the current run, and kills it at a limit or when it is cancelled.
type watcher struct {
	h        *helper
	isInit   bool // the helper is PID 1 of a namespace of its own
	timer    int
	listener int          // for seccomp's notifications
	reaped   atomic.Int64 // CPU time of the processes that the helper has waited for

	mu        sync.Mutex
	cancelled int64 // the latest run to cancel, which may not have started
	id        int64
	pid       int // 0 between runs
	limits    Limits
	started   time.Time
	usage     Usage
	lastSum   int64         // the memory of all processes at the previous sample
	delay     time.Duration // the longest that a thread has waited for a core
	pause     pauseDetector
	kills     sentKills
}

func startWatcher(h *helper, ownNamespace bool, listener int) (*watcher, error) {
	timer, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK)
	if err != nil {
		return nil, err
	}
	w := &watcher{h: h, isInit: ownNamespace && os.Getpid() == 1, timer: timer, listener: listener}
	go w.loop()
	return w, nil
}

func (w *watcher) begin(id int64, pid int, l Limits, started time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.id, w.pid, w.limits, w.started = id, pid, l, started
	w.usage, w.lastSum, w.delay, w.pause = Usage{}, 0, 0, pauseDetector{at: started}
	w.reaped.Store(0)
	w.kills = sentKills{known: w.listener != noListener}
	if w.cancelled >= id {
		w.killAll(pid)
	}
	w.wakeIn(w.interval())
}

// end returns the sampled usage, whether the run was cancelled, and an error if the caller is gone.
func (w *watcher) end() (u Usage, cancelled bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pid = 0
	w.wakeIn(0)
	if w.cancelled == math.MaxInt64 {
		err = errClosed
	}
	return w.usage, w.cancelled >= w.id, err
}

// checkScratch takes one more sample of the scratch folder, unless the run has been too
// short to write much.
func (w *watcher) checkScratch() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.started) > maxInterval/2 && w.h.level.scratchUsed(w.limits.Scratch, []int{w.pid}) > w.limits.Scratch {
		w.usage.Exceeded = cmp.Or(w.usage.Exceeded, scratchLimit)
	}
}

// wakeIn sets the timer, or stops it if d is 0.
func (w *watcher) wakeIn(d time.Duration) {
	_ = unix.TimerfdSettime(w.timer, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}, nil) // the arguments are valid
}

// interval returns the time to the next sample, short enough that the run cannot get
// far past its CPU limit.
func (w *watcher) interval() time.Duration {
	if w.limits.Service {
		return serviceInterval
	}
	if w.limits.CPU == 0 {
		return maxInterval
	}
	return min(max((w.limits.CPU-w.usage.CPU)/time.Duration(runtime.NumCPU()), minInterval), maxInterval)
}

func (w *watcher) loop() {
	polls := []unix.PollFd{{Fd: int32(w.timer), Events: unix.POLLIN}, {Fd: cancelFD, Events: unix.POLLIN}, {Fd: int32(w.listener), Events: unix.POLLIN}}
	var buf [8]byte
	for {
		if _, err := unix.Poll(polls, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		w.mu.Lock()
		if polls[1].Revents != 0 {
			if n, _ := unix.Read(cancelFD, buf[:]); n == len(buf) {
				w.cancelled = max(w.cancelled, int64(binary.LittleEndian.Uint64(buf[:])))
			} else { // the caller is gone
				w.cancelled, polls[1].Fd = math.MaxInt64, -1
			}
		}
		if polls[2].Revents&unix.POLLIN != 0 {
			w.answer()
		}
		if w.pid != 0 && polls[0].Revents|polls[1].Revents != 0 {
			start := time.Now()
			if w.cancelled >= w.id || w.check() {
				w.killAll(w.pid)
			}
			// Setting the timer also clears it. Sampling must not take up a core.
			w.wakeIn(max(w.interval(), min(time.Since(start), maxInterval)))
		}
		w.mu.Unlock()
	}
}

// check takes a sample, and reports whether the run has exceeded a limit.
func (w *watcher) check() bool {
	if w.usage.Exceeded != "" {
		return true
	}
	h, u := w.h, &w.usage
	s := sample{cpu: time.Duration(w.reaped.Load())}
	var resident int64
	var pids []int
	processes := h.proc.descendants(w.limits.Processes)
	for _, p := range processes {
		pids = append(pids, p.pid)
		s.tasks += int64(max(len(p.threads), 1))
		resident += p.resident
		u.Memory = max(u.Memory, p.peak)
		if !h.group.countsCPU() {
			s.cpu += h.proc.cpu(p.pid)
		}
	}
	u.CPU = max(u.CPU, s.cpu, h.group.cpu())
	u.Disturbance = cmp.Or(w.pause.sample(u.CPU), u.Disturbance)

	// Counting shared pages once is slow, so it is done only when the peak may have risen.
	// A sample is not atomic, so a sum counts only once it has been seen twice.
	var sum int64
	if len(processes) > 1 && s.tasks <= w.limits.Processes &&
		(resident > u.Memory+u.Memory/16 && !w.limits.Service || w.limits.Memory > 0 && resident > w.limits.Memory) {
		sum = h.proc.combinedMemory(processes)
	}
	u.Memory, w.lastSum = max(u.Memory, min(sum, w.lastSum)), sum

	if s.wall = time.Since(w.started); w.limits.Wall > 0 && s.wall > w.limits.Wall/2 {
		w.delay = max(w.delay, h.proc.longestDelay(processes))
		s.wall = max(s.wall-w.delay, s.wall/maxWallFactor)
	}
	s.cpu, s.memory, s.scratch = u.CPU, u.Memory, h.level.scratchUsed(w.limits.Scratch, pids)
	u.Exceeded = s.exceeded(w.limits)
	return u.Exceeded != ""
}

// killAll kills every process of the run. Some may be gone already.
func (w *watcher) killAll(group int) {
	if w.isInit {
		w.kill(-1)
		return
	}
	w.kill(-group)
	for _, p := range w.h.proc.descendants(math.MaxInt64) { // at None they can leave the group
		w.kill(p.pid)
	}
}

// kill passes the cookie, or the main thread would wait for the watcher to answer a notification.
func (w *watcher) kill(pid int) {
	_, _, _ = unix.RawSyscall(unix.SYS_KILL, uintptr(pid), uintptr(unix.SIGKILL), w.h.cookie)
}
