n=1..1e5 total=1..1e9
a[n]=1..1e9
require sum(a) == total
