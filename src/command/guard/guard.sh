# Judges a command's words once the shell has expanded them. For bash 3.2 and later, zsh and BusyBox's ash.
# The judges only read, and return 154 for what would end DSH and 155 for what would wipe a folder: 128 plus the signal
# that then ends the call. They start no process, unless a folder lies right under a root. __dsh_protection is in calls.sh.
# shellcheck shell=bash disable=SC2046,SC2053,SC2076,SC2231,SC2154,SC2254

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

# For text that the plugin could not read. A function for a missing program would make `command -v` find it.
__dsh_shadow() {
  local real=command
  if command -v typeset; then ! typeset -f "$1" || return 0; else case $(type "$1") in *function*) return 0 ;; esac; fi
  [ "$1${ZSH_VERSION:+ in zsh}" != 'kill in zsh' ] || real=builtin
  ! command -v "$1" || eval "function $1 { \${__dsh_guard+\"__dsh_guard\"} $real $1 \"\$@\"; }"
}

__dsh_refuse() {
  local signal=VTALRM spare=FPE between='' pid='' line=''
  case $1 in 154) ;; 155) signal=PROF spare=ILL ;; *) return 0 ;; esac
  [ -z "${ZSH_VERSION-}" ] || emulate -L sh
  { set +ex; } 2>/dev/null
  printf 'refused: %s\n' "$__dsh_cause" >&2
  {
    # The subshells between this one and the shell itself must not go on either.
    if IFS= read -r line </proc/self/stat || [ -n "$line" ]; then pid=${line%% *}; else pid=$(exec sh -c 'echo $PPID'); fi
    while [ "$pid" != $$ ] && __dsh_stat "$pid" 2 && [ "$line" -gt 1 ]; do
      pid=$line
      [ "$pid" = $$ ] || between="$between $pid"
    done
    # BusyBox for Windows has few signals, and sends them without waiting. There a minus means the shell's whole tree.
    command kill -s $signal $$ || { command kill -$spare $$; sleep 1; command kill -$spare -$$; }
    [ "$pid" != $$ ] || eval "command kill -s KILL $between"
  } 2>/dev/null
  exit "$1"
}

