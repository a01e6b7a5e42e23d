t=1..1000
repeat t {
  n=1..1e5
  a[n]=1..1e5
}
require sum(n) <= 1e5
