# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2181,SC2317
# Has the plugin fit code that is known only at run time. No file is changed.

# __dsh_fit_words ORIGIN WORD...
function __dsh_fit_words {
  local __dsh_origin="$1" __dsh_code IFS=' '
  shift
  __dsh_out=$*
  case $__dsh_origin:${__dsh_exported-} in child-shell:?*) __dsh_out='eval "$__dsh_exported"; '$__dsh_out ;; esac
  # An assignment from a variable needs nothing, and is what loops evaluate.
  case ${__dsh_out%%=*}:${__dsh_out#*=} in *[!A-Za-z0-9_]*:* | *:*[!a-z0-9_\$\"]* | *:*\$_*) ;; *) case $__dsh_out in *=*) return ;; esac ;; esac
  if __dsh_fitted "$__dsh_origin" "$__dsh_out"; then __dsh_out=$__dsh_code; else __dsh_out='(exit 126)'; fi
}

# __dsh_run_fitted TEXT ARGUMENT... is a step. The text's own steps must not undo those of the command around it.
function __dsh_run_fitted {
  local __dsh_code __dsh_1 __dsh_2 __dsh_3 __dsh_4 __dsh_5 __dsh_6 __dsh_7 __dsh_8 __dsh_9
  __dsh_fitted eval "$1" || __dsh_stop 'one of its expansions cannot be used here.'
  shift
  eval "$__dsh_code"
}

# __dsh_fit_file ORIGIN NAME OPTIONS reads stdin. The name and the options go on the first line, and the pass finds them there.
function __dsh_fit_file {
  local __dsh_out __dsh_whole
  if IFS='' read -r -d '' __dsh_whole; then echo "$2: cannot execute binary file" >&2; return 126; fi
  __dsh_quote "$2"
  __dsh_fitted "$1" "__dsh_file=$__dsh_out; ${__dsh_keeps:+: __dsh_kept; }${3:+set $3; }$__dsh_whole"
}

# Sets __dsh_path to the file that bash would find on PATH.
function __dsh_find_on_path {
  local __dsh_gap=: __dsh_rest
  case $1 in *[/\\]*) return 1 ;; esac
  [ -z "${SYSTEMROOT-}" ] || __dsh_gap=';'
  __dsh_rest=${PATH-}$__dsh_gap
  while [ -n "$__dsh_rest" ]; do
    __dsh_path=${__dsh_rest%%"$__dsh_gap"*} __dsh_rest=${__dsh_rest#*"$__dsh_gap"}
    __dsh_path=${__dsh_path:-.}/$1
    [ ! -f "$__dsh_path" ] || return 0
  done
  return 1
}

# Under `set -e` ash ends at a failure in a sourced file, even in a condition such as `source a || source b`.
# There the option is off for as long as the file runs. Only in a condition does the subshell get past its `false`.
function __dsh_enter_source {
  __dsh_sources=-${__dsh_sources-}
  case $- in *e*) ;; *) return 0 ;; esac
  (trap - ERR; trap 'exit 0' EXIT; false; trap - EXIT; exit 1)
  [ $? = 0 ] || { __dsh_sources=e${__dsh_sources:1}; set +e; }
}
function __dsh_leave_source {
  local __dsh_status=$?
  case $__dsh_sources in e*) set -e ;; esac
  __dsh_sources=${__dsh_sources:1}
  return "$__dsh_status" && :
}

# Runs in a subshell, and prints what `.` then reads. A failure is printed as code, so that it obeys the redirects.
function __dsh_print_sourced {
  set +aeux
  trap - ERR
  __dsh_find_on_path "$1" || __dsh_path=$1
  if [ -d "$__dsh_path" ] || ! { command exec <"$__dsh_path"; } 2>/dev/null; then
    __dsh_quote "$1: No such file or directory"
    printf '%s\n' "printf '%s\n' $__dsh_out >&2; return 1"
  elif __dsh_fit_file sourced "$__dsh_path" ''; then
    printf '%s\n' "$__dsh_code"
  else
    echo 'return 126'
  fi
}

function __dsh_import_functions {
  local __dsh_code
  [ -z "${__dsh_exported-}" ] || { __dsh_fitted eval "$__dsh_exported" && eval "$__dsh_code"; } || exit 126
}

# In a new shell whose $0 is the script, sets __dsh_code.
function __dsh_load_script {
  # The scripts that this one starts are told anew.
  local __dsh_path="$0" __dsh_keeps="${__dsh_to_file-}"
  unset __dsh_to_file
  __dsh_import_functions
  if [ -n "${__dsh_input-}" ]; then __dsh_fit_file script '' "$__dsh_options"; return; fi
  if [ "$__dsh_options" = shebang ] && [ ! -e "$0" ] && command -v -- "$0" >/dev/null; then __dsh_code='exec "$0" "$@"'; return; fi
  [ -e "$0" ] || __dsh_find_on_path "$0" || { echo "$0: No such file or directory" >&2; return 127; }
  [ ! -d "$0" ] || { echo "$0: Is a directory" >&2; return 126; }
  if [ "$__dsh_options" = shebang ] && ! __dsh_read_shebang "$__dsh_path"; then __dsh_code='exec "$0" "$@"'; return; fi
  __dsh_fit_file script "$0" "$__dsh_options" <"$__dsh_path"
}

# Succeeds for a script of this shell, and sets __dsh_options to those on its #! line.
function __dsh_read_shebang {
  __dsh_options=''
  IFS='' read -r -n 200 __dsh_first_line <"$1"
  case "$__dsh_first_line " in
    '#!'*[/\ ]sh\ * | '#!'*[/\ ]bash\ * | '#!'*[/\ ]ash\ *) ;;
    '#!'* | MZ*) return 1 ;;
    *) return 0 ;;
  esac
  case $__dsh_first_line in *sh\ -[aCefuvx]*) __dsh_options=-${__dsh_first_line#*sh -} ;; esac
}

# __dsh_script FILE ARGUMENT... starts a file by its #! line on Windows.
function __dsh_script {
  local __dsh_options __dsh_first_line
  if __dsh_read_shebang "$1"; then ash -c "__dsh_options=shebang; $__dsh_boot" "$@"; return; fi
  case $__dsh_first_line in '#!'*[/\ ]python3) __dsh_run python3 "$@" ;; *) "$@" ;; esac
}
