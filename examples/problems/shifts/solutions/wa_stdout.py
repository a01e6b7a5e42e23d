# The right answer, in the wrong place.
with open("shifts.in") as source:
    a, b, c, d = map(int, source.read().split())
print(b - a + d - c - max(0, min(b, d) - max(a, c)))
