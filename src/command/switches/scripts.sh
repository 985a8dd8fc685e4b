# shellcheck shell=bash disable=SC2154,SC1007
# Gives code that is known only at run time what a command gets. Part of the library that run.sh describes.

function __dsh_may_ask { [[ $__dsh_channel == *[!\ ] ]] && builtin : >&39; } 2>/dev/null

# For the words of an eval.
function __dsh_print_fitted {
  { builtin set +eux; } 2>/dev/null
  local IFS=' '
  __dsh_code=$*
  if __dsh_may_ask; then __dsh_fitted eval "$*" || __dsh_code='(exit 126)'; fi
  builtin command -p printf %s "$__dsh_code"
}

# Stands in front of __dsh_run or __dsh_exec. A script that needs nothing of ours runs from its file.
function __dsh_script {
  local __dsh_text __dsh_code __dsh_first
  local -a __dsh_shell __dsh_rest
  if ! { __dsh_read_script "${@:2}"; } 2>/dev/null; then "$@" || return; return; fi
  __dsh_fitted script "$__dsh_text" || return
  if [[ $__dsh_code == "$__dsh_text" ]]; then "$@" || return; return; fi
  # MSYS2 converts nothing for its own programs, and passes them arguments of any length.
  __dsh_channel=$__dsh_channel "$1" "${__dsh_shell[@]}" -c "$__dsh_code" "${__dsh_rest[@]}" 38>&2 2>&39 39>&2 2>&38 38>&- || return
}

# Takes `bash -e file …` or `./file …`. Fails for anything but a small text file for bash.
function __dsh_read_script {
  local -
  builtin set +aeux
  ! builtin declare -F -- "$1" >/dev/null && __dsh_may_ask || return 1
  __dsh_shell=()
  if [[ $1 == bash || $1 == sh ]]; then
    __dsh_shell=("$1")
    builtin shift
    while [[ $1 == -[eux] || $1 == -[eux][eux] || $1 == -eux ]]; do __dsh_shell+=("$1"); builtin shift; done
  fi
  __dsh_rest=("$@")
  # The read succeeds only at a NUL, or at the limit.
  [[ $1 != -* && -f $1 && -r $1 ]] && ! IFS= builtin read -r -d '' -n 200000 __dsh_text <"$1" || return 1
  ((${#__dsh_shell[@]} == 0)) || return 0
  __dsh_first=${__dsh_text:0:100} __dsh_first=${__dsh_first%%[$'\r\n']*}
  case $__dsh_first in
    '#!'*[/\ ]bash) __dsh_shell=("$BASH") ;;
    '#!'*[/\ ]sh) __dsh_shell=(sh) ;;
    '#!'*/bash' -'[eux] | '#!'*/bash' -'[eux][eux]) __dsh_shell=("$BASH" "${__dsh_first##* }") ;;
    *) return 1 ;;
  esac
  [[ -x $1 ]]
}