# Sets line to a field of a process's status, counted from the one after its name: 2 parent, 3 group, 20 start.
__dsh_stat() {
  local IFS=' ' field="$2"
  line=''
  read -r line <"/proc/$1/stat"
  # shellcheck disable=SC2086
  if [ -n "$line" ]; then set -- ${line##*") "}; elif [ -e /proc/self ]; then return 1; else set -- - $(ps -o ppid= -o pgid= -p "$1"); fi
  [ $# -ge "$field" ] && shift $((field - 1)) && line=$1
}

__dsh_judge() {
  [ -z "${ZSH_VERSION-}" ] || emulate -L sh
  local dsh_pid='' dsh_parent='' dsh_start='' dsh_names='' dsh_line='' folders='' drive='' has_star='' lower='' nl=$'\n'
  local IFS=' ' piped="${__dsh_input-}"
  piped=${piped//[!0-9]/ }
  __dsh_protection
  # Whatever comes before the program is a launcher, or belongs to one.
  while [ $# -gt 0 ]; do
    __dsh_program "$1"
    shift
    case $lower in
      rm | kill | pkill | killall | taskkill) "__dsh_judge_$lower" "$@"; return ;;
      cmd | powershell | pwsh) __dsh_judge_interpreter "$lower" "$@"; return ;;
    esac
  done
}

__dsh_lower() {
  local pair='' big='' small=''
  lower=$1
  case $1 in *[A-Z]*) ;; *) return 0 ;; esac
  for pair in Aa Bb Cc Dd Ee Ff Gg Hh Ii Jj Kk Ll Mm Nn Oo Pp Qq Rr Ss Tt Uu Vv Ww Xx Yy Zz; do
    big=${pair%?} small=${pair#?}
    lower=${lower//$big/$small}
  done
}

__dsh_program() {
  __dsh_lower "${1##*[/\\]}"
  lower=${lower%.exe}
}

# Deleting

__dsh_judge_rm() {
  local word=''
  for word; do
    case $word in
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

__dsh_judge_paths() {
  local target='' stem='' parent='' seen="$nl"
  for target; do
    [ -z "$drive" ] || target=${target//\\//}
    __dsh_split "$target"
    # Of a link only the link goes, unless a slash follows it.
    if [ ! -L "$target" ] && __dsh_is_kept "$target"; then __dsh_cause="this would delete $target"; return 155; fi
    case $seen in *"$nl$parent$nl"*) continue ;; esac
    case ${stem#"$parent"} in
      \* | \*.\*) __dsh_is_kept "${parent:-.}" || continue ;;
      .*) continue ;;
      *)
        # Under failglob, an empty folder must not be listed.
        [ -z "${BASH_VERSION-}" ] || [ -e "$target" ] || continue
        [ ${#seen} -lt 2000 ] || seen=$nl
        seen=$seen$parent$nl
        if ! __dsh_is_kept "${parent:-.}" || ! __dsh_is_everything "$parent" "${target#"$stem"}" "$@"; then continue; fi
        ;;
    esac
    __dsh_cause="this would delete everything in ${parent:-$PWD}"
    return 155
  done
}

# Sets stem to a path without its last slash, and parent to the folder's part of that.
__dsh_split() {
  stem=${1%/} parent=''
  case $stem in */*) parent=${stem%/*}/ ;; esac
}

__dsh_is_kept() {
  local rest="/$nl$folders$nl" real=''
  # To BusyBox for Windows, `/x` is on the current drive.
  case $1:${PWD-} in //*) ;; /*:[a-zA-Z]:/*) set -- "${PWD%%/*}$1" ;; esac
  case $drive$1 in ?:[a-zA-Z]: | ?:[a-zA-Z]:/ | ?:/[a-zA-Z]/) return 0 ;; esac
  [ -d "$1" ] || return 1
  while [ -n "$rest" ]; do
    [ ! "$1" -ef "${rest%%"$nl"*}" ] || return 0
    rest=${rest#*"$nl"}
  done
  [ ! "$1" -ef "$1/.." ] || return 0
  [ "$1/.." -ef / ] || [ "$1/.." -ef /mnt ] || [ "$1/.." -ef /cygdrive ] || [ "$1/.." -ef /Volumes ] || return 1
  real=$(CDPATH='' && command cd -P -- "$1" && command pwd -P)
  case ${drive:+windows}$real in windows/? | */cygdrive/? | /mnt/? | windows/mnt/? | /Volumes/*) return 0 ;; esac
  return 1
}

# Whether the words name all that `*` finds in a folder. One name alone may be meant for itself.
__dsh_is_everything() {
  local folder="$1" slash="$2" entry='' count=0 IFS="$nl" named=''
  shift 2
  named="$nl$*$nl"
  for entry in "$folder"*$slash; do
    case $named in *"$nl${entry%/}$nl"* | *"$nl${entry%/}/$nl"*) count=$((count + 1)) ;; *) return 1 ;; esac
  done
  [ $count -gt 1 ] || [ -n "$has_star" ]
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
  local word='' signal='' previous='' line='' is_windows_pid=''
  # shellcheck disable=SC2086
  set -- "$@" $piped
  for word; do
    case $previous/$signal/$word in
      -[sn]/* | --signal/*) signal=$word ;;
      */-[sn] | */--signal) ;;
      */-[fW] | */--force | */--winpid) is_windows_pid=1 ;;
      */--) signal=${signal:-TERM} ;;
      *//-*) signal=${word#-} signal=${signal#-} signal=${signal#signal=} ;;
      *)
        ! __dsh_is_harmless_signal "$signal" || return 0
        signal=${signal:-TERM}
        case $word in
          -1) __dsh_hits 'a signal to every process' || return ;;
          -*) if __dsh_is_here && __dsh_stat "$dsh_pid" 3 && [ "-$line" = "$word" ]; then __dsh_hits "a signal to group $line" || return; fi ;;
          "$dsh_pid") if [ -n "$is_windows_pid" ] || __dsh_is_here; then __dsh_hits "a signal to process $word" || return; fi ;;
        esac
        ;;
    esac
    previous=$word
  done
}

# MSYS2, WSL and a sandbox number their processes by themselves, so there DSH's number can be another's.
__dsh_is_here() {
  ! __dsh_stat "$dsh_pid" 20 || [ "$line" = "$dsh_start" ]
}

