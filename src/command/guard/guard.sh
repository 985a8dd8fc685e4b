# Judges a command's words once the shell has expanded them. For bash 3.2 and later, zsh and BusyBox's ash.
# The judges only read, and return 154 for what would end DSH and 155 for what would wipe a folder.
# They start no process, unless a folder lies right under a root. __dsh_protection is in calls.sh.
# shellcheck shell=bash disable=SC2195,SC2046,SC2053,SC2076,SC2231,SC2154,SC2254

# A word after an alias that ends in a space is looked up as an alias too, so the user's own aliases still apply.
# When it is defined again, the keyword keeps zsh from expanding this name, and ash needs the alias gone.
unalias __dsh_guard 2>/dev/null || :
function __dsh_guard {
  { __dsh_judge "$@"; } 2>/dev/null || __dsh_refuse $?
  "$@" || return
}
function __dsh_guard_input {
  local __dsh_input=''
  { IFS= read -r -d '' __dsh_input || :; __dsh_judge "$@"; } 2>/dev/null || __dsh_refuse $?
  printf %s "$__dsh_input" | "$@" || return
}
__dsh_guard=1
# shellcheck disable=SC2016
alias __dsh_guard='${__dsh_guard+"__dsh_guard"} '

__dsh_may_harm() {
  local __dsh_lower=''
  __dsh_program "$1"
  case $__dsh_lower in rm | kill | pkill | killall | taskkill | cmd | powershell | pwsh | __dsh_unseen) ;; *) return 1 ;; esac
}

# For text that the plugin could not read. A function for a missing program would make `command -v` find it. Both keep $?.
__dsh_shadow() {
  {
    local __dsh_before="$?" __dsh_real='' __dsh_name=''
    for __dsh_name; do
      if command -v typeset; then ! typeset -f "$__dsh_name" || continue; else case $(type "$__dsh_name") in *function*) continue ;; esac; fi
      command -v "$__dsh_name" || continue
      if [ "$__dsh_name${ZSH_VERSION:+ in zsh}" = 'kill in zsh' ]; then __dsh_real=builtin; else __dsh_real='command'; fi
      eval "function $__dsh_name { \${__dsh_guard+\"__dsh_guard\"} $__dsh_real $__dsh_name \"\$@\"; }"
      __dsh_shadows="${__dsh_shadows-} $__dsh_name"
    done
    return "$__dsh_before"
  } >/dev/null 2>&1
}
__dsh_unshadow() {
  {
    local __dsh_before="$?"
    [ -z "${__dsh_shadows-}" ] || eval "unset -f $__dsh_shadows; unset __dsh_shadows"
    return "$__dsh_before"
  } >/dev/null 2>&1
}

__dsh_refuse() {
  local __dsh_between='' __dsh_pid='' __dsh_line='' __dsh_shell="${__dsh_channel:-- - $$}"
  case $1 in 154 | 155) ;; *) return 0 ;; esac
  [ -z "${ZSH_VERSION-}" ] || emulate -L sh
  { set +ex; } 2>/dev/null
  printf 'refused: %s\n' "$__dsh_cause" >&2
  __dsh_tell_refusal "$1"
  __dsh_shell=${__dsh_shell#* * } __dsh_shell=${__dsh_shell%% *}
  {
    # The subshells and scripts between this one and the call's shell must not go on either.
    if IFS= read -r __dsh_line </proc/self/stat || [ -n "$__dsh_line" ]; then __dsh_pid=${__dsh_line%% *}; else __dsh_pid=$(exec sh -c 'echo $PPID'); fi
    while [ "$__dsh_pid" != "$__dsh_shell" ] && __dsh_stat "$__dsh_pid" 2 && [ "$__dsh_line" -gt 1 ]; do
      __dsh_pid=$__dsh_line
      [ "$__dsh_pid" = "$__dsh_shell" ] || __dsh_between="$__dsh_between $__dsh_pid"
    done
    # A script that has outlived the call's shell must not signal another process of that number.
    [ "$__dsh_pid" = "$__dsh_shell" ] || [ ! -e /proc/self ] || __dsh_shell=$$
    # BusyBox for Windows has few signals, and sends them without waiting. There a minus means the shell's whole tree.
    command kill -s VTALRM "$__dsh_shell" || { command kill -FPE "$__dsh_shell"; sleep 1; command kill -FPE "-$__dsh_shell"; }
    [ "$__dsh_pid" != "$__dsh_shell" ] || eval "command kill -s KILL $__dsh_between"
  } 2>/dev/null
  exit 126
}

