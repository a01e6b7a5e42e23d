package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

func randomBytes(seed byte, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// A gate is a handler that counts its jobs and holds them until it opens.
type gate struct {
	started atomic.Int32
	open    chan struct{}
}

func newGate() *gate { return &gate{open: make(chan struct{})} }

func (g *gate) handle(ctx context.Context, job Job) (Result, error) {
	g.started.Add(1)
	select {
	case <-g.open:
	case <-ctx.Done():
	}
	return echo(ctx, job)
}

func (g *gate) waitOneStarted(t *testing.T) {
	t.Helper()
	eventually(t, "exactly one job has started", func() bool { return g.started.Load() == 1 })
}

func TestJobsWaitForAFitWorker(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		c := r.dial()
		r.serve(r.dial(), WorkerOptions{Name: "c", Fits: func(needs []string) bool { return !slices.Contains(needs, "go") }}, echo)
		first, second := r.send(c, "1", "v1", "go"), r.send(c, "2", "go", "v1")
		r.send(c, "3", "c")().want(t, "3", "c")
		eventually(t, "two jobs wait", func() bool { return reflect.DeepEqual(c.Waiting(), []Wait{{[]string{"go", "v1"}, 2}}) })
		r.serve(r.dial(), WorkerOptions{Name: "go"}, echo)
		first().want(t, "1", "go")
		second().want(t, "2", "go")
		r.waitQueued(c, 0)
	})
}

func TestBusyWorkerFetchesNoMoreAndDrains(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		c, g := r.dial(), newGate()
		drain := r.serve(r.dial(), WorkerOptions{Name: "slow"}, g.handle)
		long := r.send(c, "long")
		g.waitOneStarted(t)
		other := r.send(c, "other", "x")
		time.Sleep(lease)
		if waits := c.Waiting(); waits != nil {
			t.Errorf("a busy worker is still fit, but got %v", waits)
		}
		go func() { _ = drain() }()
		r.serve(r.dial(), WorkerOptions{Name: "idle"}, echo)
		other().want(t, "other", "idle")
		time.Sleep(2 * lease)
		close(g.open)
		long().want(t, "long", "slow")
		must(t, drain())
		g.waitOneStarted(t)
	})
}

func TestKilledWorkersJobIsRedone(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		dying, g := r.dial(), newGate()
		r.serve(dying, WorkerOptions{Name: "dying"}, g.handle)
		job := r.send(r.dial(), "a")
		g.waitOneStarted(t)
		dying.Close()
		r.serve(r.dial(), WorkerOptions{Name: "second"}, echo)
		job().want(t, "a", "second")
	})
}

func TestOnlyTheJobThatKillsWorkersIsGivenUp(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		c := r.dial()
		crasher, innocent := r.send(c, "crasher"), r.send(c, "innocent")
		for i := range maxDeaths {
			w, g := r.dial(), newGate()
			var died atomic.Bool
			r.serve(w, WorkerOptions{Name: strconv.Itoa(i), Slots: 2}, func(ctx context.Context, job Job) (Result, error) {
				if i < maxDeaths-1 {
					return g.handle(ctx, job)
				}
				if job.ID == "crasher" {
					time.Sleep(lease)
					w.Close()
					died.Store(true)
				} else {
					w.sleep(ctx, 3*lease/2) // it would die too, if the two ran side by side
				}
				return echo(ctx, job)
			})
			eventually(t, "the worker has both jobs or has died", func() bool { return g.started.Load() == 2 || died.Load() })
			w.Close()
		}
		var dead *KilledError
		if err := crasher().err; !errors.As(err, &dead) || !slices.Equal(dead.Workers, []string{"0", "1", "2"}) {
			t.Fatalf("with no worker left, got %v", err)
		}
		r.serve(r.dial(), WorkerOptions{Name: "last"}, echo)
		innocent().want(t, "innocent", "")
		r.send(c, "crasher")().want(t, "crasher", "last")
	})
}

func TestRestartsAreNotDeaths(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		g := newGate()
		r.serve(r.dial(), WorkerOptions{Slots: 2}, g.handle)
		job := r.send(r.dial(), "a")
		g.waitOneStarted(t)
		for range maxDeaths {
			r.stop()
			time.Sleep(lease)
			r.start()
			time.Sleep(lease / 2)
		}
		r.stop()
		close(g.open)
		r.start()
		job().want(t, "a", "")
		g.waitOneStarted(t)
	})
}

