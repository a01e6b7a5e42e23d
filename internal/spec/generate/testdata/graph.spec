n=2..1e5 m=n-1..2e5
a[n]=-1e9..1e9
repeat m {
  u=1..n v=1..n w=1..1e9
}
graph n u v simple connected
q=1..1e5
repeat q {
  either {
    "1" x=1..n
  } or {
    "2" l=1..n r=l..n
  }
}
