package remote

import (
	"strconv"
	"testing"
)

func TestLRUIsBoundedAndKeepsProblemsInUse(t *testing.T) {
	var lru problemLRU
	inUse := lru.acquire(problemConfig{Problem: "long"})
	for i := range 10 * maxLoaded {
		config := problemConfig{Problem: strconv.Itoa(i)}
		first := lru.acquire(config)
		lru.release(first, false)
		again := lru.acquire(config)
		if again != first || len(lru.items) > maxLoaded {
			t.Fatalf("problem %d: loaded twice, or the LRU has %d", i, len(lru.items))
		}
		lru.release(again, false)
	}
	if inUse.refs != 1 {
		t.Errorf("the problem of a running job has %d references", inUse.refs)
	}
	failed := lru.acquire(problemConfig{})
	lru.release(failed, true)
	if failed.refs != 0 || lru.acquire(problemConfig{}) == failed {
		t.Error("a problem is kept after a failed job")
	}
}