func TestEachJobRunsOnceThroughRestarts(t *testing.T) {
	onBothServers(t, withJetStream+"max_payload: 4096", func(t *testing.T, r *testServer) {
		const jobs = 200
		var runs atomic.Int32
		for range 2 {
			r.serve(r.dial(), WorkerOptions{Slots: 2}, func(ctx context.Context, job Job) (Result, error) {
				runs.Add(1)
				return echo(ctx, job)
			})
		}
		c, errs := r.dial(), make(chan error, jobs)
		for i := range jobs {
			go func() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				data := randomBytes(byte(i), i*150)
				result, err := c.Do(ctx, Job{ID: strconv.Itoa(i), Payload: data})
				if err == nil && !bytes.Equal(result.Payload, data) {
					err = fmt.Errorf("job %d has a wrong result", i)
				}
				errs <- err
			}()
		}
		for _, n := range []int32{1, 60, 120} {
			eventually(t, "jobs run", func() bool { return runs.Load() >= n })
			r.restart()
		}
		for range jobs {
			must(t, <-errs)
		}
		if runs.Load() != jobs {
			t.Errorf("%d runs for %d jobs", runs.Load(), jobs)
		}
	})
}

func TestServerComesBackEmpty(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		c := r.dial()
		job := r.send(c, "a")
		r.waitQueued(c, 1)
		r.stop()
		must(t, os.RemoveAll(filepath.Join(r.dir, "store")))
		r.start()
		r.serve(r.dial(), WorkerOptions{}, echo)
		job().want(t, "a", "")
	})
}

// A server that is killed can forget a stream's sequence numbers, but not a consumer's.
func TestServerComesBackWithLowerSequenceNumbers(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		c := r.dial()
		r.serve(r.dial(), WorkerOptions{}, echo)
		for _, id := range []string{"a", "b", "c"} {
			r.send(c, id)().want(t, id, "")
		}
		r.waitQueued(c, 0)
		time.Sleep(lease / 2) // so that the server stores the consumer's state
		r.stop()
		must(t, os.RemoveAll(filepath.Join(r.dir, "store", "jetstream", "$G", "streams", jobStream, "msgs")))
		r.start()
		r.send(c, "d")().want(t, "d", "")
	})
}

func TestSendersShareAndResume(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		gone, c, g := r.dial(), r.dial(), newGate()
		r.send(gone, "a")
		r.waitQueued(c, 1)
		gone.Close()
		r.serve(r.dial(), WorkerOptions{Slots: 3}, g.handle)
		first, second := r.send(c, "a"), r.send(r.dial(), "a")
		time.Sleep(lease / 2)
		close(g.open)
		first().want(t, "a", "")
		second().want(t, "a", "")
		later := r.send(r.dial(), "a")()
		later.want(t, "a", "")
		r.waitQueued(c, 0)
		if !later.Reused || g.started.Load() != 1 {
			t.Errorf("reused %v, after %d runs", later.Reused, g.started.Load())
		}
	})
}

func TestOnceAndErrorsAreNotReused(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		var runs atomic.Int32
		c := r.dial()
		r.serve(r.dial(), WorkerOptions{Name: "w"}, func(context.Context, Job) (Result, error) {
			n := runs.Add(1)
			if n == 1 {
				return Result{}, errors.New("no disk")
			}
			return Result{Payload: fmt.Append(nil, n), Once: n == 2}, nil
		})
		var failure *HandlerError
		if err := r.send(c, "a")().err; !errors.As(err, &failure) || *failure != (HandlerError{"w", "no disk"}) {
			t.Fatal(err)
		}
		for _, want := range []string{"2", "3", "3"} {
			r.send(c, "a")().want(t, want, "w")
			time.Sleep(lease / 4)
			r.restart() // may bring back a job that was acknowledged
		}
	})
}

func TestFirstResultWins(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		c := r.dial()
		for _, id := range []string{"first", "second"} {
			s, err := c.replaceState(t.Context(), "key", state{}, state{ID: id, Stage: finished, Workers: []string{"w"}})
			if err != nil || s.ID != "first" {
				t.Fatal(s, err)
			}
		}
	})
}

func BenchmarkJobs(b *testing.B) {
	for name, installed := range map[string]bool{"module": false, "installed": true} {
		b.Run(name, func(b *testing.B) {
			r := newTestServer(b, installed, withJetStream)
			r.opts.lease = 0
			for range 2 {
				w := r.dial()
				r.serve(w, WorkerOptions{Slots: 4}, func(ctx context.Context, job Job) (Result, error) {
					_, err := w.Get(ctx, string(job.Payload))
					return Result{}, err
				})
			}
			c := r.dial()
			var count atomic.Int64
			b.SetParallelism(128)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					source, err := c.Put(b.Context(), fmt.Appendf(nil, "%1000d", count.Add(1)))
					if err == nil {
						_, err = c.Do(b.Context(), Job{ID: source, Needs: []string{"cpp"}, Payload: []byte(source)})
					}
					if err != nil {
						b.Error(err)
					}
				}
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "jobs/s")
		})
	}
}
