# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2059,SC1003,SC2119,SC2120,SC2317
# Stand-ins for bash's builtins, tests and redirects.

function __dsh_is_set {
  case $1 in '' | *[!A-Za-z0-9_]* | [0-9]*) __dsh_stop "-v takes only the name of a variable here, not '$1'." ;; esac
  eval "[ -n \"\${$1+set}\" ]"
}
# Ash compares whole seconds. `cp -p` keeps only those, so a time with no fraction equals any in its second.
function __dsh_newer {
  [ -e "$1" ] && [ ! "$2" -nt "$1" ] && { [ ! -e "$2" ] || [ "$1" -nt "$2" ] || __dsh_later_in_second "$(stat -Lc %y -- "$1")" "$(stat -Lc %y -- "$2")"; }
}
function __dsh_later_in_second { case $2 in *.000000000*) return 1 ;; esac; [ "$1" \> "$2" ]; }
function __dsh_older { __dsh_newer "$2" "$1"; }
function __dsh_need_file { case $- in *e*) [ -e "$1" ] || true <"$1" ;; esac; }
function __dsh_only_file { [ $# = 1 ] || __dsh_stop "ambiguous redirect: its glob matches $# files."; __dsh_out=$1; }
function __dsh_seconds { SECONDS=$((EPOCHSECONDS - __dsh_began)); }

# __dsh_feed DESCRIPTOR TEXT. On Windows a heredoc loses the CR of each line.
function __dsh_feed {
  case $2 in
    *$'\r'*) eval "exec $1<"' <(printf "%s\n" "$2")' ;;
    *) eval "exec $1<<END"$'\n$2\nEND' ;;
  esac
}

# __dsh_hold REDIRECT FILE
function __dsh_hold { eval "exec $1"'"$2"'; }

# __dsh_probe_port /dev/tcp/HOST/PORT. A server ends a connection that has nothing to say.
function __dsh_probe_port {
  local __dsh_host="${1#/dev/tcp/}" __dsh_status=0
  busybox timeout 5 busybox nc "${__dsh_host%/*}" "${1##*/}" </dev/null >/dev/null 2>&1 || __dsh_status=$?
  [ $__dsh_status -le 1 ] || __dsh_tell note "the shell could not tell whether $__dsh_host takes connections. Use curl, or netstat -ano"
  __dsh_return $((__dsh_status != 0))
}

# __dsh_list_jobs OPTIONS is a step. A job's line begins as in `[1]+  48 Running`.
function __dsh_list_jobs {
  local IFS=$'\n' __dsh_line __dsh_pid
  set -f
  for __dsh_line in $(jobs -l); do
    case $1:$__dsh_line in *r*:*Running*) ;; *r*:* | *:[!\[]*) continue ;; esac
    __dsh_pid=${__dsh_line#*]} __dsh_pid=${__dsh_pid#"${__dsh_pid%%[0-9]*}"}
    case $1 in *p*) __dsh_line=${__dsh_pid%% *} ;; esac
    __dsh_out=$__dsh_line$IFS$__dsh_out
  done
}
# __dsh_waited has the jobs whose status has been taken.
function __dsh_wait {
  local __dsh_wanted __dsh_listed __dsh_running __dsh_job __dsh_is_busy=1 IFS=$' \n'
  if [ "${1-}" != -n ]; then __dsh_waited="${__dsh_waited-} ${*:-$(jobs -p)} "; wait "$@"; return; fi
  shift
  __dsh_wanted=$*
  while [ -n "$__dsh_is_busy" ]; do
    __dsh_step __dsh_listed __dsh_list_jobs -p && :
    __dsh_step __dsh_running __dsh_list_jobs -pr && :
    __dsh_is_busy=''
    for __dsh_job in ${__dsh_wanted:-$__dsh_listed}; do
      case $IFS$__dsh_running in *[$IFS]"$__dsh_job"[$IFS]*) __dsh_is_busy=1; continue ;; esac
      case ${__dsh_waited-} in *[$IFS]"$__dsh_job"[$IFS]*) ;; *) __dsh_wait "$__dsh_job"; return ;; esac
    done
    sleep 0.02
  done
  return 127
}

# __dsh_print_time START [FORMAT]. Ash knows only the time on the clock.
function __dsh_print_time {
  local __dsh_took="$(((${EPOCHREALTIME/./} - ${1/./}) / 1000))" __dsh_rest=$'\nreal\t%3lR' __dsh_kind __dsh_part
  __dsh_rest=${2-$__dsh_rest}
  [ -n "$__dsh_rest" ] || return 0
  while __dsh_out=$__dsh_out${__dsh_rest%%%*} && [ "${__dsh_rest#*%}" != "$__dsh_rest" ]; do
    __dsh_rest=${__dsh_rest#*%} __dsh_kind=${__dsh_rest%%[!0-9l]*} __dsh_rest=${__dsh_rest:${#__dsh_kind}}
    __dsh_part=$((1000 + __dsh_took % 1000)) __dsh_part=.${__dsh_part:1}
    case $__dsh_kind in 0*) __dsh_part='' ;; [12]*) __dsh_part=${__dsh_part:0:${__dsh_kind:0:1}+1} ;; esac
    case $__dsh_kind${__dsh_rest:0:1} in
      %) __dsh_out=$__dsh_out% ;;
      *l[RE]) __dsh_out=$__dsh_out$((__dsh_took / 60000))m$((__dsh_took / 1000 % 60))${__dsh_part}s ;;
      *[RE]) __dsh_out=$__dsh_out$((__dsh_took / 1000))$__dsh_part ;;
      *) __dsh_out="$__dsh_out?" ;;
    esac
    __dsh_rest=${__dsh_rest:1}
  done
  printf '%s\n' "$__dsh_out" >&2
}

