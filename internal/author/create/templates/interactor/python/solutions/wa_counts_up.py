# A mistake that the tests must catch: it counts up from 1, which is quick enough
# only for the group small.


def main() -> None:
    for guess in range(1, int(input()) + 1):
        print(guess, flush=True)
        if input() == "correct":
            return


main()
