# shellcheck shell=bash disable=SC1007,SC2034,SC2154,SC2195
# The library for MSYS2's bash, 4.4 or later, with find.sh, arguments.sh and cmd.sh. pass.ts puts __dsh_run or
# __dsh_exec in front of a call, and prelude.ts fills in the lists in capitals. Nothing here forks but to start the
# program. Every variable has our prefix, since a local that hides an exported variable would reach the program.

# The braces keep the library out of a `set -x` trace. `|| return` leaves `set -e` and an ERR trap to the caller's line,
# but would switch them off inside a function.
function __dsh_run {
  if { local -a __dsh_argv __dsh_exports; __dsh_fit '' "$@"; local -x "${__dsh_exports[@]}"; ! builtin declare -F -- "${1-}"; } &>/dev/null
  then "${__dsh_argv[@]}" || return; else "${__dsh_argv[@]}"; fi
}
# For a call that is the last thing its process does. The program takes that process over, as it would without us.
function __dsh_exec {
  if { local -a __dsh_argv __dsh_exports; __dsh_fit last "$@"; local -x "${__dsh_exports[@]}"; ! builtin declare -F -- "${1-}"; } &>/dev/null
  then "${__dsh_argv[@]}" || return; else "${__dsh_argv[@]}"; fi
}
# For a call that is not wrapped. Bash has already forked. `+t` keeps `declare` from printing.
if ! builtin declare -f +t command_not_found_handle; then
  function command_not_found_handle { { builtin set +x; } 2>/dev/null; __dsh_exec "$@"; }
fi

