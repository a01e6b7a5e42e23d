n=1..2e5
repeat n-1 {
  u=1..n v=1..n
}
tree n u v
