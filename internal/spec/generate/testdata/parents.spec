n=2..1e5
repeat n-1 {
  child=2..n parent=1..child-1
}
tree n child parent
sorted child strictly
