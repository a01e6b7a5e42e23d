range: 0 0
grading: custom
grader_flags: "0"
