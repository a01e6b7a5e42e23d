a=1..300 b=1..300 m=0..1e5
repeat m {
  u=1..a v=a+1..a+b
}
graph a+b u v simple connected