# Sets line to a field of a process's status, counted from the one after its name: 2 parent, 3 group, 20 start.
__dsh_stat() {
  local IFS=' ' __dsh_field="$2"
  __dsh_line=''
  read -r __dsh_line <"/proc/$1/stat"
  # shellcheck disable=SC2086
  if [ -n "$__dsh_line" ]; then set -- ${__dsh_line##*") "}; elif [ -e /proc/self ]; then return 1; else set -- - $(ps -o ppid= -o pgid= -p "$1"); fi
  [ $# -ge "$__dsh_field" ] && shift $((__dsh_field - 1)) && __dsh_line=$1
}

__dsh_judge() {
  [ -z "${ZSH_VERSION-}" ] || emulate -L sh
  local __dsh_host_pid='' __dsh_host_parent='' __dsh_host_start='' __dsh_host_names='' __dsh_host_line='' __dsh_folders='' __dsh_drive='' __dsh_has_star='' __dsh_lower='' __dsh_nl=$'\n'
  local IFS=' ' __dsh_launcher='' __dsh_piped="${__dsh_input-}"
  __dsh_piped=${__dsh_piped//[!0-9]/ }
  __dsh_protection
  # Whatever comes before the program is a launcher, or belongs to one.
  while [ $# -gt 0 ]; do
    __dsh_program "$1"
    case $__dsh_launcher:$1 in
      LAUNCHER_OPTIONS) [ $# = 1 ] || shift ;;
    esac
    shift
    case $__dsh_lower in
      LAUNCHERS) __dsh_launcher=$__dsh_lower ;;
      rm | kill | pkill | killall | taskkill) "__dsh_judge_$__dsh_lower" "$@"; return ;;
      cmd | powershell | pwsh) __dsh_judge_interpreter "$__dsh_lower" "$@"; return ;;
    esac
  done
}

__dsh_lower() {
  local __dsh_pair='' __dsh_big='' __dsh_small=''
  __dsh_lower=$1
  case $1 in *[A-Z]*) ;; *) return 0 ;; esac
  for __dsh_pair in Aa Bb Cc Dd Ee Ff Gg Hh Ii Jj Kk Ll Mm Nn Oo Pp Qq Rr Ss Tt Uu Vv Ww Xx Yy Zz; do
    __dsh_big=${__dsh_pair%?} __dsh_small=${__dsh_pair#?}
    __dsh_lower=${__dsh_lower//$__dsh_big/$__dsh_small}
  done
}

__dsh_program() {
  __dsh_lower "${1##*[/\\]}"
  __dsh_lower=${__dsh_lower%.exe}
}

# Deleting

__dsh_judge_rm() {
  local __dsh_word=''
  for __dsh_word; do
    case $__dsh_word in
      --) break ;;
      --r | --re*) ;;
      --*) continue ;;
      -*[rR]*) ;;
      *) continue ;;
    esac
    __dsh_judge_paths "$@"
    return
  done
}

# Whether rm's words are harmless, whatever names stand in the place of each `*`. Drives lie in the folders named here.
__dsh_is_far() {
  {
    local __dsh_word=''
    for __dsh_word; do
      __dsh_word=${__dsh_word%\*}.
      if [ "$__dsh_word" -ef /mnt ] || [ "$__dsh_word" -ef /cygdrive ] || [ "$__dsh_word" -ef /Volumes ]; then return 1; fi
    done
    __dsh_judge rm -r "$@"
  } 2>/dev/null
}

