package app

import (
	"os"
	"runtime/debug"
)

// largeBatch is the number of submissions above which the heap is mostly results.
const largeBatch = 2000

// limitHeapGrowth keeps the garbage collector from letting a heap of results double. They are
// packed, but the excerpts and messages of a class that fails every test can still be 50 MB.
func limitHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
}
