// input: 0
package main

import (
	"fmt"
	"runtime/debug"
)

func divide(a, b int) int {
	defer func() {
		if recover() != nil {
			debug.PrintStack()
		}
	}()
	return a / b
}

func main() {
	var n int
	fmt.Scan(&n)
	fmt.Println(divide(1, n))
}
