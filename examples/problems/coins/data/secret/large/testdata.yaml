on_reject: break
range: 0 60
grading: custom
grader_flags: "60"
