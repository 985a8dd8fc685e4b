# shellcheck shell=bash disable=SC1007,SC2064
# Bash 4.4 or later, for MSYS2 only. Nothing here forks but to start the program. Every variable is local and has our
# prefix, since a local that hides an exported variable would reach the program.

function __dsh_is_installed { builtin type -P -- "$1" >/dev/null; }
function __dsh_is_of_windows {
  local __dsh_file=$1 __dsh_rest=${PATH-}: __dsh_root=${SYSTEMROOT:-C:/Windows}
  while [[ $1 != */* && $__dsh_rest ]]; do
    __dsh_file=${__dsh_rest%%:*}/$1 __dsh_rest=${__dsh_rest#*:}
    if [[ -f $__dsh_file ]]; then break; else __dsh_file=; fi
  done
  __dsh_root=${__dsh_root//\\//} __dsh_root=${__dsh_root,,} __dsh_file=${__dsh_file,,}
  [[ $__dsh_file == "$__dsh_root"/* || $__dsh_file == "/${__dsh_root/:}"/* ]]
}

# MSYS2_ARG_CONV_EXCL is a list of prefixes, and the program's children inherit it. So it names only this call's own
# arguments, and never `/c`, which would spare `/c/x` too: that one is spelt `//c`.
function __dsh_spare { __dsh_arg=${1%%;*}; __dsh_spared+=${__dsh_arg:+;${__dsh_arg:0:100}}; }
function __dsh_add_text {
  __dsh_argv+=("$1") __dsh_arg=$1
  if [[ $1 == -*=/* ]]; then __dsh_arg=${1#*=}; fi
  case $__dsh_arg in
    //* | -*) ;;
    /*) __dsh_arg=${__dsh_arg:1}; [[ -e /${__dsh_arg%%/*} ]] || __dsh_spare "$1" ;;
    *:[.:/]*) [[ ${1%%:*} == *=* ]] || __dsh_spare "$1" ;;
  esac
}
function __dsh_add_switches {
  if [[ $1 == /[a-zA-Z] ]]; then __dsh_argv+=("/$1"); else __dsh_add_text "$1"; fi
}

# MSYS2 would convert both halves of `/c/src:/srv`, so we convert what is this computer's and spare the result.
# A drive is always this computer's. /tmp and /home are too, until the arguments turn to what runs on the other side.
# `//srv` loses a slash, as it would in MSYS2's hands, and is then left alone like the value of `-w`.
function __dsh_add_remote {
  local __dsh_head= __dsh_path __dsh_option=$__dsh_previous __dsh_is_ours=$__dsh_is_outside
  __dsh_previous=$1
  case $1 in
    run | exec | exec-out | shell | debug | ssh | --) __dsh_is_outside= ;;
    -v/*) __dsh_option=-v __dsh_head=-v ;;
    --*=*) __dsh_option=${1%%=*} __dsh_head=${1%%=*}= ;;
  esac
  __dsh_path=${1:${#__dsh_head}}
  case $__dsh_path in
    //*/*) ;;
    //*) __dsh_path=${__dsh_path:1} __dsh_option=-w ;;
    /*) ;;
    source=/* | *,source=/*) __dsh_head=${1%%source=/*}source= __dsh_path=/${1#*source=/} __dsh_is_ours=1 ;;
    src=/* | *,src=/*) __dsh_head=${1%%src=/*}src= __dsh_path=/${1#*src=/} __dsh_is_ours=1 ;;
    *=/*) __dsh_head+=${__dsh_path%%=/*}= __dsh_path=/${__dsh_path#*=/} __dsh_is_ours= ;;
  esac
  case $__dsh_option=$__dsh_path in
    -w=* | --workdir=*) __dsh_head+=$__dsh_path __dsh_path= ;;
    -v=/*:* | --volume=/*:* | --env-file=/* | --cidfile=/*) __dsh_is_ours=1 ;;
  esac
  case $__dsh_path/ in
    /[a-zA-Z][/:,]*) if [[ -d ${__dsh_path:0:2} ]]; then __dsh_convert; fi ;;
    /tmp[/:,]* | /home/*) if [[ $__dsh_is_ours ]]; then __dsh_convert; fi ;;
  esac
  __dsh_argv+=("$__dsh_head$__dsh_path")
  if [[ $1 == */* ]]; then __dsh_spare "$__dsh_head$__dsh_path"; fi
}
function __dsh_convert {
  local __dsh_source __dsh_mount __dsh_rest __dsh_longest=-1 __dsh_best=$__dsh_path
  if [[ $__dsh_path/ == /?[/:,]* ]]; then
    __dsh_source=${__dsh_path:1:1} __dsh_rest=${__dsh_path:2}
    __dsh_path=${__dsh_source^}:/${__dsh_rest#/}
    return 0
  fi
  while IFS=' ' builtin read -r __dsh_source __dsh_mount __dsh_rest; do
    __dsh_mount=${__dsh_mount%/}
    if [[ $__dsh_path/ == "$__dsh_mount"[/:,]* ]] && ((${#__dsh_mount} > __dsh_longest)); then
      __dsh_longest=${#__dsh_mount} __dsh_best=${__dsh_source//\\040/ }${__dsh_path:${#__dsh_mount}}
    fi
  done </proc/mounts
  __dsh_path=$__dsh_best
}

# Takes a whole command line. The first word that has a rule is the program; any before it belong to launchers.
# After `program &`, `$!` is the subshell that runs the wrapper, so that subshell passes a `kill` on.
function __dsh_is_exported { [[ ${!1+set} && ${!1@a} == *x* ]]; }
function __dsh_run {
  local __dsh_word __dsh_arg __dsh_rule= __dsh_relays=0 __dsh_spared= __dsh_previous= __dsh_is_outside=1 __dsh_is_users=
  local -a __dsh_argv=()
  if __dsh_is_exported MSYS2_ARG_CONV_EXCL || __dsh_is_exported MSYS_NO_PATHCONV; then __dsh_is_users=1; fi
  for __dsh_word; do
    if [[ $__dsh_rule && ! $__dsh_is_users ]]; then "__dsh_add_$__dsh_rule" "$__dsh_word"; continue; fi
    __dsh_argv+=("$__dsh_word")
    case ${__dsh_word,,} in
      msys2_arg_conv_excl=* | msys_no_pathconv=*) __dsh_is_users=1 ;;
      wsl | wsl.exe | */wsl | */wsl.exe) __dsh_is_outside= ;;
    esac
    if builtin declare -F "__dsh_rule:$__dsh_word" >/dev/null; then "__dsh_rule:$__dsh_word"; fi
  done
  if [[ $__dsh_spared ]]; then local -x MSYS2_ARG_CONV_EXCL=${__dsh_spared:1}; fi
  if ((__dsh_relays && BASHPID != $$)) && [[ $1 != command ]]; then
    builtin exec "${__dsh_argv[@]}" <&0 &
    builtin trap "builtin kill $! 2>/dev/null" TERM
    builtin wait $!
  else
    builtin command "${__dsh_argv[@]}"
  fi
}

# __dsh_wrap PROGRAM RULE RELAYS FIRST_WORD. Bash takes no quotes in a function's name, so only harmless names come here.
function __dsh_wrap {
  builtin eval "function __dsh_rule:$1 { __dsh_rule=$2 __dsh_relays=$3; }"
  # The braces keep this library out of a `set -x` trace, until the wrapper returns.
  builtin declare -F "$4" >/dev/null || builtin eval "function $4 { { local -; set +ax; } 2>/dev/null; __dsh_run $4 \"\$@\"; }"
}
