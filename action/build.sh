#!/usr/bin/env bash
# Builds judge from the action's own checkout, into a new folder outside the graded one.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/judge.XXXXXX")
CGO_ENABLED=0 GOWORK=off go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$work/judge" ./cmd/judge

# A cache is found by its path as well as its key, so this one cannot be random.
kept=$RUNNER_TEMP/judge-results
rm -rf "$kept"

# Such a build has no version number, and must not trust the results of another.
version=$(go tool buildid "$work/judge")

printf '%s\n' "work=$work" "judge=$work/judge" "kept=$kept" "version=${version##*/}" >>"$GITHUB_OUTPUT"
