"""Accepts coins that add up to the amount. The score is how many are wasted."""
import sys
from pathlib import Path

amount = int(Path(sys.argv[1]).read_text())
fewest = len(Path(sys.argv[2]).read_text().split())
feedback = Path(sys.argv[3])
coins = sys.stdin.buffer.read().split()
if any(coin not in (b"1", b"3", b"4") for coin in coins) or sum(map(int, coins)) != amount:
    (feedback / "judgemessage.txt").write_text(f"these are not coins that add up to {amount}")
    sys.exit(43)
(feedback / "score.txt").write_text(str(len(coins) - fewest))
sys.exit(42)
