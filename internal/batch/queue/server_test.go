package queue

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/judge/judge/internal/base/testenv"
)

const lease = time.Second

// The tests mostly wait, so more of them run at once than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

// A testServer is a NATS server on loopback that can be restarted.
type testServer struct {
	testing.TB
	installed bool // the system's nats-server, not the module's
	addr, dir string
	stop      func()
	opts      Options
}

func newTestServer(t testing.TB, installed bool, config string) *testServer {
	if testing.Short() {
		t.Skip("needs a NATS server")
	}
	if installed {
		testenv.Need(t, "nats-server")
	}
	r := &testServer{TB: t, installed: installed, addr: freeAddr(t), dir: t.TempDir()}
	r.opts = Options{lease: lease, Notify: func(string) {}, Getenv: func(string) string { return "" }}
	testenv.Write(t, filepath.Join(r.dir, "conf"), fmt.Sprintf("listen: %q\n", r.addr)+os.Expand(config, func(string) string {
		return filepath.Join(r.dir, "store")
	}))
	r.start()
	t.Cleanup(func() { r.stop() })
	return r
}

const withJetStream = "jetstream { store_dir: \"$STORE\" }\n"

// onBothServers runs a test against the module's server and the installed one.
func onBothServers(t *testing.T, config string, test func(*testing.T, *testServer)) {
	t.Parallel()
	for name, installed := range map[string]bool{"module": false, "installed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newTestServer(t, installed, config))
		})
	}
}

func freeAddr(t testing.TB) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().String()
}

func (r *testServer) start() {
	conf := filepath.Join(r.dir, "conf")
	if r.installed {
		cmd := exec.Command("nats-server", "-c", conf)
		must(r, cmd.Start())
		r.stop = sync.OnceFunc(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	} else {
		opts, err := server.ProcessConfigFile(conf)
		must(r, err)
		opts.NoSigs, opts.NoLog = true, true
		s, err := server.NewServer(opts)
		must(r, err)
		s.Start()
		r.stop = sync.OnceFunc(func() { s.Shutdown(); s.WaitForShutdown() })
	}
	eventually(r, "the server listens", func() bool {
		conn, err := net.Dial("tcp", r.addr)
		return err == nil && conn.Close() == nil
	})
}

func (r *testServer) restart() { r.stop(); r.start() }

func (r *testServer) dial() *Conn {
	c, err := Dial(r.Context(), r.addr, r.opts)
	must(r, err)
	r.Cleanup(c.Close)
	return c
}

// serve starts a worker. Closing c kills it; drain stops it gently.
func (r *testServer) serve(c *Conn, opts WorkerOptions, handle Handler) (drain func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- c.Serve(ctx, opts, handle) }()
	drain = sync.OnceValue(func() error { cancel(); return <-ended })
	r.Cleanup(func() { c.Close(); _ = drain() })
	return drain
}

type outcome struct {
	Result
	err error
}

// send calls Do in the background.
func (r *testServer) send(c *Conn, id string, needs ...string) func() outcome {
	out := make(chan outcome, 1)
	go func() {
		ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
		defer cancel()
		result, err := c.Do(ctx, Job{ID: id, Needs: needs, Payload: []byte(id)})
		out <- outcome{result, err}
	}()
	return sync.OnceValue(func() outcome { return <-out })
}

func (r *testServer) waitQueued(c *Conn, n uint64) {
	r.Helper()
	eventually(r, fmt.Sprint(n, " jobs are queued"), func() bool {
		s, err := c.js.Stream(r.Context(), jobStream)
		return err == nil && s.CachedInfo().State.Msgs == n
	})
}

func echo(_ context.Context, job Job) (Result, error) { return Result{Payload: job.Payload}, nil }

func (o outcome) want(t testing.TB, payload, worker string) {
	t.Helper()
	if o.err != nil || string(o.Payload) != payload || worker != "" && o.Worker != worker {
		t.Fatalf("got %q from %q, %v; want %q from %q", o.Payload, o.Worker, o.err, payload, worker)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, cond func() bool) {
	t.Helper()
	for start := time.Now(); !cond(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("timed out waiting until ", what)
		}
	}
}
