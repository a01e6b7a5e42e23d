# The reference. Any file in solutions/ is checked against the verdict that starts
# its name: ac_, wa_, tle_, mle_, re_.


def main() -> None:
    low, high = 1, int(input())
    while True:
        guess = (low + high) // 2
        print(guess, flush=True)
        reply = input()
        if reply == "correct":
            return
        if reply == "higher":
            low = guess + 1
        else:
            high = guess - 1


main()