__dsh_judge_paths() {
  local __dsh_target='' __dsh_stem='' __dsh_parent='' __dsh_seen="$__dsh_nl"
  for __dsh_target; do
    [ -z "$__dsh_drive" ] || __dsh_target=${__dsh_target//\\//}
    __dsh_split "$__dsh_target"
    # Of a link only the link goes, unless a slash follows it.
    if [ ! -L "$__dsh_target" ] && __dsh_is_kept "$__dsh_target"; then __dsh_cause="this would delete $__dsh_target"; return 155; fi
    case $__dsh_seen in *"$__dsh_nl$__dsh_parent$__dsh_nl"*) continue ;; esac
    case ${__dsh_stem#"$__dsh_parent"} in
      \* | \*.\*) __dsh_is_kept "${__dsh_parent:-.}" || continue ;;
      .*) continue ;;
      *)
        # Under failglob, an empty folder must not be listed.
        [ -z "${BASH_VERSION-}" ] || [ -e "$__dsh_target" ] || continue
        [ ${#__dsh_seen} -lt 2000 ] || __dsh_seen=$__dsh_nl
        __dsh_seen=$__dsh_seen$__dsh_parent$__dsh_nl
        if ! __dsh_is_kept "${__dsh_parent:-.}" || ! __dsh_is_everything "$__dsh_parent" "${__dsh_target#"$__dsh_stem"}" "$@"; then continue; fi
        ;;
    esac
    __dsh_cause="this would delete everything in ${__dsh_parent:-$PWD}"
    return 155
  done
}

# Sets stem to a path without its last slash, and parent to the folder's part of that.
__dsh_split() {
  __dsh_stem=${1%/} __dsh_parent=''
  case $__dsh_stem in */*) __dsh_parent=${__dsh_stem%/*}/ ;; esac
}

__dsh_is_kept() {
  local __dsh_rest="/$__dsh_nl$__dsh_folders$__dsh_nl" __dsh_real=''
  # To BusyBox for Windows, `/x` is on the current drive.
  case $1:${PWD-} in //*) ;; /*:[a-zA-Z]:/*) set -- "${PWD%%/*}$1" ;; esac
  case $__dsh_drive$1 in ?:[a-zA-Z]: | ?:[a-zA-Z]:/ | ?:/[a-zA-Z]/) return 0 ;; esac
  [ -d "$1" ] || return 1
  while [ -n "$__dsh_rest" ]; do
    [ ! "$1" -ef "${__dsh_rest%%"$__dsh_nl"*}" ] || return 0
    __dsh_rest=${__dsh_rest#*"$__dsh_nl"}
  done
  [ ! "$1" -ef "$1/.." ] || return 0
  [ "$1/.." -ef / ] || [ "$1/.." -ef /mnt ] || [ "$1/.." -ef /cygdrive ] || [ "$1/.." -ef /Volumes ] || return 1
  __dsh_real=$(CDPATH='' && command cd -P -- "$1" && command pwd -P)
  case ${__dsh_drive:+windows}$__dsh_real in windows/? | */cygdrive/? | /mnt/? | windows/mnt/? | /Volumes/*) return 0 ;; esac
  return 1
}

# Whether the words name all that `*` finds in a folder. One name alone may be meant for itself.
__dsh_is_everything() {
  local __dsh_folder="$1" __dsh_slash="$2" __dsh_entry='' __dsh_count=0 IFS="$__dsh_nl" __dsh_named=''
  shift 2
  __dsh_named="$__dsh_nl$*$__dsh_nl"
  for __dsh_entry in "$__dsh_folder"*$__dsh_slash; do
    case $__dsh_named in *"$__dsh_nl${__dsh_entry%/}$__dsh_nl"* | *"$__dsh_nl${__dsh_entry%/}/$__dsh_nl"*) __dsh_count=$((__dsh_count + 1)) ;; *) return 1 ;; esac
  done
  [ $__dsh_count -gt 1 ] || [ -n "$__dsh_has_star" ]
}

# Ending DSH

__dsh_hits() {
  __dsh_cause="$1 would end DSH"
  return 154
}

__dsh_is_harmless_signal() {
  case ${1#SIG} in 0 | CONT | cont | CHLD | WINCH | USR1 | l | L | V | help | list | version) ;; *) return 1 ;; esac
}

__dsh_judge_kill() {
  local __dsh_word='' __dsh_signal='' __dsh_previous='' __dsh_line='' __dsh_is_windows_pid=''
  # shellcheck disable=SC2086
  set -- "$@" $__dsh_piped
  for __dsh_word; do
    case $__dsh_previous/$__dsh_signal/$__dsh_word in
      -[sn]/* | --signal/*) __dsh_signal=$__dsh_word ;;
      */-[sn] | */--signal) ;;
      */-[fW] | */--force | */--winpid) __dsh_is_windows_pid=1 ;;
      */--) __dsh_signal=${__dsh_signal:-TERM} ;;
      *//-*) __dsh_signal=${__dsh_word#-} __dsh_signal=${__dsh_signal#-} __dsh_signal=${__dsh_signal#signal=} ;;
      *)
        ! __dsh_is_harmless_signal "$__dsh_signal" || return 0
        __dsh_signal=${__dsh_signal:-TERM}
        case $__dsh_word in
          -1) __dsh_hits 'a signal to every process' || return ;;
          -*) if __dsh_is_here && __dsh_stat "$__dsh_host_pid" 3 && [ "-$__dsh_line" = "$__dsh_word" ]; then __dsh_hits "a signal to group $__dsh_line" || return; fi ;;
          "$__dsh_host_pid") if [ -n "$__dsh_is_windows_pid" ] || __dsh_is_here; then __dsh_hits "a signal to process $__dsh_word" || return; fi ;;
        esac
        ;;
    esac
    __dsh_previous=$__dsh_word
  done
}