# __dsh_describe OPTION NAME... is `command -v`, or `type` with an option.
function __dsh_describe {
  local __dsh_option="$1" __dsh_name __dsh_found=0
  shift
  for __dsh_name; do
    case $__dsh_option in
      -v) command -v -- "$__dsh_name" ;;
      -a) which -a "$__dsh_name" | while read -r __dsh_file; do printf '%s\n' "$__dsh_name is $__dsh_file"; done | grep . || type "$__dsh_name" ;;
      -t) command -v -- "$__dsh_name" >/dev/null && case $(type "$__dsh_name") in
        *keyword) echo keyword ;; *function) echo function ;; *'shell builtin') echo builtin ;; *) echo file ;; esac ;;
      *) which "$__dsh_name" ;;
    esac && __dsh_found=$((__dsh_found + 1))
  done
  case $__dsh_option:$__dsh_found in *:$# | -v:[!0]*) return 0 ;; esac
  return 1 && :
}

# __dsh_name_functions -f|-F NAME...
function __dsh_name_functions {
  local __dsh_name __dsh_status=0
  shift
  for __dsh_name; do case $(type "$__dsh_name" 2>/dev/null) in *function) echo "$__dsh_name" ;; *) __dsh_status=1 ;; esac; done
  return $__dsh_status && :
}

# __dsh_list_glob -G PATTERN
function __dsh_list_glob {
  local - IFS='' __dsh_file __dsh_status=1
  set +f
  for __dsh_file in $2; do if [ -e "$__dsh_file" ]; then printf '%s\n' "$__dsh_file"; __dsh_status=0; fi; done
  return $__dsh_status && :
}

# These two are steps, and give the words as shell code. __dsh_glob WORD... has them from ash, which keeps a glob
# that matches nothing.
function __dsh_glob {
  local __dsh_word __dsh_mark="'\\''"
  for __dsh_word; do
    case ${__dsh_nullglob-}:$__dsh_options:$__dsh_word in 1:*f*:*) ;; 1:*:*[*?[]*) [ -e "$__dsh_word" ] || [ -L "$__dsh_word" ] || continue ;; esac
    __dsh_out="$__dsh_out'${__dsh_word//\'/"$__dsh_mark"}' "
  done
}
# __dsh_glob_tree BEFORE AFTER ARGUMENT... has the code on each side of `**`.
function __dsh_glob_tree {
  local __dsh_start="$1" __dsh_end="$2" __dsh_found=''
  shift 2
  case ${__dsh_globstar-}:$__dsh_options in 1:*f* | :*) ;; *) __dsh_found=$(__dsh_walk_tree "$@" | sort -u) ;; esac
  [ -n "$__dsh_found" ] || { eval "__dsh_glob $__dsh_start**$__dsh_end"; return; }
  local IFS=$'\n'
  set -f
  # shellcheck disable=SC2086
  __dsh_glob $__dsh_found
}
function __dsh_walk_tree {
  local __dsh_folder __dsh_file
  eval "for __dsh_folder in ${__dsh_start:-./}; do"' [ ! -d "$__dsh_folder" ] ||
    { printf "%s\n" "${__dsh_folder%/}"; find "$__dsh_folder" -mindepth 1 -name ".*" -prune -o -type d -print; }; done' |
    while IFS='' read -r __dsh_folder; do
      eval "for __dsh_file in ${__dsh_end:+\"\$__dsh_folder\"}${__dsh_end:-\"\$__dsh_folder\"/*}; do"'
        [ ! -e "$__dsh_file" ] || printf "%s\n" "$__dsh_file"; done'
    done | if [ -n "$__dsh_start" ]; then cat; else cut -c3- | grep .; fi
  [ -n "$__dsh_end" ] || eval "for __dsh_folder in $__dsh_start; do"' [ ! -d "$__dsh_folder" ] || printf "%s\n" "$__dsh_folder"; done'
}

