# shellcheck shell=bash disable=SC2317
# For our functions in ash that stand between a command and its words, or its status.

# Sets __dsh_all to "${1}" "${2}" and so on. On Windows "$@" drops the CR of each CRLF.
function __dsh_name_all {
  local __dsh_count="$1"
  __dsh_all=''
  while [ "$__dsh_count" != 0 ]; do __dsh_all="\"\${$__dsh_count}\" $__dsh_all" __dsh_count=$((__dsh_count - 1)); done
}
# With `&& :`, `set -e` and an ERR trap see the failure at the caller's line, and not in here.
function __dsh_return { return "$1" && :; }
