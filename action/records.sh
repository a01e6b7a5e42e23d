# shellcheck shell=bash
# Sourced by grade.sh and keep.sh.

export JUDGE_CACHE=$WORK/cache
# No process may still write to the cache when keep.sh removes it.
export JUDGE_WAIT=1

# The only part of the cache that is sure to hold nothing of a hidden test.
# shellcheck disable=SC2034
results=$JUDGE_CACHE/judge-cache-v1/results

# copy_records FROM TO copies plain files only. The copies are ours whatever owner and
# mode an archive gave them, and keep their times, by which judge drops unused ones.
copy_records() {
  mkdir -p "$2"
  if [ -d "$1" ]; then
    find "$1" -maxdepth 1 -type f -name '*.r' -exec sh -c 'install -p -m 600 "$@" "$0"' "$2" {} +
  fi
}
