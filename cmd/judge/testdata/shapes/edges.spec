n=1..1e5 m=0..1e5
repeat m {
  a=1..n b=1..n
  require a != b
}