# MSYS2, WSL and a sandbox number their processes by themselves, so there DSH's number can be another's.
__dsh_is_here() {
  ! __dsh_stat "$__dsh_host_pid" 20 || [ "$__dsh_line" = "$__dsh_host_start" ]
}

__dsh_judge_pkill() {
  local __dsh_word='' __dsh_previous='' __dsh_flags='' __dsh_pattern='' __dsh_has_target='' __dsh_subjects="$__dsh_host_names"
  for __dsh_word; do
    case $__dsh_previous in
      -P | --parent) [ "$__dsh_word" = "$__dsh_host_parent" ] || return 0; __dsh_has_target=1 ;;
      -[uUG] | --euid | --uid | --group) __dsh_has_target=1 ;;
      --signal) ! __dsh_is_harmless_signal "$__dsh_word" || return 0 ;;
      *)
        case $__dsh_word in
          -P | --parent | --signal) ;;
          -P[0-9]*) [ "${__dsh_word#-P}" = "$__dsh_host_parent" ] || return 0; __dsh_has_target=1 ;;
          # These pick processes by more than their name.
          --parent=* | --pidfile* | --pgroup* | --session* | --terminal* | -[Fgst] | -[Fgst][0-9]*) return 0 ;;
          --full | --exact | --ignore-case) __dsh_word=${__dsh_word#--} __dsh_word=${__dsh_word#e}; __dsh_flags=$__dsh_flags${__dsh_word:0:1} ;;
          --*) __dsh_word=${__dsh_word#--}; ! __dsh_is_harmless_signal "${__dsh_word#signal=}" || return 0 ;;
          -[0-9A-Z]*) ! __dsh_is_harmless_signal "${__dsh_word#-}" || return 0 ;;
          -*) __dsh_flags=$__dsh_flags$__dsh_word ;;
          *) __dsh_pattern=$__dsh_word __dsh_has_target=1 ;;
        esac
        ;;
    esac
    __dsh_previous=$__dsh_word
  done
  [ -n "$__dsh_has_target" ] || return 0
  case $__dsh_flags in *x*) __dsh_pattern="^($__dsh_pattern)\$" ;; esac
  case $__dsh_flags in *f*) __dsh_subjects=$__dsh_subjects$__dsh_nl$__dsh_host_line ;; esac
  case $__dsh_flags in *i*) __dsh_lower "$__dsh_pattern" && __dsh_pattern=$__dsh_lower && __dsh_lower "$__dsh_subjects" && __dsh_subjects=$__dsh_lower ;; esac
  ! __dsh_any_matches regex "${__dsh_pattern:-.}" "$__dsh_subjects" || __dsh_hits "the pattern '$__dsh_pattern'"
}

