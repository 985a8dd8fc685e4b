# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2295,SC1003,SC2317
# What ash cannot do with text in place. A step leaves its result in __dsh_out, and starts no process.

# __dsh_step VARIABLE FUNCTION ARGUMENT...
function __dsh_step {
  local __dsh_status=$? - __dsh_options="$-" __dsh_name="$1" __dsh_out='' __dsh_all
  set +aeux
  shift
  __dsh_name_all "$#"
  eval "$__dsh_all"
  if [ -n "${__dsh_out+set}" ]; then eval "$__dsh_name=\$__dsh_out"; else unset "$__dsh_name"; fi
  return "$__dsh_status"
}
function __dsh_text { __dsh_out=${1-}; }
function __dsh_answer { if "$@"; then __dsh_out=yes; fi; }

# Ends the command as a bad expansion does. A mere failure would let a condition take its other branch.
function __dsh_stop {
  __dsh_tell note "The command was stopped: $1"
  # In a subshell of a persistent BusyBox 1.35, such an error would hang.
  if [ -e /proc/self/stat ] && [ ! /proc/self -ef "/proc/$$" ]; then echo "$1" >&2; exit 2; fi
  : "${__dsh_stopped?$1}"
}
function __dsh_is_ascii { case $1 in *[$'\x80'-$'\xff']*) return 1 ;; esac; }

function __dsh_indirect {
  case $1 in '' | *[!A-Za-z0-9_]* | [0-9]*) __dsh_stop "\${!name} takes only the name of a variable here, not '$1'." ;; esac
  if __dsh_is_set "$1"; then eval "__dsh_out=\$$1"; else unset __dsh_out; fi
}

