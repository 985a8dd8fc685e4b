# shellcheck shell=bash disable=SC1007,SC2154,SC2034
# Finds a program as cmd would. Part of the library that run.sh describes.

# Sets __dsh_file, and __dsh_start to the words that start it. Fails if there is no such program.
function __dsh_find {
  __dsh_start=("$1")
  case $1 in
    python | python3 | python.exe | python3.exe) __dsh_find_python "${1%.exe}" && return ;;
    '') ;;
    *[/\\]*)
      __dsh_find_file "${1//\\//}" && return
      [[ -e $1 ]] && __dsh_start=("$1") __dsh_file=$1 && return
      ;;
    *)
      [[ ${BASH_CMDS[$1]} ]] || builtin hash -- "$1"
      __dsh_file=${BASH_CMDS[$1]}
      [[ $__dsh_file ]] && return
      __dsh_search "$1" && return
      [[ $1 == pip || $1 == pip3 ]] && __dsh_find_python python && __dsh_start+=(-m pip) && return
      ;;
  esac
  __dsh_start=("$1") __dsh_file=
  return 1
}

# A virtual environment on Windows has no python3, and one further along PATH would be the wrong Python.
function __dsh_find_python {
  if __dsh_search python && [[ $1 == python || -f ${__dsh_file%/*}/../pyvenv.cfg ]]; then return; fi
  __dsh_search python3 || __dsh_search python || { __dsh_search py && __dsh_start+=(-3); }
}

function __dsh_search {
  local __dsh_folder __dsh_rest=$PATH:
  while [[ $__dsh_rest ]]; do
    __dsh_folder=${__dsh_rest%%:*} __dsh_rest=${__dsh_rest#*:} __dsh_folder=${__dsh_folder%/}
    __dsh_find_file "${__dsh_folder:-.}/$1" || continue
    # Windows puts a python here that only advertises the Store. A real one has its package's folder beside it.
    [[ $1 == python* && ${__dsh_folder,,} == */microsoft/windowsapps ]] || return 0
    builtin compgen -G "$__dsh_folder/PythonSoftwareFoundation.*/$1.exe" >/dev/null && return
  done
  return 1
}

# Bash adds `.exe` itself. PATHEXT's other entries are not programs, but files that open in one.
function __dsh_find_file {
  local __dsh_type __dsh_types=";${PATHEXT:-.COM;.BAT;.CMD};"
  for __dsh_type in '' .com .bat .cmd; do
    __dsh_file=$1$__dsh_type __dsh_start=("$1$__dsh_type")
    if [[ (! $__dsh_type || ${__dsh_types,,} == *";$__dsh_type;"*) && -f $__dsh_file ]]; then return; fi
  done
  return 1
}

# `command -v`, `type` and `which` tell of the program that would run.
function __dsh_look_up {
  local __dsh_word __dsh_file __dsh_result
  local -a __dsh_start __dsh_names=()
  for __dsh_word in "${@:2}"; do
    [[ $__dsh_word != -* && $__dsh_word != */* ]] || continue
    __dsh_find_quietly "$__dsh_word" || continue
    [[ ${#__dsh_start[@]} == 1 && $__dsh_start != "$__dsh_word" ]] || continue
    builtin hash -p "$__dsh_file" -- "$__dsh_word" && __dsh_names+=("$__dsh_word")
  done
  if [[ $1 == which && ${#__dsh_names[@]} != 0 && $2 != -* ]]; then builtin set -- type -P "${@:2}"; fi
  "$@" && __dsh_result=0 || __dsh_result=$?
  if ((${#__dsh_names[@]})); then builtin hash -d -- "${__dsh_names[@]}"; fi
  return "$__dsh_result"
}
function __dsh_find_quietly { local -; builtin set +aeu; __dsh_find "$1"; } 2>/dev/null

# As bash says it, with the line of the command and not ours.
function __dsh_not_found {
  local __dsh_caller=1 __dsh_why='command not found'
  if [[ $1 == */* ]]; then __dsh_why='No such file or directory'; fi
  while [[ ${FUNCNAME[__dsh_caller]-} == __dsh_* || ${FUNCNAME[__dsh_caller]-} == command_not_found_handle ]]; do ((++__dsh_caller)); done
  builtin printf '%s: line %s: %s: %s\n' "${BASH_SOURCE[__dsh_caller]:-$0}" "${BASH_LINENO[__dsh_caller - 1]}" "$1" "$__dsh_why" >&2
  return 127
}
