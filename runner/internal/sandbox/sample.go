package sandbox

import "time"

// A sample is what a run has used at one moment.
type sample struct {
	cpu, wall              time.Duration
	memory, scratch, tasks int64
}

// exceeded returns the limit that s is over, or "".
func (s sample) exceeded(l Limits) Limit {
	switch {
	case s.tasks > l.Processes:
		return processLimit
	case l.Memory > 0 && s.memory > l.Memory:
		return memoryLimit
	case l.CPU > 0 && s.cpu > l.CPU:
		return cpuLimit
	case s.scratch > l.Scratch:
		return scratchLimit
	case l.Wall > 0 && s.wall > l.Wall:
		return wallLimit
	}
	return ""
}
