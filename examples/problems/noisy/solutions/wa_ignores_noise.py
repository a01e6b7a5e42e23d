task, given = input().split()
print(f"{int(given):b}" if task == "send" else int(given, 2))
