# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254
# What follows common.sh in BusyBox's ash.

# Under the sandbox TEMP is the conversation's own folder.
__dsh_tmp=${TEMP:-${TMP:-/tmp}} __dsh_tmp=${__dsh_tmp//\\//}

# Prints its words, with the paths among them as Windows spells those.
function __dsh_path {
  local __dsh_word __dsh_gap=''
  for __dsh_word; do
    printf %s "$__dsh_gap"
    case $__dsh_word in
      /tmp | /tmp/*) printf %s "$__dsh_tmp${__dsh_word:4}" ;;
      /[a-zA-Z]/*) __dsh_drive "${__dsh_word:1:1}"; printf %s "${__dsh_word:2}" ;;
      *) printf %s "$__dsh_word" ;;
    esac
    __dsh_gap=' '
  done
}
function __dsh_entry { __dsh_path "$1"; }
function __dsh_drive { if [ -d "$1:/" ]; then printf %s: "$1"; else printf /%s "$1"; fi; }

# __dsh_late_unless_plain NUMBER WORD... The word of that number is a pattern or a script.
function __dsh_late_unless_plain {
  local __dsh_word
  eval "shift; __dsh_word=\${$1}"
  case $__dsh_word in -* | 0,* | */[IM]* | *[!A-Za-z0-9_\ /,:=@^$-]*) __dsh_late "$@" ;; *) "$@" ;; esac
}

function __dsh_has_option {
  local __dsh_word
  for __dsh_word; do case $__dsh_word in -?*) return 0 ;; esac; done
  return 1
}

# __dsh_named WORD... is for a program whose name is known only now, and which may be a tool, a launcher or a shell.
function __dsh_named {
  local __dsh_before=$? __dsh_word
  for __dsh_word; do
    case $__dsh_word in
      __dsh_run | __dsh_exec) ;;
      FITTED_TOOLS) while [ "$1" != "$__dsh_word" ]; do shift; done; __dsh_late "$@"; return ;;
      *) break ;;
    esac
  done
  __dsh_return $__dsh_before && :
  "$@"
}
function __dsh_named_kept { __dsh_kept=1 __dsh_named "$@"; }

# Prints the file that `python` or `python3` stands for, where another program looks for it.
function __dsh_python {
  local - __dsh_file __dsh_more
  set +eu
  case $1 in python | python3) __dsh_find_python "$1" ;; *) false ;; esac || __dsh_file=$1
  printf %s "$__dsh_file"
}

# Windows takes a zone's name for UTC.
function __dsh_date { if [ -n "${TZ:+$(printenv TZ)}" ]; then __dsh_late date "$@"; else date "$@"; fi; }

# __dsh_from_file LATE FILE TOOL WORD... has a tool's patterns or script fitted, which -f would take from the file or pipe.
function __dsh_from_file {
  local __dsh_fitter="$1" __dsh_tool="$3" __dsh_script
  __dsh_script=$(sed '' -- "$2" && echo .) || return 2
  shift 3
  # An empty list of patterns matches nothing, and an empty pattern everything.
  case $__dsh_tool:$__dsh_script in *grep:.) "$__dsh_tool" -f /dev/null "$@"; return ;; esac
  __dsh_script=${__dsh_script%.}
  "$__dsh_fitter" "$__dsh_tool" -e "${__dsh_script%$'\n'}" "$@"
}

function __dsh_to_crlf { unix2dos -- "$@"; }
function __dsh_print_crlf { unix2dos; }

