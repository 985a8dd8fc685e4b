#!/usr/bin/env bash
# build.sh DIR: builds the lab in DIR. A step runs again when it, or anything before it, has changed.
set -euo pipefail

mkdir -p "${1:?usage: build.sh DIR}/steps"
LAB=$(realpath "$1")
SOURCE=$(dirname "$(realpath "$0")")
export LAB SOURCE
if [[ $LAB == *[[:space:]]* ]]; then
  echo "Wine cannot be built in a path with spaces ($LAB). Name another folder in DSH_TEST_LAB." >&2
  exit 1
fi

# A second build waits here, and then finds nothing left to do.
exec 9>"$LAB/steps/lock"
flock 9

fingerprint=$LAB

# step NAME [INPUT...]: runs steps/NAME.sh in an empty folder.
step() {
  local name=$1 stamp=$LAB/steps/$1.done log=$LAB/steps/$1.log
  shift
  fingerprint=$(cat - "$SOURCE/steps/$name.sh" "$@" <<<"$fingerprint" | sha256sum)
  [[ -e $stamp && $(<"$stamp") == "$fingerprint" ]] && return

  echo "Wine lab: $name (log: $log)" >&2
  rm -rf "$stamp" "$LAB/work"
  mkdir "$LAB/work"
  if ! (cd "$LAB/work" && bash -euo pipefail "$SOURCE/steps/$name.sh") </dev/null >"$log" 2>&1 9>&-; then
    tail -n 30 "$log" >&2
    exit 1
  fi
  rm -rf "$LAB/work"
  echo "$fingerprint" >"$stamp"
}

step tools
step wine
step drive
step node "$SOURCE/src/relay.c"
step msys2 "$SOURCE/src/launcher.c" "$SOURCE"/stand-ins/*
step python
step powershell
