package once

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

// start calls v.Get in the background and waits until it blocks or returns.
func start(ctx context.Context, v *Value[int], work func(context.Context) (int, error)) chan result[int] {
	done := make(chan result[int], 1)
	go func() {
		n, err := v.Get(ctx, work)
		done <- result[int]{n, err}
	}()
	synctest.Wait()
	return done
}

func returns(n int) func(context.Context) (int, error) {
	return func(context.Context) (int, error) { return n, nil }
}

func want(t *testing.T, who string, done chan result[int], n int, err error) {
	t.Helper()
	if got := <-done; got.value != n || !errors.Is(got.err, err) {
		t.Errorf("%s got %d, %v; want %d, %v", who, got.value, got.err, n, err)
	}
}

func TestResultIsSharedAndCached(t *testing.T) {
	for _, err := range []error{nil, errors.New("failed")} {
		synctest.Test(t, func(t *testing.T) {
			var v Value[int]
			release := make(chan struct{})
			first := start(t.Context(), &v, func(context.Context) (int, error) { <-release; return 1, err })
			waiter := start(t.Context(), &v, returns(2))
			close(release)
			want(t, "the first caller", first, 1, err)
			want(t, "the waiter", waiter, 1, err)
			want(t, "a later caller", start(t.Context(), &v, returns(3)), 1, err)
			v.Forget()
			want(t, "a caller after Forget", start(t.Context(), &v, returns(4)), 4, nil)
		})
	}
}

func TestCancelledWaiterReturnsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var v Value[int]
		release := make(chan struct{})
		first := start(t.Context(), &v, func(context.Context) (int, error) { <-release; return 1, nil })
		ctx, cancel := context.WithCancel(t.Context())
		waiter := start(ctx, &v, returns(2))
		cancel()
		want(t, "the waiter", waiter, 0, context.Canceled)
		close(release)
		want(t, "the first caller", first, 1, nil)
	})
}

func TestCancellationIsNeitherSharedNorCached(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var v Value[int]
		release := make(chan struct{})
		ctx, cancel := context.WithCancel(t.Context())
		first := start(ctx, &v, func(context.Context) (int, error) { <-release; return 1, errors.New("killed") })
		waiter := start(t.Context(), &v, returns(2))
		cancel()
		if synctest.Wait(); len(first) > 0 {
			t.Error("a caller returned while its work was running")
		}
		close(release)
		want(t, "the cancelled caller", first, 0, context.Canceled)
		want(t, "the waiter", waiter, 2, nil)
		want(t, "a later caller", start(t.Context(), &v, returns(3)), 2, nil)
	})
}
