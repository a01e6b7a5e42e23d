n=1..1e5 m=0..2e5
u[m]=1..n
v[m]=1..n
graph n u v directed acyclic simple connected