__dsh_judge_killall() {
  local __dsh_word='' __dsh_how=exact __dsh_previous='' __dsh_subjects="$__dsh_host_names"
  for __dsh_word; do
    case $__dsh_previous/$__dsh_word in
      -s/* | --signal/*) ! __dsh_is_harmless_signal "$__dsh_word" || return 0 ;;
      */-[rm] | */--regexp) __dsh_how=regex ;;
      */-I | */--ignore-case) __dsh_lower "$__dsh_subjects" && __dsh_subjects=$__dsh_lower ;;
      */-*) ! __dsh_is_harmless_signal "${__dsh_word#-}" || return 0 ;;
    esac
    __dsh_previous=$__dsh_word
  done
  for __dsh_word; do
    case $__dsh_word in -*) continue ;; esac
    [ $__dsh_how = regex ] || __dsh_word=${__dsh_word##*/}
    __dsh_lower "$__dsh_word"
    if __dsh_any_matches $__dsh_how "$__dsh_word" "$__dsh_subjects" || __dsh_any_matches $__dsh_how "$__dsh_lower" "$__dsh_subjects"; then __dsh_hits "the name '$__dsh_word'" || return; fi
  done
}

__dsh_judge_taskkill() {
  local __dsh_word='' __dsh_option='' __dsh_hit='' __dsh_has_tree='' __dsh_has_parent='' __dsh_names='' __dsh_number=''
  __dsh_lower "$__dsh_host_names" && __dsh_names=$__dsh_lower${__dsh_nl}node.exe
  for __dsh_word; do
    __dsh_lower "$__dsh_word"
    case $__dsh_lower in [/-]*) __dsh_option=${__dsh_lower##*[/-]}; [ "$__dsh_option" != t ] || __dsh_has_tree=1; continue ;; esac
    case $__dsh_option:$__dsh_lower in
      im:* | 'fi:imagename eq '*) ! __dsh_any_matches glob "${__dsh_lower##* eq }" "$__dsh_names" || __dsh_hit="the name '${__dsh_word##* eq }'" ;;
      "pid:$__dsh_host_pid" | "fi:pid eq $__dsh_host_pid") __dsh_hit="process $__dsh_host_pid" ;;
      "pid:$__dsh_host_parent") __dsh_has_parent=1 ;;
      # These pick processes by more than their name.
      'fi:pid eq '* | "fi:pid ne $__dsh_host_pid" | 'fi:windowtitle eq '* | 'fi:status eq not responding' | s:*) return 0 ;;
    esac
  done
  for __dsh_number in $__dsh_piped; do [ "$__dsh_number" != "$__dsh_host_pid" ] || __dsh_hit="process $__dsh_host_pid"; done
  [ "$__dsh_has_tree$__dsh_has_parent" != 11 ] || __dsh_hit="the tree of process $__dsh_host_parent"
  [ -z "$__dsh_hit" ] || __dsh_hits "$__dsh_hit"
}

# __dsh_any_matches exact|glob|regex PATTERN LINES
__dsh_any_matches() {
  local __dsh_rest="$3$__dsh_nl" __dsh_subject=''
  while [ -n "$__dsh_rest" ]; do
    __dsh_subject=${__dsh_rest%%"$__dsh_nl"*} __dsh_rest=${__dsh_rest#*"$__dsh_nl"}
    case $1 in
      exact) [ "$__dsh_subject" != "$2" ] || return 0 ;;
      glob) case $__dsh_subject in $2) return 0 ;; esac ;;
      # Quotes make a pattern plain text in bash, and without them ash splits it.
      regex) if [ -n "${BASH_VERSION-}" ]; then [[ $__dsh_subject =~ $2 ]]; else [[ "$__dsh_subject" =~ "$2" ]]; fi && return 0 ;;
    esac
  done
  return 1
}

# A line for cmd or PowerShell

