// input: 3
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var n int
	fmt.Scan(&n)
	edges := make([]map[int]bool, n)
	edges[0][1] = true // FAULT null-pointer
	fmt.Fprintln(out, len(edges[0]))
}