# __dsh_with_cr CODE FILE... gives each line a second CR, for a tool that drops one.
function __dsh_with_cr {
  local - __dsh_code="$1" __dsh_file
  shift
  set +o pipefail
  for __dsh_file; do
    case $__dsh_file in - | /dev/stdin | /dev/fd/*) ;; *) [ -f "$__dsh_file" ] || { __dsh_losing_cr "$__dsh_code" "$@"; return; } ;; esac
  done
  sed -b 's/\r$/\r\r/' -- "$@" | eval "$__dsh_code"
}

# __dsh_losing_cr CODE OPERAND... is for a tool that must open its files itself. Their first lines tell of the rest.
function __dsh_losing_cr {
  local __dsh_code="$1" __dsh_file
  shift
  for __dsh_file; do
    if [ ! -f "$__dsh_file" ] || [ -z "$(head -n1 -- "$__dsh_file" | tr -cd '\r' | tr '\r' x)" ]; then continue; fi
    __dsh_tell note "${__dsh_code%% *} read the CRLF of $__dsh_file as LF, so its output has LF; to get CRLF, run unix2dos on it"
    break
  done
  eval "$__dsh_code"' -- "$@"'
}

# __dsh_over_files LISTER CODE OPERAND... runs grep's code on the files that the lister finds under the operands.
# The shell hands its own tools any number of words.
function __dsh_over_files {
  local - IFS=$'\n' __dsh_lister="$1" __dsh_code="$2" __dsh_names=-H __dsh_files __dsh_failure=''
  shift 2
  set -f
  if [ $# = 0 ]; then set -- .; elif [ $# = 1 ] && [ -f "$1" ]; then __dsh_names=''; fi
  __dsh_files=$(eval "$__dsh_lister") || __dsh_failure=2
  set -- $__dsh_files
  [ $# != 0 ] || return "${__dsh_failure:-1}"
  eval "$__dsh_code"
  return "${__dsh_failure:-$?}"
}

# GNU's `grep -L` succeeds if a file has a match, and BusyBox's if a file has none.
function __dsh_unless_all_listed {
  local - IFS=$'\n' __dsh_search="$1" __dsh_listed __dsh_count=$(($# > 1 ? $# - 1 : 1))
  shift
  set -f
  __dsh_listed=$(eval "$__dsh_search") || [ $? = 1 ] || return 2
  [ -z "$__dsh_listed" ] || printf '%s\n' "$__dsh_listed"
  set -- $__dsh_listed
  [ $# -lt "$__dsh_count" ]
}

# BusyBox's awk ends a record at a NUL.
function __dsh_text_files { __dsh_scan 'if (records <= lines + 1 && crlf <= lines) print name' "$@"; }

function __dsh_dirname {
  local __dsh_word __dsh_folder
  [ "${1-}" != -- ] || shift
  [ $# != 0 ] || { echo 'dirname: missing operand' >&2; return 1; }
  for __dsh_word; do
    __dsh_folder=${__dsh_word%"${__dsh_word##*[!/\\]}"}
    __dsh_folder=${__dsh_folder%"${__dsh_folder##*[/\\]}"}
    __dsh_folder=${__dsh_folder%"${__dsh_folder##*[!/\\]}"}
    case $__dsh_folder:$__dsh_word in :[/\\]*) __dsh_folder=/ ;; :*) __dsh_folder=. ;; [A-Za-z]::*) __dsh_folder=$__dsh_folder/ ;; esac
    printf '%s\n' "$__dsh_folder"
  done
}

# __dsh_count_words COLUMNS FILE... To wc, each byte outside ASCII becomes a letter, and a wide space three narrow ones.
function __dsh_count_words {
  local __dsh_columns="$1" __dsh_file __dsh_status=0
  shift
  [ "${1-}" != -- ] || shift
  if [ $# = 0 ]; then sed -b $'s/\xe3\x80\x80/   /g' | tr '\200-\377' x | wc -"$__dsh_columns"; return; fi
  for __dsh_file; do [ -f "$__dsh_file" ] || wc -- "$__dsh_file" >/dev/null || __dsh_status=1; done
  wc -lc -- "$@" /dev/null 2>/dev/null | awk -v columns="$__dsh_columns" -v files=$# -v space=$'\xe3\x80\x80' '
    { name = $0; sub(/^ *[0-9]+ +[0-9]+ /, "", name); n[NR, "l"] = $1; n[NR, "c"] = size = $2; names[NR] = name; words = 0 }
    isTotal { n[NR, "w"] = total; next }
    name == "/dev/null" { isTotal = 1; next }
    { while ((getline line < name) > 0) { gsub(space, " ", line); words += split(line, parts) }
      close(name); total += n[NR, "w"] = words }
    END { for (row = 1; row <= NR; row++) if (row != NR - 1 && (row < NR || files > 1)) {
      for (i = 1; i <= length(columns); i++) printf("%" (files * length(columns) > 1 ? length(size) : 1) "d ", n[row, substr(columns, i, 1)])
      print names[row] } }'
  return $__dsh_status
}

# __dsh_tree kill|timeout WORD... On Windows a signal ends one process, unless a minus asks for its tree.
function __dsh_tree {
  local - __dsh_word __dsh_signal=TERM __dsh_pids=''
  set +eu
  if [ "$1" = timeout ]; then shift; __dsh_timeout "$@"; return; fi
  case $#:$2 in *:-s) __dsh_signal=$3 __dsh_word=3 ;; *:-[0lLn-]*) "$@"; return ;; *:-*) __dsh_signal=${2#-} __dsh_word=2 ;; *) __dsh_word=1 ;; esac
  shift $__dsh_word
  ! kill -0 "$@" 2>/dev/null || __dsh_pids=$*
  for __dsh_word; do
    case $__dsh_word in [1-9]*) __dsh_word=-$__dsh_word ;; esac
    set -- "$@" "$__dsh_word"
    shift
  done
  [ -n "$__dsh_pids" ] || { kill "-$__dsh_signal" "$@"; return; }
  kill "-$__dsh_signal" "$@" 2>/dev/null && return
  # A parent may end by itself once its children are gone, which is no failure.
  sleep 0.2
  for __dsh_word in $__dsh_pids; do ! kill -0 "$__dsh_word" 2>/dev/null || kill "-$__dsh_signal" "$__dsh_word" || return; done
}

# The subshell keeps the two jobs out of the command's own `wait` and `$!`.
function __dsh_timeout {
  while :; do case $1 in -s) __dsh_signal=$2; shift 2 ;; -k) shift 2 ;; --) shift ;; *) break ;; esac; done
  case $1 in *[!0-9.smhd]* | *[smhd]?* | [smhd]) timeout "$@"; return ;; *[1-9]*) ;; *) shift; "$@"; return ;; esac
  (
    __dsh_word=$1
    shift
    exec 8<&0
    __dsh_exec "$@" <&8 8<&- &
    __dsh_pids=$!
    { sleep "$__dsh_word"; kill "-$__dsh_signal" "-$__dsh_pids"; } >/dev/null 2>&1 8<&- &
    wait "$__dsh_pids" 2>/dev/null
    __dsh_word=$?
    # The job's own process is the last of its tree to get the signal, so the timer has done its work or none.
    kill -KILL "-$!" 2>/dev/null
    case $__dsh_signal:$__dsh_word in *KILL:137 | 9:137) ;; *:143 | *INT:130 | 2:130 | *HUP:129) exit 124 ;; esac
    exit $__dsh_word
  )
}