__dsh_judge_pkill() {
  local word='' previous='' flags='' pattern='' has_target='' subjects="$dsh_names"
  for word; do
    case $previous in
      -P | --parent) [ "$word" = "$dsh_parent" ] || return 0; has_target=1 ;;
      -[uUG] | --euid | --uid | --group) has_target=1 ;;
      --signal) ! __dsh_is_harmless_signal "$word" || return 0 ;;
      *)
        case $word in
          -P | --parent | --signal) ;;
          -P[0-9]*) [ "${word#-P}" = "$dsh_parent" ] || return 0; has_target=1 ;;
          # These pick processes by more than their name.
          --parent=* | --pidfile* | --pgroup* | --session* | --terminal* | -[Fgst] | -[Fgst][0-9]*) return 0 ;;
          --full | --exact | --ignore-case) word=${word#--} word=${word#e}; flags=$flags${word:0:1} ;;
          --*) word=${word#--}; ! __dsh_is_harmless_signal "${word#signal=}" || return 0 ;;
          -[0-9A-Z]*) ! __dsh_is_harmless_signal "${word#-}" || return 0 ;;
          -*) flags=$flags$word ;;
          *) pattern=$word has_target=1 ;;
        esac
        ;;
    esac
    previous=$word
  done
  [ -n "$has_target" ] || return 0
  case $flags in *x*) pattern="^($pattern)\$" ;; esac
  case $flags in *f*) subjects=$subjects$nl$dsh_line ;; esac
  case $flags in *i*) __dsh_lower "$pattern" && pattern=$lower && __dsh_lower "$subjects" && subjects=$lower ;; esac
  ! __dsh_matches regex "${pattern:-.}" "$subjects" || __dsh_hits "the pattern '$pattern'"
}

__dsh_judge_killall() {
  local word='' how=exact previous='' subjects="$dsh_names"
  for word; do
    case $previous/$word in
      -s/* | --signal/*) ! __dsh_is_harmless_signal "$word" || return 0 ;;
      */-[rm] | */--regexp) how=regex ;;
      */-I | */--ignore-case) __dsh_lower "$subjects" && subjects=$lower ;;
      */-*) ! __dsh_is_harmless_signal "${word#-}" || return 0 ;;
    esac
    previous=$word
  done
  for word; do
    case $word in -*) continue ;; esac
    [ $how = regex ] || word=${word##*/}
    __dsh_lower "$word"
    if __dsh_matches $how "$word" "$subjects" || __dsh_matches $how "$lower" "$subjects"; then __dsh_hits "the name '$word'" || return; fi
  done
}

__dsh_judge_taskkill() {
  local word='' option='' hit='' has_tree='' has_parent='' names='' number=''
  __dsh_lower "$dsh_names" && names=$lower${nl}node.exe
  for word; do
    __dsh_lower "$word"
    case $lower in [/-]*) option=${lower##*[/-]}; [ "$option" != t ] || has_tree=1; continue ;; esac
    case $option:$lower in
      im:* | 'fi:imagename eq '*) ! __dsh_matches glob "${lower##* eq }" "$names" || hit="the name '${word##* eq }'" ;;
      "pid:$dsh_pid" | "fi:pid eq $dsh_pid") hit="process $dsh_pid" ;;
      "pid:$dsh_parent") has_parent=1 ;;
      # These pick processes by more than their name.
      'fi:pid eq '* | "fi:pid ne $dsh_pid" | 'fi:windowtitle eq '* | 'fi:status eq not responding' | s:*) return 0 ;;
    esac
  done
  for number in $piped; do [ "$number" != "$dsh_pid" ] || hit="process $dsh_pid"; done
  [ "$has_tree$has_parent" != 11 ] || hit="the tree of process $dsh_parent"
  [ -z "$hit" ] || __dsh_hits "$hit"
}

