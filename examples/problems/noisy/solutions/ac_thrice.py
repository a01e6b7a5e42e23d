task, given = input().split()
if task == "send":
    print("".join(bit * 3 for bit in f"{int(given):b}"))
else:
    print(int("".join(sorted(given[i : i + 3])[1] for i in range(0, len(given), 3)), 2))
