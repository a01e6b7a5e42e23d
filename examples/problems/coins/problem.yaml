# A legacy ICPC package, with a grader that turns the validator's scores into points.
name: Coins
type: scoring
validation: custom score
