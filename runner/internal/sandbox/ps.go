package sandbox

import (
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// sampleGroup measures a process group and its descendants with ps. It updates
// escaped, the descendants that have left the group.
func sampleGroup(group int, escaped map[int]bool) (s sample) {
	out, err := exec.Command("/bin/ps", "-A", "-o", "pid=,ppid=,pgid=,rss=,time=").Output()
	if err != nil {
		return s
	}
	type row struct {
		pid, parent, group, rss int
		cpu                     time.Duration
	}
	children := map[int][]row{}
	var queue []row
	for line := range strings.Lines(string(out)) {
		f := strings.Fields(line)
		if len(f) != 5 {
			continue
		}
		number := func(i int) int { n, _ := strconv.Atoi(f[i]); return n }
		r := row{number(0), number(1), number(2), number(3), parseCPUTime(f[4])}
		if r.group == group || escaped[r.pid] {
			queue = append(queue, r)
		} else {
			children[r.parent] = append(children[r.parent], r)
		}
	}
	clear(escaped)
	for ; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		queue = append(queue, children[r.pid]...)
		if r.group != group {
			escaped[r.pid] = true
		}
		s.cpu += r.cpu
		s.memory += int64(r.rss) << 10
		s.tasks++
	}
	return s
}

// parseCPUTime reads a time such as 1:02.50, 00:01:02 or, with days, 2-00:01:02.
func parseCPUTime(text string) time.Duration {
	if days, rest, ok := strings.Cut(text, "-"); ok {
		n, _ := strconv.Atoi(days)
		return time.Duration(n)*24*time.Hour + parseCPUTime(rest)
	}
	var seconds float64
	for part := range strings.SplitSeq(text, ":") {
		n, _ := strconv.ParseFloat(part, 64)
		seconds = seconds*60 + n
	}
	return time.Duration(seconds * float64(time.Second))
}
