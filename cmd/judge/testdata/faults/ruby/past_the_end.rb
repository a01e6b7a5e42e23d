# input: 3
# input: 1 2 3
n = gets.to_i
a = gets.split.map(&:to_i)
rises = (0...n).count do |i|
  a[i + 1] > a[i] # FAULT null-pointer
end
puts rises
