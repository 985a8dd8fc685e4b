# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2059,SC1003,SC2119,SC2120
# printf and echo, where those of ash differ.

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
  case ${1-}:$* in *%*[qfT\']*:* | *:*\ \'*) __dsh_convert_words "$@"; eval "set -- $__dsh_all" ;; esac
  case $* in *\\[uUE\"\'?]*) ;; *) __dsh_name_all "$#"; eval "printf -- $__dsh_all"; return ;; esac
  __dsh_respell format "$1"
  __dsh_format=$__dsh_out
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
    __dsh_format=$__dsh_format${__dsh_flags//\'/}${__dsh_word/[q\(]/s}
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

# In the C locale, and where no whole character follows, it is the first byte.
function __dsh_code_point {
  eval "set -- $(printf %s "${__dsh_out:1:4}" | od -An -tu1) 0 0 0"
  __dsh_out=$1
  case ${LC_ALL:-${LC_CTYPE:-${LANG-}}}:$(($1 >= 194 && $2 / 64 == 2)) in C:* | POSIX:* | *:0) return 0 ;; esac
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
