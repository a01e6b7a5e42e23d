t=1..1e4
repeat t {
  n=1..2e5
  a[n]=1..1e9
}
require sum(n) <= 2e5
