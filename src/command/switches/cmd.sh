# shellcheck shell=bash disable=SC2034,SC1003
# For bash and for BusyBox's ash. Both pass `"` to a program as `\"`, which cmd does not understand. But cmd expands
# variables before it reads its line, so a quote travels as %_dq%, and a space or a percent sign as %_ds% or %_dp%.

# __dsh_spell_for_cmd WORD NUMBER_OF_WORDS_AFTER_IT sets __dsh_arg, and moves __dsh_stage on from `switches`.
function __dsh_spell_for_cmd {
  __dsh_arg=$1
  case ${1%$'\n'} in *$'\n'*) return 1 ;; esac
  case $__dsh_stage:$1 in
    switches:/[cCkKrR] | switches:/?/[cCkKrR] | switches:/?/?/[cCkKrR]) __dsh_stage=first ;;
    switches:/[cCkK][!/]* | switches:/?/[cCkK]*) __dsh_stage=builtin; __dsh_hide %_ds% ;;
    switches:*) ;;
    first:*) __dsh_spell_first "$@" ;;
    batch:*[\"\&\|\<\>^%]*) __dsh_arg=${1//\%/%_dp%}; __dsh_quote_for_program ;;
    batch:*) ;;
    builtin:*\"* | program:\"*\" | program:/*:\"*\") __dsh_hide %_ds% ;;
    # An operator, a redirect, or text with cmd's own escapes.
    *:[\&\|\<\>]* | *:[0-9][\<\>]* | *^*) ;;
    *[\&\|\<\>]*) __dsh_quote_for_program ;;
    builtin:*%*) __dsh_hide ' ' ;;
  esac
  return 0
}

# The first word after /c is a program, or a whole command line.
function __dsh_spell_first {
  __dsh_stage=program
  case $1 in
    [eE]cho | dir | rd | rmdir | del | erase | md | mkdir | cd | copy | move | ren | rename | type | set | start | mklink | if | for | call | *\ *) __dsh_stage=builtin ;;
  esac
  if [ -f "$1" ]; then
    __dsh_stage=program __dsh_arg=${1//\//\\}
    case $1 in *[\ \&\(\)]*) __dsh_arg=\"$__dsh_arg\" ;; esac
  else
    # cmd would take off a pair of quotes around the whole line.
    case $2:$1 in
      0:\"\"*\") __dsh_arg=${1:1:-1} ;;
      0:\"*\"*\") ;;
      0:\"*\") [ -f "${1:1:-1}" ] || __dsh_arg=${1:1:-1} ;;
    esac
  fi
  # The shell puts a word with spaces in quotes. cmd takes those off only around the whole line.
  case $2:$1 in 0:*[!\\]) __dsh_hide ' ' ;; *) __dsh_hide %_ds% ;; esac
}

# `""` is a quote to a program, and leaves cmd inside the quotes.
function __dsh_quote_for_program {
  __dsh_arg=${__dsh_arg//\\\"/\\\\\"}
  case $__dsh_arg in *\\) __dsh_arg=$__dsh_arg\\ ;; esac
  __dsh_arg=\"${__dsh_arg//\"/\"\"}\"
  __dsh_hide %_ds%
}

# Takes what a space becomes. A variable stays as it is, but a lone `%`, as in `for %i`, would pair up with one of ours.
function __dsh_hide {
  local __dsh_rest="$__dsh_arg" __dsh_part
  __dsh_arg=''
  while :; do
    __dsh_part=${__dsh_rest%%\%*} __dsh_part=${__dsh_part//\"/%_dq%}
    __dsh_arg=$__dsh_arg${__dsh_part//[$' \t']/$1}
    case $__dsh_rest in *%*) __dsh_rest=${__dsh_rest#*%} ;; *) break ;; esac
    __dsh_part=${__dsh_rest%%\%*}
    case $__dsh_part in *:~* | *:*=*) __dsh_part=${__dsh_part%%:*} ;; esac
    case $__dsh_rest in *%*) ;; *) __dsh_part='' ;; esac
    case $__dsh_part in
      '' | [0-9]* | *[\ \"~\\/:\&\|\<\>,\;=]*) __dsh_arg=$__dsh_arg%_dp% ;;
      *) __dsh_arg=$__dsh_arg%${__dsh_rest%%\%*}% __dsh_rest=${__dsh_rest#*%} ;;
    esac
  done
}

function __dsh_refuse_lines {
  echo "cmd would drop all but the first line, so it was not started. Join commands with &&, or put the text in a file." >&2
  return 2
}
