// Package once does a piece of work once for many concurrent callers.
//
// It adds contexts to singleflight. The first caller's work runs and the others
// wait for its result. A waiter whose context ends returns at once. If the first
// caller is cancelled, its error is neither shared nor cached, and one of the
// waiters starts again.
package once

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/judge/judge/internal/program/fault"
)

// errRetry tells the waiters that the caller whose work they awaited was cancelled.
var errRetry = errors.New("cancelled")

// A Group shares a result among overlapping calls with the same key, and
// caches nothing. The zero value is ready to use.
type Group[T any] struct{ calls singleflight.Group }

// Do returns the result of work, or that of a call in progress for key. work
// should stop when ctx ends: Do never returns while its own work is running.
func (g *Group[T]) Do(ctx context.Context, key string, work func() (T, error)) (zero T, _ error) {
	for ctx.Err() == nil {
		var claimed atomic.Bool // by the work as it starts, or by this caller as it leaves
		done := g.calls.DoChan(key, func() (any, error) {
			if claimed.Swap(true) {
				return nil, errRetry
			}
			value, err := work()
			if err != nil && ctx.Err() != nil {
				return nil, errRetry
			}
			return value, err
		})
		var r singleflight.Result
		select {
		case r = <-done:
		case <-ctx.Done():
			if !claimed.Swap(true) {
				return zero, ctx.Err()
			}
			r = <-done
		}
		if !errors.Is(r.Err, errRetry) {
			value, _ := r.Val.(T) // a nil interface is the zero T
			return value, r.Err
		}
	}
	return zero, ctx.Err()
}

// A Value caches the first result, error included, of work that was neither
// cancelled nor stopped by the machine. The zero value is ready to use.
type Value[T any] struct {
	group  Group[*result[T]]
	result atomic.Pointer[result[T]]
}

type result[T any] struct {
	value T
	err   error
}

// Get returns the cached result, calling work if there is none.
func (v *Value[T]) Get(ctx context.Context, work func(context.Context) (T, error)) (zero T, err error) {
	if r := v.result.Load(); r != nil {
		return r.value, r.err
	}
	r, err := v.group.Do(ctx, "", func() (*result[T], error) {
		if r := v.result.Load(); r != nil { // another call has just finished
			return r, nil
		}
		r := new(result[T])
		if r.value, r.err = work(ctx); r.err != nil && ctx.Err() != nil || fault.Is(r.err) {
			return nil, r.err
		}
		v.result.Store(r)
		return r, nil
	})
	if err != nil {
		return zero, err
	}
	return r.value, r.err
}

// Forget makes the next Get do the work again.
func (v *Value[T]) Forget() { v.result.Store(nil) }

// A Map holds a Value for each key. The zero value is ready to use.
type Map[K comparable, T any] struct{ values sync.Map }

// Get is Value.Get for the value of key.
func (m *Map[K, T]) Get(ctx context.Context, key K, work func(context.Context) (T, error)) (T, error) {
	v, _ := m.values.LoadOrStore(key, new(Value[T]))
	return v.(*Value[T]).Get(ctx, work)
}
