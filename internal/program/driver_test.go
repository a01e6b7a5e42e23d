package program

import "testing"

func TestAsClassSolution(t *testing.T) {
	const driver = "public class Main { int x = Solution.f(new Node()); }"
	for _, c := range []struct{ text, want string }{
		{`public class Hw { Hw() {} String s = "Hw"; } class Hw2 {}`, `public class Solution { Solution() {} String s = "Hw"; } class Hw2 {}`},
		{"class Main { }", "class Solution { }"},
		{"public class Node {}", "public class Node {}"},
		{"public class Hw {} class Solution {}", "public class Hw {} class Solution {}"},
		{"class A {} class B {}", "class A {} class B {}"},
	} {
		if got := string(asClassSolution([]byte(driver), []byte(c.text))); got != c.want {
			t.Errorf("%s became %s, want %s", c.text, got, c.want)
		}
	}
}
