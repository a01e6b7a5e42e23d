partially_accepted/greedy.py:
  score: 70
partially_accepted/two_coins.py:
  score: 40
