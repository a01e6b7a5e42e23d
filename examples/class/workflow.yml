# Copy to .github/workflows/grade.yml in a repository that has submissions/ and problems/.
name: Grade
on: push

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: judge/judge@main
        with:
          path: submissions
          problems: problems
          fail-under: 0
