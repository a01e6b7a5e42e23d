n=1..2e5
p[n]=0..n-1
permutation p
a[n]=1..1e9
sorted a
b[n]=1..2e5
sorted b strictly
c[n]=-1e18..1e18
distinct c
