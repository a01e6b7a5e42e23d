n=1..1e5 q=1..1e5
require n%2 == 0
repeat q {
  either {
    "add" k=1..n
    x[k]=1..n
    distinct x
  } or {
    "ask" l=1..n r=1..n
    require l < r
  }
}
require len(l) >= 1 && sum(k) <= 2e5
