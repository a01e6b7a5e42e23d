# The input, a line here for each line there. From this, judge checks inputs,
# generates tests and shrinks failures. `judge gen` prints an input.
n=1..1000
a[n]=-1e9..1e9

# More that a spec can say:
#   s=/[a-z]{1,n}/        text that matches a pattern
#   repeat n-1 {          lines that come several times
#     u=1..n v=1..n
#   }
#   tree n u v            or graph, distinct, sorted, permutation
#   require sum(a) > 0    any other rule
