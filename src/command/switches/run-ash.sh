# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC1003
# run.sh for BusyBox on Windows, with cmd.sh. Arguments reach programs unchanged there, so only finding a program and
# quoting for cmd remain. ash has no arrays, so the fitted call is quoted text for eval.

# ash would expand the aliases in a second definition.
unalias __dsh_run __dsh_exec 2>/dev/null || :
# `&& :` leaves a program's failure to the caller's line, since an ERR trap does not reach into a function.
function __dsh_run { { __dsh_prepare '' "$*" "$@" && :; } >/dev/null 2>&1; case $__dsh_call in '"$@"') "$@" ;; *) eval "$__dsh_call" && : ;; esac; }
function __dsh_exec { { __dsh_prepare exec "$*" "$@" && :; } >/dev/null 2>&1; eval "$__dsh_call"; }
# The space has ash look for an alias in the next word too.
alias __dsh_run='__dsh_run ' __dsh_exec='__dsh_exec '

# The name may be a function's that reads `$?`, as a trap's handler does.
function __dsh_prepare {
  local __dsh_before=$? __dsh_exec="$1" __dsh_all="$2"
  shift 2
  __dsh_fit "$@"
  return $__dsh_before
}

function __dsh_fit {
  local - __dsh_file='' __dsh_more='' __dsh_stage='' __dsh_arg __dsh_word
  set +aeux
  __dsh_call='"$@"'
  # A function, a builtin or one of BusyBox's tools.
  case $1 in '') return 0 ;; *[/\\]*) ;; *) if PATH=';' command -v -- "$1"; then return 0; fi ;; esac
  case $1 in
    python | python3) __dsh_find_python "$1" ;;
    pip | pip3) __dsh_search "$1" || { __dsh_find_python python && __dsh_more="$__dsh_more -m pip"; } ;;
    *[/\\]*) if [ -f "$1" ]; then __dsh_file=$1; else __dsh_find_file "$1"; fi ;;
    *) __dsh_search "$1" ;;
  esac || { case $1 in *[/\\]*) ;; *) __dsh_call='echo "$0: $1: not found" >&2; return 127' ;; esac; return 0; }
  shift
  __dsh_call="$__dsh_exec"
  case $__dsh_file in *.[cC][mM][dD] | *.[bB][aA][tT]) __dsh_choose_shim "$@" || { __dsh_call=__dsh_refuse_length; return 0; } ;; esac
  # A program may read its own path as switches: to cmd, `/cmd.exe` is `/c md.exe`. It must not hold our channel.
  case $__dsh_file in
    *.[eE][xX][eE] | *.[cC][oO][mM]) __dsh_file=${__dsh_file//\//\\} __dsh_more="$__dsh_more 97>&-" ;;
    *.[cC][mM][dD] | *.[bB][aA][tT]) ;;
    *) if command -v __dsh_script; then __dsh_call=__dsh_script; fi ;;
  esac
  case /${__dsh_file//\\//} in
    */[cC][mM][dD].[eE][xX][eE]) __dsh_stage=switches; __dsh_append "$__dsh_file" ;;
    *.[cC][mM][dD] | *.[bB][aA][tT])
      __dsh_stage=batch __dsh_arg=${__dsh_file//\//\\} __dsh_arg=${__dsh_arg//\%/%_dp%}
      __dsh_quote_for_program
      __dsh_word=${COMSPEC:-cmd.exe} __dsh_more="$__dsh_more 97>&-"
      __dsh_append "${__dsh_word//\//\\}" /d /c "$__dsh_arg"
      ;;
    *)
      case $__dsh_all in *$'\r\n'*) __dsh_name_all $# ;; *) __dsh_all='"$@"' ;; esac
      __dsh_append "$__dsh_file"
      __dsh_call="shift; $__dsh_call $__dsh_more $__dsh_all"
      return 0
      ;;
  esac
  __dsh_call="_dq='\"' _ds=' ' _dp=% $__dsh_call $__dsh_more"
  while [ $# != 0 ]; do
    case $__dsh_stage:$1 in switches://*) __dsh_word=${1#/} ;; *) __dsh_word=$1 ;; esac
    shift
    __dsh_spell_for_cmd "$__dsh_word" $# || { __dsh_call=__dsh_refuse_lines; return 0; }
    __dsh_append "$__dsh_arg"
  done
}
# cmd takes one line of 8,191 characters. The Unix script that npm and others keep beside a batch file takes any.
function __dsh_choose_shim {
  local __dsh_line="$*"
  case $__dsh_line in *$'\n'?*) ;; *) [ ${#__dsh_line} -gt 7000 ] || return 0 ;; esac
  if [ -f "${__dsh_file%.*}" ] && [ -x "${__dsh_file%.*}" ]; then __dsh_file=${__dsh_file%.*}; else [ ${#__dsh_line} -lt 8100 ]; fi
}
function __dsh_refuse_length {
  echo "cmd takes at most 8,191 characters, so the batch file was not started. Give it fewer arguments, as with xargs -n 100." >&2
  return 2
}
function __dsh_append {
  local __dsh_word __dsh_quote="'\\''"
  for __dsh_word; do __dsh_call="$__dsh_call '${__dsh_word//\'/"$__dsh_quote"}'"; done
}

# As in find.sh.
function __dsh_find_python {
  if __dsh_search python && { [ "$1" = python ] || [ -f "${__dsh_file%/*}/../pyvenv.cfg" ]; }; then return 0; fi
  __dsh_search python3 || __dsh_search python || { __dsh_search py && __dsh_more=-3; }
}
function __dsh_search {
  local __dsh_folder __dsh_rest="${PATH//\\//};"
  while [ -n "$__dsh_rest" ]; do
    __dsh_folder=${__dsh_rest%%;*} __dsh_rest=${__dsh_rest#*;} __dsh_folder=${__dsh_folder%/}
    __dsh_find_file "${__dsh_folder:-.}/$1" || continue
    case $1:$__dsh_folder in python*/Microsoft/WindowsApps) ;; *) return 0 ;; esac
    set +f
    for __dsh_folder in "$__dsh_folder"/PythonSoftwareFoundation.*/"$1".exe; do [ ! -e "$__dsh_folder" ] || return 0; done
  done
  return 1
}
# In cmd's order. ash would take the Unix script that gradle and others keep beside their batch file.
function __dsh_find_file {
  for __dsh_file in "$1".com "$1".exe "$1".bat "$1".cmd "$1" "$1".sh; do
    if [ -f "$__dsh_file" ] && [ -x "$__dsh_file" ]; then return 0; fi
  done
  return 1
}
