sent = []
task, given = input().split()
if task == "send":
    sent.append(given)
    print(0)
else:
    print(sent[0])  # each pass is a new process, so the list is empty