# Splits the line into commands and words, by its quotes and separators alone.
__dsh_judge_interpreter() {
  local __dsh_ends='&|()' __dsh_quotes='"' __dsh_rest='' __dsh_word='' __dsh_char='' __dsh_open='' __dsh_has_moved=''
  [ "$1" = cmd ] || __dsh_ends=";|{}()$__dsh_nl" __dsh_quotes="\"'"
  while [ $# -gt 0 ]; do
    __dsh_lower "$1"
    shift
    case $__dsh_lower in /[ck] | //[ck] | -c | -command) break ;; esac
  done
  for __dsh_word; do
    case $#$__dsh_quotes$__dsh_word in 1[!0-9]* | *\'*) ;; *' '*) __dsh_word=\"$__dsh_word\" ;; esac
    __dsh_rest="$__dsh_rest$__dsh_word "
  done
  # cmd takes no longer line.
  __dsh_rest="${__dsh_rest:0:8191}" __dsh_word=''
  set --
  while [ -n "$__dsh_rest" ]; do
    __dsh_char=${__dsh_rest:0:1} __dsh_rest=${__dsh_rest:1}
    if [ -n "$__dsh_open" ]; then
      if [ "$__dsh_char" = "$__dsh_open" ]; then __dsh_open=''; else __dsh_word=$__dsh_word$__dsh_char; fi
    elif [ "${__dsh_quotes#*"$__dsh_char"}" != "$__dsh_quotes" ]; then
      __dsh_open=$__dsh_char
    elif [ "${__dsh_ends#*"$__dsh_char"}" != "$__dsh_ends" ]; then
      __dsh_judge_statement "$@" "$__dsh_word" || return
      __dsh_word=''
      set --
    elif [ "$__dsh_char" = ' ' ]; then
      [ -z "$__dsh_word" ] || set -- "$@" "$__dsh_word"
      __dsh_word=''
    else
      __dsh_word=$__dsh_word$__dsh_char
    fi
  done
  __dsh_judge_statement "$@" "${__dsh_word% }"
}

__dsh_judge_statement() {
  local __dsh_word='' __dsh_name='' __dsh_value='' __dsh_is_recursive='' __dsh_is_inside='' __dsh_left=0
  while [ $# -gt 0 ]; do
    __dsh_word=${1#@}
    shift
    case $__dsh_word in [a-zA-Z]*/[sSqQfF] | [a-zA-Z]*/[sSqQfF]/?) set -- "/${__dsh_word#*/}" "$@"; __dsh_word=${__dsh_word%%/*} ;; esac
    __dsh_program "$__dsh_word"
    case $__dsh_lower in
      rd | rmdir | del | erase | remove-item | ri | rm) __dsh_is_inside=found; break ;;
      taskkill) __dsh_judge_taskkill "$@"; return ;;
      cd | chdir | pushd | set-location | push-location | sl) __dsh_has_moved=1; return 0 ;;
      if | else | do | for | call | cmd) __dsh_is_inside=1 ;;
      echo | rem) return 0 ;;
      *) [ -n "$__dsh_is_inside" ] || return 0 ;;
    esac
  done
  [ "$__dsh_is_inside" = found ] || return 0
  __dsh_left=$#
  while [ $__dsh_left -gt 0 ]; do
    __dsh_word=$1 __dsh_left=$((__dsh_left - 1))
    shift
    __dsh_lower "$__dsh_word"
    case ${__dsh_lower#/} in
      -whatif | -include | -filter) return 0 ;;
      -r | -re*) __dsh_is_recursive=1; continue ;;
    esac
    case /${__dsh_lower#//} in //[a-z] | //[a-z]/[a-z] | //[a-z]/[a-z]/[a-z] | /[a-z])
      case $__dsh_lower/ in */s/*) __dsh_is_recursive=1 ;; esac
      continue ;;
    esac
    case $__dsh_word in
      %?*%*)
        __dsh_name=${__dsh_word#%} __dsh_name=${__dsh_name%%%*}
        __dsh_variable "$__dsh_name"
        __dsh_word=${__dsh_value:-%$__dsh_name%}${__dsh_word#%*%}
        ;;
    esac
    case $__dsh_word in \\\\*) ;; \\*) __dsh_word=$__dsh_drive$__dsh_word ;; esac
    __dsh_word=${__dsh_word//\\//}
    # Where a `cd` in the line has led is not known.
    case $__dsh_has_moved$__dsh_word in 1/* | 1?:*) ;; *) [ -z "$__dsh_has_moved" ] || continue ;; esac
    set -- "$@" "$__dsh_word"
  done
  [ -z "$__dsh_is_recursive" ] || __dsh_judge_paths "$@"
}

# Sets value to that of a variable of Windows, whose names have no case.
__dsh_variable() {
  __dsh_lower "$1"
  case $__dsh_lower in
    userprofile) __dsh_value=${USERPROFILE-} ;;
    homedrive | systemdrive) __dsh_value=$__dsh_drive ;;
    *[!a-z0-9_]* | [0-9]*) __dsh_value='' ;;
    *) eval "value=\${$1-}" ;;
  esac
}
