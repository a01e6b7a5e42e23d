t=1..100
repeat t {
  h=1..150 w=1..150
  repeat h {
    row=/[.#]{w}/
  }
}
require sum(h*w) <= 1e5
