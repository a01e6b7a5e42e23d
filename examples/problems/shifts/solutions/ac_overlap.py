with open("shifts.in") as source:
    a, b, c, d = map(int, source.read().split())
overlap = max(0, min(b, d) - max(a, c))
with open("shifts.out", "w") as out:
    print(b - a + d - c - overlap, file=out)
