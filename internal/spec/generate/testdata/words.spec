n=1..1e5
repeat n {
  s=/[a-z]+/
}
distinct s
sorted s
require sum(len(s)) <= 1e6