# Fills __dsh_argv and __dsh_exports.
function __dsh_fit {
  local - __dsh_is_last=$1 __dsh_word __dsh_arg __dsh_file __dsh_rule __dsh_spared __dsh_variables __dsh_stage __dsh_left
  local __dsh_refusal __dsh_is_users __dsh_is_native __dsh_previous __dsh_is_outside=1 __dsh_searcher __dsh_all
  local -a __dsh_start
  builtin set +aeux -B
  builtin shift
  __dsh_argv=() __dsh_exports=()
  (($#)) || return 0
  if [[ ${BASH_ALIASES[${1:-.}]} == [[:alnum:]/]* && ${BASH_ALIASES[$1]} != *[\;\|\&\<\>]* ]] && builtin shopt -q expand_aliases; then
    builtin eval "builtin set -- ${BASH_ALIASES[$1]} \"\${@:2}\""
  fi
  if [[ $1 == which || $1 == type || $1:$2 == command:-[vV] ]]; then __dsh_argv=(__dsh_look_up "$@"); return 0; fi
  if __dsh_is_of_shell "$1" || builtin shopt -q lastpipe; then __dsh_is_last=; fi

  __dsh_spare_variables
  if __dsh_is_exported MSYS_NO_PATHCONV; then __dsh_is_users=1; fi
  if __dsh_is_exported MSYS2_ARG_CONV_EXCL && [[ $MSYS2_ARG_CONV_EXCL != __dsh\;* ]]; then __dsh_is_users=1; fi
  __dsh_add_launchers "$@"
  builtin shift $(($# - __dsh_left))
  if (($#)); then __dsh_add_program "$@"; fi
  for __dsh_word in "${@:2}"; do
    __dsh_left=$((__dsh_left - 1))
    "__dsh_add_$__dsh_rule" "$__dsh_word"
  done

  if [[ $__dsh_is_last ]]; then __dsh_argv=(exec -- "${__dsh_argv[@]}"); fi
  if [[ $__dsh_refusal ]]; then __dsh_argv=(__dsh_refuse_lines); fi
  if [[ $__dsh_stage && ${__dsh_argv[*]} == *%_d[qsp]%* ]]; then __dsh_exports+=('_dq="' '_ds= ' '_dp=%'); fi
  if [[ $__dsh_spared ]]; then __dsh_exports+=("MSYS2_ARG_CONV_EXCL=${MSYS2_ARG_CONV_EXCL:-__dsh}$__dsh_spared"); fi
  if [[ $__dsh_variables != *';__dsh' || $MSYS2_ENV_CONV_EXCL ]]; then __dsh_exports+=("MSYS2_ENV_CONV_EXCL=$__dsh_variables"); fi
}
function __dsh_is_exported { [[ ${!1+set} && ${!1@a} == *x* ]]; }
function __dsh_is_of_shell { builtin declare -F -- "$1" || { [[ $1 ]] && builtin compgen -b -X "!$1"; }; }

# Passes on `timeout 5 env A=b` and the like, and sets __dsh_left to the number of words from the program on.
function __dsh_add_launchers {
  local __dsh_launcher
  while (($#)); do
    case $1 in
      LAUNCHERS) __dsh_launcher=$1 ;;
      *)
        [[ $__dsh_launcher ]] || break
        case $__dsh_launcher:$1 in
          LAUNCHER_OPTIONS) __dsh_argv+=("$1"); builtin shift ;;
          env:MSYS2_ARG_CONV_EXCL=* | env:MSYS_NO_PATHCONV=*) __dsh_is_users=1 ;;
          env:[!-]*=*/*) __dsh_spare_variable "$1" ;;
          *:-* | env:*=* | timeout:[0-9.]*) ;;
          *) break ;;
        esac
        ;;
    esac
    __dsh_argv+=("${@:1:1}")
    builtin shift
  done
  __dsh_left=$#
}

# Adds the words that start the program, and sets the __dsh_rule for its arguments.
function __dsh_add_program {
  local IFS=' ' __dsh_name __dsh_path __dsh_root=${SYSTEMROOT:-C:/Windows}
  __dsh_rule=text __dsh_start=("$1")
  if ! __dsh_is_of_shell "$1" && ! __dsh_find "$1" && ((${#__dsh_argv[@]} == 0)); then
    __dsh_is_last= __dsh_argv=(__dsh_not_found "$1")
    return 0
  fi
  __dsh_path=${__dsh_file:-$1} __dsh_path=${__dsh_path,,} __dsh_name=${__dsh_path##*/}
  __dsh_root=${__dsh_root//\\//} __dsh_root=${__dsh_root,,}
  if [[ $__dsh_path == "$__dsh_root"/* || $__dsh_path == "/${__dsh_root/:}"/* ]]; then __dsh_rule=switches; fi
  # A script with a batch file beside it, such as npm, only passes its arguments to a native program.
  if [[ $__dsh_path != /usr/bin/* && $__dsh_path != /bin/* ]]; then
    if [[ $__dsh_name == *.exe || -f $__dsh_file.exe || -f $__dsh_file.cmd ]]; then __dsh_is_native=1; fi
  fi
  case $__dsh_name in *.exe | *.com | *.bat | *.cmd) __dsh_name=${__dsh_name%.*} ;; esac
  case $__dsh_name in
    cmd) __dsh_rule=cmd __dsh_stage=switches ;;
    TAKE_PATTERNS) [[ $__dsh_is_users ]] || __dsh_rule=search __dsh_searcher=$__dsh_name __dsh_all=" ${*:2:99} " ;;
    TAKE_SWITCHES) __dsh_rule=switches ;;
    REMOTE_PROGRAMS) [[ $__dsh_is_users ]] || __dsh_rule=remote ;;
  esac
  if [[ $__dsh_name == wsl ]]; then __dsh_is_outside=; fi
  if [[ $__dsh_path == *.bat || $__dsh_path == *.cmd ]]; then __dsh_start_batch "${@:2}"; fi
  __dsh_argv+=("${__dsh_start[@]}")
}

# Windows hands a batch file's arguments to cmd unguarded: `&` would start a second command, and with a space in both
# the file's path and an argument, the wrong quotes come off. For such arguments we start cmd ourselves.
function __dsh_start_batch {
  local __dsh_path=$__dsh_file IFS=
  __dsh_is_native=1
  if [[ $__dsh_rule != remote ]]; then __dsh_rule=switches; fi
  [[ $* == *[[:space:]\"\&\|\<\>^%]* && $__dsh_file && $COMSPEC && ! $__dsh_is_users ]] || return 0
  if [[ $__dsh_path == /[!/]* ]]; then __dsh_convert; fi
  __dsh_arg=${__dsh_path//\//\\} __dsh_arg=${__dsh_arg//\%/%_dp%}
  __dsh_quote_for_program
  __dsh_rule=cmd __dsh_stage=batch __dsh_start=("${COMSPEC//\\//}" //d //c "$__dsh_arg" "${__dsh_start[@]:1}")
}
