# A reference or a brute force may use stdin and stdout in place of the files.
a, b = map(int, input().split())
c, d = map(int, input().split())
print(sum(a <= minute < b or c <= minute < d for minute in range(1440)))
