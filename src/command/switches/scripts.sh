# shellcheck shell=bash disable=SC2154,SC1007,SC2034
# Gives code that is known only at run time what a command gets. Part of the library that run.sh describes.

# An array, because `set -a` cannot export one.
__dsh_has_scripts=(1)

function __dsh_may_ask { [[ $__dsh_channel == *[!\ ] ]] && builtin : >&39; } 2>/dev/null

# Sets __dsh_text. Fails for anything but a text file, of which it reads no more than the plugin takes.
function __dsh_read_text {
  [[ $1 != -* && -f $1 && -r $1 ]] || return 1
  # The read succeeds only at a NUL, or at the limit.
  ! IFS= builtin read -r -d '' -n 200000 __dsh_text <"$1" || ((${#__dsh_text} == 200000))
}

# Takes the word that names a file to be sourced, and leaves it in __dsh_reviewed. It keeps $?.
function __dsh_review {
  {
    local - __dsh_before=$? __dsh_text __dsh_code __dsh_folder
    builtin set +aeux -f
    __dsh_reviewed=("$@")
    [[ $1 == */* ]] || { local IFS=:; for __dsh_folder in $PATH; do [[ ! -f $__dsh_folder/$1 ]] || { builtin set -- "$__dsh_folder/$1"; break; }; done; }
    if __dsh_may_ask && __dsh_read_text "$1" && [[ $__dsh_text == *[\ =\"\']/* || $__dsh_text == *[nN][uU][lL]* ]]; then
      __dsh_fitted sourced "$__dsh_text" || __dsh_reviewed=('/not run: see the note')
    fi
    return "$__dsh_before"
  } 2>/dev/null
}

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
  local -a __dsh_launchers __dsh_shell __dsh_rest
  if ! { __dsh_read_script "${@:2}"; } 2>/dev/null; then "$@" || return; return; fi
  __dsh_fitted script "$__dsh_text" || return
  if [[ $__dsh_code == "$__dsh_text" ]]; then "$@" || return; return; fi
  # MSYS2 converts nothing for its own programs, and passes them arguments of any length.
  __dsh_channel=$__dsh_channel "$1" "${__dsh_launchers[@]}" "${__dsh_shell[@]}" -c "$__dsh_code" "${__dsh_rest[@]}" 38>&2 2>&39 39>&2 2>&38 38>&- || return
}

# Takes `bash -e file …` or `./file …`, also behind launchers. Fails for anything but a script that can be fitted.
function __dsh_read_script {
  local - __dsh_left __dsh_variables __dsh_is_users
  local -a __dsh_argv=()
  builtin set +aeux
  ! builtin declare -F -- "$1" >/dev/null || return 1
  __dsh_add_launchers "$@"
  builtin shift $(($# - __dsh_left))
  __dsh_launchers=("${__dsh_argv[@]}") __dsh_shell=()
  case ${1#/usr} in
    bash | sh | /bin/bash | /bin/sh)
      __dsh_shell=("$1")
      builtin shift
      while [[ $1 == -?* && ${1%o} != -*[!Eeux]* ]]; do
        if [[ $1 == *o ]]; then __dsh_shell+=("$1"); builtin shift; fi
        __dsh_shell+=("$1")
        builtin shift
      done
      ;;
    # One that has a Windows program beside it, as gradlew has, was written with MSYS2 in mind.
    */*) [[ $1 == *.sh || ! (-f $1.exe || -f $1.cmd || -f $1.bat) ]] && [[ -x $1 ]] || return 1 ;;
    *) return 1 ;;
  esac
  __dsh_rest=("$@")
  __dsh_read_text "$1" || return 1
  if ((${#__dsh_shell[@]} == 0)); then
    __dsh_first=${__dsh_text:0:100} __dsh_first=${__dsh_first%%[$'\r\n']*}
    case $__dsh_first in
      '#!'*[/\ ]bash) __dsh_shell=("$BASH") ;;
      '#!'*[/\ ]sh) __dsh_shell=(sh) ;;
      '#!'*/bash' -'[eux] | '#!'*/bash' -'[eux][eux]) __dsh_shell=("$BASH" "${__dsh_first##* }") ;;
      *) return 1 ;;
    esac
  fi
  ((${#__dsh_text} < 200000)) && __dsh_may_ask && return
  if builtin : >&39; then __dsh_tell note "$1 could not be read first, so it ran unchanged: in it, MSYS2 turns arguments such as \`/x\` into Windows paths"; fi
  return 1
}
