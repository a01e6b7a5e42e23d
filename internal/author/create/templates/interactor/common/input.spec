# The input, which only the interactor reads. From this, judge checks inputs,
# generates tests and shrinks failures. `judge gen` prints an input.
n=1..1000 secret=1..n
