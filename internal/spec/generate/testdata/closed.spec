repeat until "0 0" {
  n=0..1000 m=0..n
  s=/(ab|c){n}/
}
require len(n) <= 50
repeat until eof {
  a=1..9
}
