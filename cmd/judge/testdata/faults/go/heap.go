// input: 2
package main

import (
	"container/heap"
	"fmt"
	"sort"
)

type queue struct{ sort.IntSlice }

func (q *queue) Push(x any) { q.IntSlice = append(q.IntSlice, x.(int)) }

func (q *queue) Pop() any {
	last := q.IntSlice[q.Len()-1]
	q.IntSlice = q.IntSlice[:q.Len()-1]
	return last
}

func main() {
	var n int
	fmt.Scan(&n)
	q := &queue{}
	heap.Push(q, n)
	for ; n > 0; n-- {
		fmt.Println(heap.Pop(q)) // FAULT index-out-of-range
	}
}
