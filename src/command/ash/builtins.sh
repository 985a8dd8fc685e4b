# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2059,SC1003,SC2119,SC2120,SC2317
# Stand-ins for bash's builtins, tests and redirects.

function __dsh_is_set {
  case $1 in '' | *[!A-Za-z0-9_]* | [0-9]*) __dsh_stop "-v takes only the name of a variable here, not '$1'." ;; esac
  eval "[ -n \"\${$1+set}\" ]"
}
function __dsh_newer { [ -e "$1" ] && { [ ! -e "$2" ] || [ "$1" -nt "$2" ]; }; }
function __dsh_older { __dsh_newer "$2" "$1"; }
function __dsh_need_file { case $- in *e*) [ -e "$1" ] || true <"$1" ;; esac; }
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

function __dsh_print_time {
  local __dsh_took="$(((${EPOCHREALTIME/./} - ${1/./}) / 1000))"
  printf '\nreal\t%dm%d.%03ds\n' "$((__dsh_took / 60000))" "$((__dsh_took / 1000 % 60))" "$((__dsh_took % 1000))" >&2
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

# __dsh_respell echo|format|argument TEXT rewrites the escapes that ash reads differently.
function __dsh_respell {
  local __dsh_rest="$2" __dsh_digits __dsh_limit __dsh_lead __dsh_bytes __dsh_zero=0
  __dsh_out=''
  [ "$1" != format ] || __dsh_zero=''
  while :; do
    case $__dsh_rest in *\\*) ;; *) break ;; esac
    __dsh_out=$__dsh_out${__dsh_rest%%\\*} __dsh_rest=${__dsh_rest#*\\}
    case $1:$__dsh_rest in
      "$1":[uU][0-9a-fA-F]*)
        case $__dsh_rest in u*) __dsh_digits=${__dsh_rest:1:4} ;; *) __dsh_digits=${__dsh_rest:1:8} ;; esac
        __dsh_digits=${__dsh_digits%%[!0-9a-fA-F]*}
        __dsh_rest=${__dsh_rest:$((${#__dsh_digits} + 1))} __dsh_digits=$((0x$__dsh_digits)) __dsh_bytes='' __dsh_lead=0 __dsh_limit=128
        # UTF-8, from the last byte.
        while [ "$__dsh_digits" -ge "$__dsh_limit" ]; do
          __dsh_bytes=\\${__dsh_zero}2$((__dsh_digits >> 3 & 7))$((__dsh_digits & 7))$__dsh_bytes __dsh_digits=$((__dsh_digits >> 6))
          __dsh_limit=$((__dsh_lead ? __dsh_limit / 2 : 32)) __dsh_lead=$((192 | __dsh_lead >> 1))
        done
        __dsh_lead=$((__dsh_lead | __dsh_digits))
        __dsh_out=$__dsh_out\\$__dsh_zero$((__dsh_lead >> 6))$((__dsh_lead >> 3 & 7))$((__dsh_lead & 7))$__dsh_bytes
        ;;
      "$1":E*) __dsh_out=$__dsh_out'\e' __dsh_rest=${__dsh_rest:1} ;;
      echo:[1-7]*) __dsh_out=$__dsh_out'\\' ;;
      format:[\"\'?]*) ;;
      *) __dsh_out=$__dsh_out\\${__dsh_rest:0:1} __dsh_rest=${__dsh_rest:1} ;;
    esac
  done
  __dsh_out=$__dsh_out$__dsh_rest
}
function __dsh_echo {
  local - __dsh_out __dsh_word __dsh_all
  set +x
  case $* in *\\[uUE1-7]*) for __dsh_word; do __dsh_respell echo "$__dsh_word"; shift; set -- "$@" "$__dsh_out"; done ;; esac
  __dsh_name_all "$#"
  eval "echo $__dsh_all"
}
function __dsh_printf {
  local - __dsh_out __dsh_word __dsh_format __dsh_all
  set +ax
  [ "${1-}" != -- ] || shift
  case ${1-}:$* in *%*[qfT]*:* | *:*\ \'*) __dsh_convert_words "$@"; eval "set -- $__dsh_all" ;; esac
  case $* in *\\[uUE\"\'?]* | *%\'*) ;; *) __dsh_name_all "$#"; eval "printf -- $__dsh_all"; return ;; esac
  __dsh_respell format "$1"
  __dsh_format=${__dsh_out//%\'d/%d}
  shift
  case $__dsh_format:$* in *%b*:*\\[uUE]*)
    case ${__dsh_format//%[b%]/} in *%*) __dsh_stop 'with \u in its text, %b must be the only directive of printf here.' ;; esac
    for __dsh_word; do __dsh_respell argument "$__dsh_word"; shift; set -- "$@" "$__dsh_out"; done ;;
  esac
  printf -- "$__dsh_format" "$@"
}
# __dsh_convert_words FORMAT WORD... sets __dsh_all to code for the same words, after the work of %q, %(…)T and rounding.
function __dsh_convert_words {
  local __dsh_rest="$1" __dsh_flags __dsh_kinds='' __dsh_kind __dsh_count=0 __dsh_gap=$'\001' __dsh_out=''
  __dsh_format='' __dsh_all='"$__dsh_format"'
  shift
  # Each word gets a letter and what else its conversion says, with a gap before them.
  while :; do
    case $__dsh_rest in *%*) ;; *) break ;; esac
    __dsh_format=$__dsh_format${__dsh_rest%%\%*}% __dsh_rest=${__dsh_rest#*%}
    __dsh_flags=${__dsh_rest%%[!-+ #0-9.*\']*} __dsh_rest=${__dsh_rest:${#__dsh_flags}} __dsh_word=${__dsh_rest:0:1}
    __dsh_rest=${__dsh_rest:1} __dsh_kind=${__dsh_flags//[!*]/} __dsh_kinds=$__dsh_kinds${__dsh_kind//\*/${__dsh_gap}d}
    case $__dsh_word in
      %) ;;
      \() __dsh_kinds=$__dsh_kinds${__dsh_gap}T${__dsh_rest%%\)T*} __dsh_rest=${__dsh_rest#*\)T} ;;
      *) __dsh_kinds=$__dsh_kinds$__dsh_gap$__dsh_word$__dsh_flags ;;
    esac
    __dsh_format=$__dsh_format$__dsh_flags${__dsh_word/[q\(]/s}
  done
  __dsh_format=$__dsh_format$__dsh_rest __dsh_rest=$__dsh_kinds
  # A missing word is converted too.
  while case $#:$__dsh_rest in 0:*"$__dsh_gap"[qT]* | [!0]*) [ -n "$__dsh_kinds" ] ;; *) false ;; esac; do
    __dsh_rest=${__dsh_rest:-$__dsh_kinds} __dsh_rest=${__dsh_rest:1} __dsh_kind=${__dsh_rest%%"$__dsh_gap"*}
    __dsh_rest=${__dsh_rest#"$__dsh_kind"} __dsh_word=$__dsh_out __dsh_out=${1-} __dsh_count=$((__dsh_count + 1))
    case $__dsh_kind in
      q*) __dsh_quote_word ;;
      T*) __dsh_format_time "${__dsh_kind:1}" ;;
      f*.\*) __dsh_round "$__dsh_word" ;;
      f*.*) __dsh_round "$((10#0${__dsh_kind#*.}))" ;;
      f*) __dsh_round 6 ;;
      [dioxX]*) case $__dsh_out in \'[$'\x80'-$'\xff']*) __dsh_code_point ;; esac ;;
    esac
    eval "__dsh_word$__dsh_count=\$__dsh_out"
    __dsh_all="$__dsh_all \"\$__dsh_word$__dsh_count\""
    [ $# = 0 ] || shift
  done
}
function __dsh_code_point {
  eval "set -- $(printf %s "${__dsh_out:1:4}" | od -An -tu1) 0 0"
  __dsh_out=$(($1 < 224 ? $1 % 32 << 6 | $2 % 64 : $1 < 240 ? $1 % 16 << 12 | $2 % 64 << 6 | $3 % 64 : $1 % 8 << 18 | $2 % 64 << 12 | $3 % 64 << 6 | $4 % 64))
}
function __dsh_format_time {
  local __dsh_code __dsh_time=''
  case $__dsh_out in '' | -1) ;; *[!0-9]*) __dsh_stop '%(…)T takes only seconds or -1 here.' ;; *) __dsh_time="-d @$__dsh_out" ;; esac
  __dsh_quote "+${1:-%X}"
  __dsh_fitted eval "date $__dsh_time $__dsh_out" || __dsh_stop 'its %(…)T cannot be used here.'
  __dsh_out=$(eval "$__dsh_code")
}
# __dsh_round DIGITS moves a number that ends in a half to the side where bash finds it. Bash keeps 64 bits of it, and
# takes the even digit if those are exact. Windows' C library would always round up.
function __dsh_round {
  local __dsh_part="${__dsh_out#*.}" __dsh_number="${__dsh_out%.*}" __dsh_scale __dsh_left __dsh_bits=0
  case $1:$__dsh_out in *[!0-9]*:* | :* | *:*[!-+0-9.]* | *.*.* | *:?*[-+]*) return 0 ;; *.*) ;; *) return 0 ;; esac
  case ${__dsh_part:$1} in 5*[1-9]*) return 0 ;; 5*) ;; *) return 0 ;; esac
  __dsh_number=${__dsh_number#[-+]}${__dsh_part:0:$1}5
  [ ${#__dsh_number} -lt 16 ] || return 0
  __dsh_number=$((10#$__dsh_number)) __dsh_scale=$((10 ** ($1 + 1))) __dsh_left=$((__dsh_number % __dsh_scale))
  while [ $((__dsh_number / __dsh_scale >> __dsh_bits)) != 0 ]; do __dsh_bits=$((__dsh_bits + 1)); done
  while [ $__dsh_bits != 64 ]; do
    __dsh_bits=$((__dsh_bits + (__dsh_bits || 2 * __dsh_left >= __dsh_scale))) __dsh_left=$((2 * __dsh_left % __dsh_scale))
  done
  __dsh_out=${__dsh_out%.*}.${__dsh_part:0:$1}$(((__dsh_left ? 2 * __dsh_left > __dsh_scale : __dsh_number / 10 % 2) ? 9 : 1))
}
# For ${x@Q}.
function __dsh_quote_value { __dsh_out=$1; case $1 in *[$'\x01'-$'\x1f\x7f']*) __dsh_quote_word ;; *) __dsh_quote "$1" ;; esac; }
function __dsh_quote_word {
  case $__dsh_out in
    '') __dsh_out="''" ;;
    *[$'\x01'-$'\x1f\x7f']*)
      for __dsh_word in '\\' "''" $'\nn' $'\tt' $'\rr' $'\x1bE'; do __dsh_out=${__dsh_out//"${__dsh_word:0:1}"/\\"${__dsh_word:1}"}; done
      case $__dsh_out in *[$'\x01'-$'\x1f\x7f']*) __dsh_stop 'here %q cannot quote that control character. Use od -c.' ;; esac
      __dsh_out="\$'$__dsh_out'"
      ;;
    *)
      for __dsh_word in \\ ' ' ! \" \$ \& \' \( \) \* ',' \; \< \> \? \[ \] ^ \` \{ \| \}; do __dsh_out=${__dsh_out//"$__dsh_word"/\\"$__dsh_word"}; done
      __dsh_out=${__dsh_out//=~/=\\~} __dsh_out=${__dsh_out//:~/:\\~}
      case $__dsh_out in [#~]*) __dsh_out=\\$__dsh_out ;; esac
      ;;
  esac
}
# The dot keeps line breaks at the end.
function __dsh_printf_to {
  local __dsh_name="${1#-v}" __dsh_printed __dsh_all
  shift
  [ -n "$__dsh_name" ] || { __dsh_name=${1-}; shift; }
  case $__dsh_name in '' | *[!A-Za-z0-9_]* | [0-9]*) echo "printf: '$__dsh_name': not a valid identifier" >&2; return 2 ;; esac
  __dsh_name_all "$#"
  __dsh_printed=$(eval "__dsh_printf $__dsh_all" && :; echo ".$?")
  eval "$__dsh_name=\${__dsh_printed%.*}"
  return "${__dsh_printed##*.}"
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
  __dsh_whole=${__dsh_whole//"$__dsh_character"/$IFS}
  "$@" <<END
$__dsh_whole
END
  for __dsh_word; do :; done
  [ "$1" != read ] || eval "$__dsh_word=\${$__dsh_word//\$IFS/\$__dsh_character}"
  return "$__dsh_ended" && :
}

function __dsh_note_lost_in_files {
  local __dsh_file
  for __dsh_file; do
    { [ -f "$__dsh_file" ] && IFS='' read -r -n 500 -d $'\r' __dsh_out <"$__dsh_file" && [ -z "${__dsh_out:499}" ]; } || continue
    __dsh_tell note "$__dsh_file has CRLF line ends, and read drops the CR in this shell. If the lines are written back, end them with \\r\\n."
    return
  done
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
