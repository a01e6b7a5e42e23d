n=1..700 m=0..1e6
repeat m {
  u=1..n v=u+1..n
}
graph n u v simple
