n=2..1e5
repeat n-1 {
  a=1..n b=1..n
}
tree n a b