# __dsh_matches exact|glob|regex PATTERN LINES
__dsh_matches() {
  local rest="$3$nl" subject=''
  while [ -n "$rest" ]; do
    subject=${rest%%"$nl"*} rest=${rest#*"$nl"}
    case $1 in
      exact) [ "$subject" != "$2" ] || return 0 ;;
      glob) case $subject in $2) return 0 ;; esac ;;
      # Quotes make a pattern plain text in bash, and without them ash splits it.
      regex) if [ -n "${BASH_VERSION-}" ]; then [[ $subject =~ $2 ]]; else [[ "$subject" =~ "$2" ]]; fi && return 0 ;;
    esac
  done
  return 1
}

# A line for cmd or PowerShell

# Splits the line into commands and words, by its quotes and separators alone.
__dsh_judge_interpreter() {
  local ends='&|()' quotes='"' rest='' word='' char='' open='' has_moved=''
  [ "$1" = cmd ] || ends=";|{}()$nl" quotes="\"'"
  while [ $# -gt 0 ]; do
    __dsh_lower "$1"
    shift
    case $lower in /[ck] | //[ck] | -c | -command) break ;; esac
  done
  for word; do
    case $#$quotes$word in 1[!0-9]* | *\'*) ;; *' '*) word=\"$word\" ;; esac
    rest="$rest$word "
  done
  # cmd takes no longer line.
  rest="${rest:0:8191}" word=''
  set --
  while [ -n "$rest" ]; do
    char=${rest:0:1} rest=${rest:1}
    if [ -n "$open" ]; then
      if [ "$char" = "$open" ]; then open=''; else word=$word$char; fi
    elif [ "${quotes#*"$char"}" != "$quotes" ]; then
      open=$char
    elif [ "${ends#*"$char"}" != "$ends" ]; then
      __dsh_judge_statement "$@" "$word" || return
      word=''
      set --
    elif [ "$char" = ' ' ]; then
      [ -z "$word" ] || set -- "$@" "$word"
      word=''
    else
      word=$word$char
    fi
  done
  __dsh_judge_statement "$@" "${word% }"
}

__dsh_judge_statement() {
  local word='' name='' value='' is_recursive='' is_inside='' left=0
  while [ $# -gt 0 ]; do
    word=${1#@}
    shift
    case $word in [a-zA-Z]*/[sSqQfF] | [a-zA-Z]*/[sSqQfF]/?) set -- "/${word#*/}" "$@"; word=${word%%/*} ;; esac
    __dsh_program "$word"
    case $lower in
      rd | rmdir | del | erase | remove-item | ri | rm) is_inside=found; break ;;
      taskkill) __dsh_judge_taskkill "$@"; return ;;
      cd | chdir | pushd | set-location | push-location | sl) has_moved=1; return 0 ;;
      if | else | do | for | call | cmd) is_inside=1 ;;
      echo | rem) return 0 ;;
      *) [ -n "$is_inside" ] || return 0 ;;
    esac
  done
  [ "$is_inside" = found ] || return 0
  left=$#
  while [ $left -gt 0 ]; do
    word=$1 left=$((left - 1))
    shift
    __dsh_lower "$word"
    case ${lower#/} in
      -whatif | -include | -filter) return 0 ;;
      -r | -re*) is_recursive=1; continue ;;
    esac
    case /${lower#//} in //[a-z] | //[a-z]/[a-z] | //[a-z]/[a-z]/[a-z] | /[a-z])
      case $lower/ in */s/*) is_recursive=1 ;; esac
      continue ;;
    esac
    case $word in
      %?*%*)
        name=${word#%} name=${name%%%*}
        __dsh_variable "$name"
        word=${value:-%$name%}${word#%*%}
        ;;
    esac
    case $word in \\\\*) ;; \\*) word=$drive$word ;; esac
    word=${word//\\//}
    # Where a `cd` in the line has led is not known.
    case $has_moved$word in 1/* | 1?:*) ;; *) [ -z "$has_moved" ] || continue ;; esac
    set -- "$@" "$word"
  done
  [ -z "$is_recursive" ] || __dsh_judge_paths "$@"
}

# Sets value to that of a variable of Windows, whose names have no case.
__dsh_variable() {
  __dsh_lower "$1"
  case $lower in
    userprofile) value=${USERPROFILE-} ;;
    homedrive | systemdrive) value=$drive ;;
    *[!a-z0-9_]* | [0-9]*) value='' ;;
    *) eval "value=\${$1-}" ;;
  esac
}
