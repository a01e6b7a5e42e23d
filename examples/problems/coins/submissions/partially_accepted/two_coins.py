# @EXPECTED_GRADES@ WA AC
n = int(input())
print(*{1: [1], 2: [1, 1], 3: [3], 4: [4]}.get(n, [4, n - 4]))
