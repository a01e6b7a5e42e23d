# The reference: its output is the answer to every test. Any file in solutions/
# is checked against the verdict that starts its name: ac_, wa_, tle_, mle_, re_.


def main() -> None:
    input()
    values = [int(word) for word in input().split()]
    best = values[0]
    ending = 0  # the best sum of a stretch that ends here
    for value in values:
        ending = max(ending, 0) + value
        best = max(best, ending)
    print(best)


main()
