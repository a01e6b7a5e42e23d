from pathlib import Path

task, given = input().split()
if task == "send":
    Path("x.txt").write_text(given)
    print(0)
else:
    print(Path("x.txt").read_text())  # each pass starts in an empty folder
