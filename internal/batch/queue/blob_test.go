package queue

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"
)

func TestBlobsAreSentOnceAndChecked(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		ctx, c := t.Context(), r.dial()
		store, err := c.js.ObjectStore(ctx, bucket)
		must(t, err)
		for _, data := range [][]byte{nil, randomBytes(1, 3<<20)} {
			name, err := c.Put(ctx, data)
			must(t, err)
			before, err := store.GetInfo(ctx, name)
			must(t, err)
			_, err = r.dial().Put(ctx, data)
			must(t, err)
			if after, err := store.GetInfo(ctx, name); err != nil || after.NUID != before.NUID {
				t.Errorf("sent twice: %v", err)
			}
			if got, err := store.GetBytes(ctx, name); err != nil || !bytes.Equal(got, data) {
				t.Errorf("the stock client cannot read it: %v", err)
			}
			_, err = store.PutString(ctx, name, "something else")
			must(t, err)
			if _, err := c.Get(ctx, name); !errors.Is(err, errNoBlob) {
				t.Errorf("damaged blob: %v", err)
			}
			_, err = c.Put(ctx, data)
			must(t, err)
			if got, err := c.Get(ctx, name); err != nil || !bytes.Equal(got, data) {
				t.Errorf("not fixed: %v", err)
			}
		}
	})
}

func TestAllButBlobsInUseExpires(t *testing.T) {
	onBothServers(t, withJetStream, func(t *testing.T, r *testServer) {
		r.opts.expiry = 3 * time.Second
		ctx, c, gone := t.Context(), r.dial(), r.dial()
		used, err := c.Put(ctx, []byte("used"))
		must(t, err)
		old, err := gone.Put(ctx, []byte("old"))
		must(t, err)
		r.serve(c, WorkerOptions{Fits: func(needs []string) bool { return len(needs) == 0 }}, echo)
		r.send(gone, "done")().want(t, "done", "")
		r.waitQueued(c, 0)
		r.send(gone, "never done", "rare")
		r.waitQueued(c, 1)
		gone.Close()
		for _, name := range []string{jobStream, stateStream} {
			eventually(t, name+" is empty", func() bool {
				s, err := c.js.Stream(ctx, name)
				return err == nil && s.CachedInfo().State.Msgs == 0 && s.CachedInfo().State.Consumers == 0
			})
		}
		eventually(t, "the old blob is gone", func() bool {
			_, err := c.Get(ctx, old)
			return errors.Is(err, errNoBlob)
		})
		_, err = c.Get(ctx, used)
		must(t, err)
		r.send(c, "again")().want(t, "again", "")
	})
}

func TestFullStore(t *testing.T) {
	onBothServers(t, "jetstream { store_dir: \"$STORE\", max_file_store: 1MB }", func(t *testing.T, r *testServer) {
		c := r.dial()
		if _, err := c.Put(t.Context(), randomBytes(1, 3<<20)); !errors.Is(err, errFull) {
			t.Errorf("blob: %v", err)
		}
		r.serve(r.dial(), WorkerOptions{}, func(context.Context, Job) (Result, error) {
			return Result{Payload: randomBytes(2, 3<<20)}, nil
		})
		if err := r.send(c, "a")().err; !errors.Is(err, errFull) {
			t.Errorf("result: %v", err)
		}
	})
}
