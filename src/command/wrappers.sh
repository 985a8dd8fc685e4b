# shellcheck shell=bash disable=SC2195,SC2194
# Decides whether a call gets its wrapper, where the program is known only at run time. A builtin or a function must
# not run inside a function of ours. For bash, zsh and ash. wrappers.ts fills in the lists in capitals.

# __dsh_pick NUMBER TEST WORDS… sets __dsh_viaNUMBER, and keeps $?.
function __dsh_pick {
  {
    local __dsh_before="$?" __dsh_wanted=''
    if __dsh_wants "$@"; then __dsh_wanted=1; fi
    eval "__dsh_via$1=\$__dsh_wanted"
    return "$__dsh_before"
  } >/dev/null 2>&1
}

function __dsh_wants {
  local __dsh_test="$2" __dsh_launcher='' __dsh_is_outside=''
  shift 2
  [ $# -gt 0 ] || return 1
  if [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ] && typeset -f -- "$1"; then return 1; fi
  while [ $# -gt 0 ]; do
    case $__dsh_launcher:$1 in
      LAUNCHER_OPTIONS) [ $# = 1 ] || shift ;;
      command:-[vV]) [ "$__dsh_test" = : ]; return ;;
      ?*:-* | env:*=* | sudo:*=* | timeout:[0-9.]*) ;;
      *)
        case ${1##*/} in
          builtin | command | exec) __dsh_launcher=$1 ;;
          LAUNCHERS) __dsh_launcher=${1##*/} __dsh_is_outside=1 ;;
          *) break ;;
        esac
        ;;
    esac
    shift
  done
  case $__dsh_is_outside${1-} in
    kill | type) ;;
    '') return 1 ;;
    BUILTINS) return 1 ;;
  esac
  "$__dsh_test" "${1-}"
}
