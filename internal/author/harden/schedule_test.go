package harden

import (
	"testing"
	"time"
)

func TestScheduleSharesTimeNotSteps(t *testing.T) {
	s, queue, later := newSchedule(), &account{share: 1}, time.Now().Add(time.Hour)
	cheap, slow, urgent := &task{queue: queue, owner: &account{share: 1}}, &task{queue: queue, owner: &account{share: 1}}, &task{queue: &account{share: 3}, owner: &account{share: 1}}
	s.add(cheap, slow, urgent)
	cost := map[*task]time.Duration{cheap: time.Millisecond, slow: 100 * time.Millisecond, urgent: 10 * time.Millisecond}
	for range 10_000 {
		next := s.take(t.Context(), later)
		s.giveBack(next, false, cost[next])
	}
	for _, c := range []struct {
		task *task
		want float64
	}{{slow, 1}, {urgent, 6}} {
		if got := float64(c.task.owner.spent) / float64(cheap.owner.spent); got < 0.95*c.want || got > 1.05*c.want {
			t.Errorf("a task had %.2f times the time of the cheap one, want %v", got, c.want)
		}
	}
}

func TestScheduleKeepsAnUntimedQueueToOneJob(t *testing.T) {
	s, later := newSchedule(), time.Now().Add(time.Hour)
	untimed, timed := &account{share: 1}, &account{share: 1, spent: time.Minute, last: time.Second}
	s.add(&task{queue: untimed, owner: &account{share: 1}}, &task{queue: untimed, owner: &account{share: 1}}, &task{queue: timed, owner: &account{share: 1}})
	if first, second := s.take(t.Context(), later), s.take(t.Context(), later); first.queue != untimed || second.queue != timed {
		t.Error("want one step from each queue, the one that has had no time first")
	}
}
