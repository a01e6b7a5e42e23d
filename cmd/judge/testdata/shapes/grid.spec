h=1..300 w=1..300
repeat h {
  row=/[.#]{w}/
}
