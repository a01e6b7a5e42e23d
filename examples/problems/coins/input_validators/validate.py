import re
import sys

most = int(sys.argv[1]) if len(sys.argv) > 1 else 100
text = sys.stdin.buffer.read()
sys.exit(42 if re.fullmatch(rb"[1-9][0-9]{0,2}\n", text) and int(text) <= most else 43)
