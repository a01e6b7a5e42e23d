t=1..1e5
repeat t {
  n=2..2e5
  repeat n-1 {
    u=0..n-1 v=u+1..n-1
  }
  tree n u v
}
require sum(n) <= 2e5
