package runner

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestShortDelayCountsOnlyWhereOutputWaited(t *testing.T) {
	for name, ready := range map[string]int{"end of the run": 0, "output": 1} {
		polls := []unix.PollFd{{Fd: -1}, {Fd: -1}}
		polls[ready] = unix.PollFd{Fd: int32(openFile(t, "streams.go").Fd()), Events: unix.POLLIN}
		s := streams{busySince: time.Now()}
		if err := s.poll(polls); err != nil {
			t.Fatal(err)
		}
		before := s.neglected
		s.noteDelay(minSuspension / 2)
		if counted := s.neglected > before; counted != (ready == 1) {
			t.Errorf("%s: counted is %v", name, counted)
		}
	}
}
