h=1..1e5 w=1..1e5
repeat h {
  a[w]=0..9
}
require h*w <= 1e5
