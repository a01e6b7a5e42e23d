# A mistake that the tests must catch: it allows an empty stretch. Add a file like
# this for each wrong idea that you expect from contestants.


def main() -> None:
    input()
    values = [int(word) for word in input().split()]
    best = 0
    ending = 0  # the best sum of a stretch that ends here
    for value in values:
        ending = max(ending, 0) + value
        best = max(best, ending)
    print(best)


main()
