// input: 2 5
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

var words = bufio.NewScanner(os.Stdin)

func readInt() int {
	words.Scan()
	n, err := strconv.Atoi(words.Text())
	if err != nil {
		panic(err)
	}
	return n
}

func main() {
	words.Split(bufio.ScanWords)
	total := 0
	for n := readInt(); n > 0; n-- {
		total += readInt() // FAULT end-of-input
	}
	fmt.Println(total)
}