# __dsh_arguments OFFSET COUNT "$0" "$@"
function __dsh_arguments {
  local __dsh_from="$1" __dsh_count="$2" __dsh_gap="${IFS- }"
  shift 2
  unset __dsh_out
  [ "$__dsh_count" -ge 0 ] || __dsh_stop 'the length of a slice of the arguments cannot be negative.'
  [ "$__dsh_from" -ge 0 ] || __dsh_from=$((__dsh_from + $#))
  [ "$__dsh_from" -ge 0 ] && shift "$__dsh_from" || return 0
  while [ $# != 0 ] && [ "$((__dsh_count--))" -gt 0 ]; do
    __dsh_out=${__dsh_out+$__dsh_out${__dsh_gap:0:1}}$1
    shift
  done
}

# __dsh_slice TEXT OFFSET [LENGTH]. ash's ${#x} counts characters, but its ${x:a:b} counts bytes.
function __dsh_slice {
  local __dsh_from="$(($2 < 0 ? $2 + ${#1} : $2))" __dsh_to="${#1}" __dsh_bytes
  [ "$__dsh_from" -ge 0 ] && [ "$__dsh_from" -le "$__dsh_to" ] || return 0
  [ $# = 2 ] || __dsh_to=$(($3 < 0 ? $3 + __dsh_to : $3 + __dsh_from))
  [ "$__dsh_to" -ge "$__dsh_from" ] || : "${__dsh_slice?substring expression < 0}"
  __dsh_measure "$1" "$__dsh_to"
  __dsh_out=${1:0:$__dsh_bytes}
  __dsh_measure "$1" "$__dsh_from"
  __dsh_out=${__dsh_out:$__dsh_bytes}
}
# Sets __dsh_bytes to the size of the first $2 characters of $1.
function __dsh_measure {
  local __dsh_start=''
  __dsh_bytes=$2
  [ -n "${1:${#1}:1}" ] || return 0
  __dsh_bytes=0
  while [ "${#__dsh_start}" -lt "$2" ] && [ "$__dsh_start" != "$1" ]; do
    __dsh_bytes=$((__dsh_bytes + $2 - ${#__dsh_start}))
    while :; do case ${1:$__dsh_bytes:1} in [$'\x80'-$'\xbf']) __dsh_bytes=$((__dsh_bytes + 1)) ;; *) break ;; esac; done
    __dsh_start=${1:0:$__dsh_bytes}
  done
}

# __dsh_change_case upper|lower all|first TEXT
function __dsh_change_case {
  local __dsh_rest=''
  __dsh_out=$3
  [ "$2" = all ] || { __dsh_slice "$3" 0 1; __dsh_rest=${3#"$__dsh_out"}; }
  __dsh_change_letters "$1" 'a b c d e f g h i j k l m n o p q r s t u v w x y z ' 'A B C D E F G H I J K L M N O P Q R S T U V W X Y Z '
  if ! __dsh_is_ascii "$__dsh_out" && __dsh_test $'CASED_LETTER' "$__dsh_out"; then
    ! __dsh_test $'UNKNOWN_LETTER' "$__dsh_out" || __dsh_stop 'this shell cannot change the case of one of those letters. Use node or python for this text.'
    __dsh_change_letters "$1" 'SMALL_LETTERS ' 'CAPITALS '
  fi
  __dsh_out=$__dsh_out$__dsh_rest
}
# __dsh_change_letters upper|lower SMALL LARGE, with a space behind each letter.
function __dsh_change_letters {
  local __dsh_from="$2" __dsh_to="$3" __dsh_old
  [ "$1" = upper ] || __dsh_from=$3 __dsh_to=$2
  while [ -n "$__dsh_from" ]; do
    __dsh_old=${__dsh_from%% *}
    case $__dsh_out in *"$__dsh_old"*) __dsh_swap "$__dsh_out" "$__dsh_old" "${__dsh_to%% *}" && __dsh_out=$__dsh_swapped ;; esac
    __dsh_from=${__dsh_from#* } __dsh_to=${__dsh_to#* }
  done
}

# __dsh_test REGEX TEXT. To ash's [[, a quoted regular expression is still one.
function __dsh_test {
  # shellcheck disable=SC2076
  [[ "$2" =~ "$1" ]]
}
# A pattern for `case` that matches the text only if the regular expression does.
function __dsh_same_if_matched { if __dsh_test "$2" "$1"; then __dsh_out=$1; else __dsh_out=$1.; fi; }

# __dsh_sed TEXT REGEX REPLACEMENT [g] takes all the lines as one text. The dot keeps line breaks at the end.
function __dsh_sed {
  local __dsh_break=$'\n' __dsh_sign=$'\001'
  __dsh_out=$(
    printf '%s\n' "$1" | LC_ALL=C command sed ${SYSTEMROOT:+-b} -E -e :a -e '$!{N;ba' -e '}' \
      -e "s$__dsh_sign${2//$__dsh_break/\\n}$__dsh_sign$3$__dsh_sign${4-}"
    echo .
  )
  __dsh_out=${__dsh_out:0:-2}
}

# These two try each place in turn, unless the text is long enough to be worth the start of a sed.
# __dsh_trim TEXT OPERATOR REGEX WIDTH
function __dsh_trim {
  local __dsh_size=0 __dsh_last="${#1}" __dsh_way=1 __dsh_bytes
  case $2 in '#'*) __dsh_out=${3%?} ;; *) __dsh_out=${3#?} ;; esac
  __dsh_test "$__dsh_out" "$1" || { __dsh_out=$1; return; }
  case $4:$2:${1:200:1} in 0:??:?) __dsh_sed "$1" "$__dsh_out" ''; return ;; esac
  case $4:$2 in 0:??) __dsh_size=${#1} __dsh_last=0 __dsh_way=-1 ;; 0:?) ;; *) __dsh_size=$4 __dsh_last=$4 ;; esac
  while [ "$__dsh_size" -le "${#1}" ]; do
    case $2 in
      '#'*) __dsh_measure "$1" "$__dsh_size"; __dsh_out=${1:$__dsh_bytes}; __dsh_test "$3" "${1:0:$__dsh_bytes}" ;;
      *) __dsh_measure "$1" "$((${#1} - __dsh_size))"; __dsh_out=${1:0:$__dsh_bytes}; __dsh_test "$3" "${1:$__dsh_bytes}" ;;
    esac && return
    [ "$__dsh_size" != "$__dsh_last" ] || break
    __dsh_size=$((__dsh_size + __dsh_way))
  done
  __dsh_out=$1
}

# __dsh_swap TEXT OLD NEW sets __dsh_swapped. Ash's ${x//a/b} drops the bytes 0x81 and 0x87, which many Chinese characters
# have: from b except in an assignment, and from a if its buffer must grow. So the buffer is grown first, and a byte that no text
# has stands in for b.
function __dsh_swap {
  __dsh_swapped=$1$1$2........
  __dsh_swapped=${__dsh_swapped:0:0}${1//"$2"/$'\377'} __dsh_swapped=${__dsh_swapped//$'\377'/"$3"}
}

# __dsh_replace TEXT OPERATOR REGEX WIDTH REPLACEMENT
function __dsh_replace {
  local __dsh_done='' __dsh_rest="$1" __dsh_bytes __dsh_sign="${2#/}"
  if [ -z "$1" ]; then if __dsh_test "$3" ''; then __dsh_out=$5; fi; return; fi
  case $2 in /[#%])
    __dsh_trim "$1" "$__dsh_sign$__dsh_sign" "$3" "$4"
    if [ "$__dsh_out" != "$1" ] || __dsh_test "$3" ''; then __dsh_join "$__dsh_sign" "$__dsh_out" "$5"; fi
    return ;;
  esac
  if [ -n "${1:200:1}" ] && [ "$3" != '^.*$' ]; then
    __dsh_sign=$'\002'
    [ "$2" = / ] || __dsh_done=g
    __dsh_sed "$1" "${3:1:-1}" "$__dsh_sign" "$__dsh_done"
    __dsh_out=${__dsh_out//$__dsh_sign/"$5"}
    return
  fi
  while [ -n "$__dsh_rest" ] && __dsh_test "${3:1:-1}" "$__dsh_rest"; do
    __dsh_out=$__dsh_rest
    if __dsh_test "${3%?}" "$__dsh_rest"; then __dsh_trim "$__dsh_rest" '##' "$3" "$4"; fi
    if [ "$__dsh_out" = "$__dsh_rest" ]; then
      __dsh_measure "$__dsh_rest" 1
      __dsh_done=$__dsh_done${__dsh_rest:0:$__dsh_bytes} __dsh_rest=${__dsh_rest:$__dsh_bytes}
    else
      __dsh_done=$__dsh_done$5 __dsh_rest=$__dsh_out
      [ "$2" = // ] || break
    fi
  done
  __dsh_out=$__dsh_done$__dsh_rest
}
# __dsh_replace_end TEXT SIGN TRIMMED REPLACEMENT
function __dsh_replace_end { if [ "$1" = "$3" ]; then __dsh_out=$1; else __dsh_join "$2" "$3" "$4"; fi; }
function __dsh_join { if [ "$1" = '#' ]; then __dsh_out=$3$2; else __dsh_out=$2$3; fi; }

function __dsh_check_replacement {
  case $1 in *'&'* | *'\\'*) __dsh_stop 'in ${x/a/$b}, bash gives & and \ in $b a meaning. Write ${x/a/"$b"} to take them as they are.' ;; esac
}
# __dsh_check_pattern TEXT PATTERN
function __dsh_check_pattern {
  case $2 in *[?[]*) __dsh_is_ascii "$1" || __dsh_stop 'with a variable in it, a pattern matches ? and [...] by bytes here, and the text is not ASCII. Write the pattern out, or use =~.' ;; esac
}
# __dsh_check_glob REGEX PATTERN FILE...
function __dsh_check_glob {
  local __dsh_regex="$1" __dsh_pattern="$2" __dsh_file __dsh_found
  shift 2
  for __dsh_file; do
    __dsh_file=${__dsh_file##*/}
    __dsh_is_ascii "$__dsh_file" && continue
    # shellcheck disable=SC2254
    case $__dsh_file in $__dsh_pattern) __dsh_found=0 ;; *) __dsh_found=1 ;; esac
    __dsh_test "$__dsh_regex" "$__dsh_file"
    [ $? = "$__dsh_found" ] || __dsh_stop "the glob $__dsh_pattern matches ? and [...] by bytes here, and so misjudges $__dsh_file. Use *, and test each name with [[ ]] or case."
  done
}

function __dsh_escape_regex {
  local __dsh_sign
  __dsh_out=$1
  for __dsh_sign in '\' . '[' '(' ')' '*' + '?' '{' '|' '^' '$'; do __dsh_out=${__dsh_out//"$__dsh_sign"/"\\$__dsh_sign"}; done
}
# __dsh_matches MATCHER REGEX TEXT. Beyond ASCII, the plugin writes the expression for bytes.
function __dsh_matches {
  if [ -z "${__dsh_counts_groups-}" ] && __dsh_is_ascii "$2$3"; then "$1" "$2" "$3" 0123456789; return; fi
  if [ "${__dsh_asked-}" != "$1$2" ]; then
    local __dsh_out __dsh_code
    __dsh_quote "$2"
    __dsh_fitted eval "__dsh_regex_for $__dsh_out $1" || __dsh_stop 'its regular expression cannot be used here.'
    eval "$__dsh_code"
    __dsh_asked=$1$2
  fi
  "$1" "$__dsh_regex" "$3" "$__dsh_groups"
}
function __dsh_quote {
  local __dsh_mark="'\\''"
  __dsh_out="'${1//\'/"$__dsh_mark"}'"
}

# __dsh_capture REGEX TEXT GROUPS sets what stands for BASH_REMATCH. Only sed tells what the groups matched.
function __dsh_capture {
  local - __dsh_groups="$3" __dsh_list='' __dsh_index=0 __dsh_mark=$'\002' __dsh_out
  set +aeux
  unset __dsh_group0 __dsh_group1 __dsh_group2 __dsh_group3 __dsh_group4 __dsh_group5 __dsh_group6 __dsh_group7 __dsh_group8 __dsh_group9
  __dsh_test "$1" "$2" || return
  while [ -n "$__dsh_groups" ]; do __dsh_list=$__dsh_list\\${__dsh_groups:0:1}$__dsh_mark __dsh_groups=${__dsh_groups:1}; done
  # The empty groups make every reference valid.
  __dsh_sed "$2" "$1()()()()()()()()()" "$__dsh_mark$__dsh_list"
  __dsh_list=${__dsh_out#*"$__dsh_mark"}
  while [ "$__dsh_index" != "${#3}" ]; do
    eval "__dsh_group$((__dsh_index++))=\${__dsh_list%%\"\$__dsh_mark\"*}"
    __dsh_list=${__dsh_list#*"$__dsh_mark"}
  done
}
