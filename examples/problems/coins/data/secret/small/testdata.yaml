on_reject: break
range: 0 40
grading: custom
grader_flags: "40"
input_validator_flags: "5"
