# input: 7
import traceback

total = 0
try:
    while True:
        total += int(input())
except EOFError:
    traceback.print_exc()
print(total)
