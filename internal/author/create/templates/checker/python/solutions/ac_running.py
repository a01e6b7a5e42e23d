# The reference: its output is the answer to every test. Any file in solutions/
# is checked against the verdict that starts its name: ac_, wa_, tle_, mle_, re_.


def main() -> None:
    input()
    values = [int(word) for word in input().split()]
    best = values[0]
    ending = 0  # the best sum of a stretch that ends here
    start = first = last = 1
    for i, value in enumerate(values, 1):
        if ending <= 0:
            ending, start = 0, i
        ending += value
        if ending > best:
            best, first, last = ending, start, i
    print(first, last)


main()