# The stack has a line for each folder but the current one.
function __dsh_pushd {
  local __dsh_here="$PWD" __dsh_stack="${__dsh_folders-}"
  [ "${1-}" != -- ] || shift
  case $#:${1-} in
    0:)
      [ -n "$__dsh_stack" ] || { echo 'pushd: no other directory' >&2; return 1; }
      set -- "${__dsh_stack%%$'\n'*}"
      __dsh_stack=${__dsh_stack#*$'\n'}
      ;;
    1:[-+]?* | [!1]*) __dsh_stop 'pushd takes only a folder here.' ;;
  esac
  cd "$1" || return 1
  __dsh_folders=$__dsh_here$'\n'$__dsh_stack
  __dsh_dirs
}
function __dsh_popd {
  [ $# = 0 ] || __dsh_stop 'popd takes no arguments here.'
  [ -n "${__dsh_folders-}" ] || { echo 'popd: directory stack empty' >&2; return 1; }
  cd "${__dsh_folders%%$'\n'*}" || return 1
  __dsh_folders=${__dsh_folders#*$'\n'}
  __dsh_dirs
}
function __dsh_dirs {
  local __dsh_rest="$PWD"$'\n'"${__dsh_folders-}" __dsh_folder __dsh_line='' __dsh_gap=' ' __dsh_home="${HOME:-//}"
  case $* in
    '') ;;
    -c) __dsh_folders=''; return ;;
    -p) __dsh_gap=$'\n' ;;
    -l) __dsh_home=// ;;
    *) __dsh_stop 'dirs takes only one of -c, -l and -p here.' ;;
  esac
  while [ -n "$__dsh_rest" ]; do
    __dsh_folder=${__dsh_rest%%$'\n'*} __dsh_rest=${__dsh_rest#*$'\n'}
    case $__dsh_folder/ in "$__dsh_home"/*) __dsh_folder='~'${__dsh_folder#"$__dsh_home"} ;; esac
    __dsh_line=$__dsh_line${__dsh_line:+$__dsh_gap}$__dsh_folder
  done
  printf '%s\n' "$__dsh_line"
}

# ash's read -n counts bytes.
function __dsh_read_counted {
  local __dsh_result=0 __dsh_word
  # shellcheck disable=SC2162
  read "$@" || __dsh_result=$?
  for __dsh_word; do :; done
  case $__dsh_word in [0-9]* | *[!A-Za-z0-9_]*) __dsh_word=REPLY ;; esac
  eval "__dsh_is_ascii \"\${$__dsh_word-}\"" || __dsh_stop 'read -n counts bytes here, and the input is not ASCII. Read the line, and take ${line:0:1}.'
  return "$__dsh_result"
}
# __dsh_read_at_character READ... NAME has the line split at a byte that stands in for the character in IFS.
function __dsh_read_at_character {
  local __dsh_character="$IFS" IFS=$'\037' __dsh_whole __dsh_ended=0 __dsh_word
  IFS='' read -r __dsh_whole || __dsh_ended=$?
  __dsh_swap "$__dsh_whole" "$__dsh_character" "$IFS"
  "$@" <<END
$__dsh_swapped
END
  for __dsh_word; do :; done
  [ "$1" != read ] || eval "$__dsh_word=\${$__dsh_word//\$IFS/\$__dsh_character}"
  return "$__dsh_ended" && :
}

function __dsh_note_lost_in_arguments {
  case $1 in *$'\r\n'*) __dsh_tell note 'in this shell "$@" turned the CRLF in an argument into LF. "$1" and "$*" keep it.' ;; esac
}

# Here a path for the shell is a Windows path with slashes.
function __dsh_cygpath {
  local __dsh_slash=/ __dsh_word __dsh_file
  for __dsh_word; do
    case $__dsh_word in
      -w | --windows) __dsh_slash=\\ ;;
      -u | -m | --unix | --mixed | --) ;;
      -*) __dsh_stop 'cygpath takes only -u, -m or -w here. Paths such as C:/x work in this shell and in Windows programs.' ;;
      *)
        __dsh_file=${__dsh_word//\\//}
        case $__dsh_file/ in
          /tmp/*) __dsh_file=$TMPDIR${__dsh_file:4} ;;
          /[a-zA-Z]/*) __dsh_file=${__dsh_file:1:1}:/${__dsh_file:3} ;;
        esac
        printf '%s\n' "${__dsh_file//\//"$__dsh_slash"}"
        ;;
    esac
  done
}

# __dsh_pipe has a word "INDEX:STATUS," for each member of the last pipeline, in the order in which they ended.
function __dsh_report_status {
  set -- "$1" "$?"
  echo "$1:$2," >&88
  exit "$2"
}
function __dsh_single_status { __dsh_out=0:$__dsh_status,; }
function __dsh_pipe_status {
  local __dsh_index __dsh_rest
  unset __dsh_out
  for __dsh_index in 0 1 2 3 4 5 6 7 8 9; do
    case $1 in "$__dsh_index" | '@' | '*') ;; *) continue ;; esac
    __dsh_rest=${__dsh_pipe#*"$__dsh_index":}
    [ "$__dsh_rest" = "$__dsh_pipe" ] || __dsh_out=${__dsh_out+$__dsh_out }${__dsh_rest%%,*}
  done
}

# Bash expands aliases only in a persistent shell, and ash has no way to turn them off.
function __dsh_alias { case ${__dsh_has_aliases-} in '') ("$@") ;; *) "$@" ;; esac; }
