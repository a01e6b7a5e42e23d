n=1..400 m=1..1e6
repeat m {
  x=1..n y=1..n
  require x != y
}
distinct x y
