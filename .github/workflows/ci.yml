name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          cache: false # the checks use root's caches, which this would not keep
      - name: Install actionlint
        run: GOBIN="$RUNNER_TEMP/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - name: Let ordinary users make user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # As root, the tests cover both root and an ordinary user. PATH leaves out the
      # runner's own toolchains, some of which work only with the runner's home.
      - name: Run every check
        run: sudo env PATH="$(go env GOROOT)/bin:$RUNNER_TEMP/bin:/usr/sbin:/usr/bin:/sbin:/bin" .ci/run
