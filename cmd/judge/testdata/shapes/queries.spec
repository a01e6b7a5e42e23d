n=1..1000 q=1..1e5
a[n]=1..1e5
repeat q {
  from=1..n to=from..n
}
