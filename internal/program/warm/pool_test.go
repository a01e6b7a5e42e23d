package warm

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/judge/judge/runner"
)

// The tests with real servers are in package program.

func TestServersAreBounded(t *testing.T) {
	p := NewPool(2)
	slow := Program{Server: func(ctx context.Context, cmd runner.Command) (runner.Command, error) {
		<-ctx.Done()
		return cmd, ctx.Err()
	}}
	for round := range 10 {
		for i := range 300 {
			p.take(slow, runner.Command{Args: []string{strconv.Itoa(i)}})
		}
		want := 2 * serversPerJob
		if round < freshFirst {
			want = 0
		}
		if len(p.servers) != want {
			t.Errorf("round %d: %d servers, want %d", round, len(p.servers), want)
		}
	}
	if p.Close(); len(p.servers) > 0 || len(p.Notes()) > 0 {
		t.Errorf("Close left %d servers and the notes %q", len(p.servers), p.Notes())
	}
}

func TestLongestIdleServerMakesRoom(t *testing.T) {
	p := NewPool(1)
	defer p.Close()
	for _, idle := range []time.Duration{time.Minute, time.Hour} {
		s := &server{record: new(record), memory: memoryPerJob, idleSince: time.Now().Add(-idle)}
		s.ctx, s.stop = context.WithCancel(p.ctx)
		p.servers = append(p.servers, s)
	}
	if p.makeRoom() || !p.servers[0].idle() || p.servers[1].idle() || !p.makeRoom() {
		t.Error("over the memory bound, the longest idle server must end before another starts")
	}
}

func TestStartCountsTowardsLimits(t *testing.T) {
	limits := runner.Limits{CPU: time.Second, Memory: 1000}
	for _, fresh := range []runner.Result{{CPU: 400 * time.Millisecond}, {Memory: 400}} {
		r, warm := new(record), runner.Result{CPU: 400 * time.Millisecond, Memory: 400}
		before := r.nearLimit(warm, limits)
		r.check(new(outcome), &outcome{Result: fresh})
		if after := r.nearLimit(warm, limits); before || !after {
			t.Errorf("with a start of %+v: near before the check %v, after it %v", fresh, before, after)
		}
	}
}

func TestChecksBecomeRare(t *testing.T) {
	var checked []int
	for r := new(record); r.runs < 3000; {
		if r.runs++; r.checkDue() {
			r.checks, checked = r.checks+1, append(checked, r.runs)
		}
	}
	if want := []int{1, 2, 3, 8, 64, 512, 1024, 2048}; !slices.Equal(checked, want) {
		t.Errorf("checked runs %v, want %v", checked, want)
	}
}
