# shellcheck shell=bash disable=SC1007,SC2154
# Which arguments and variables MSYS2 may turn into Windows paths. Part of the library that run.sh describes.

# Whether MSYS2 should have its way with this text: it is a path in a folder that exists, by itself, in a list or as
# an option's value; or it is `//c`, the known way to write `/c`.
function __dsh_is_path {
  # Bash's patterns are slow on long text.
  builtin set -- "${1:0:300}"
  local __dsh_head=${1%%/*} __dsh_rest=${1#*/}
  if [[ ${1#*=} == [!/]*/*:/* && $1 != *[\ \"]* && $1 != *://* ]]; then __dsh_head= __dsh_rest=${1#*:/}; fi
  case $__dsh_head in
    *[\ \"\(]*) return 1 ;;
    '' | @ | -[a-zA-Z] | *= | *=@ | -*[,:]) ;;
    *) return 1 ;;
  esac
  if [[ $__dsh_rest == /* ]]; then
    [[ $__dsh_rest == /[[:alnum:]?]* && ${__dsh_rest:1} != *[$'\n']* ]]
  else
    __dsh_rest=${__dsh_rest%%:/*} __dsh_rest=${__dsh_rest%%/*}
    case $__dsh_rest in
      c | tmp) return 0 ;;
      # Nobody makes a file in the shell's own folders, so there a name that is missing is a route, such as /home/index.
      bin | cmd | dev | etc | home | lib | opt | proc | usr | var)
        __dsh_rest=/${1#*/} __dsh_rest=${__dsh_rest%%[:,]*}
        [[ $1 == *:/* || -e $__dsh_rest || $__dsh_rest == "${HOME:-?}"/* || $__dsh_rest == "$PWD"/* || $__dsh_rest == /*/*/* && -d ${__dsh_rest%/*} ]]
        return
        ;;
    esac
    [[ $__dsh_rest == *[!.]* && $__dsh_rest != *\\* && -e /$__dsh_rest ]]
  fi
}

# MSYS2_ENV_CONV_EXCL is a list of prefixes of NAME=value. What follows `__dsh` in it is ours.
function __dsh_spare_variables {
  local __dsh_name
  __dsh_variables=${MSYS2_ENV_CONV_EXCL-} __dsh_variables=${__dsh_variables%%;__dsh*}';__dsh'
  # The names of all variables, which `compgen` gives only through a fork.
  builtin eval 'builtin set --' '"${!'{{A..Z},{a..z}}'@}"'
  for __dsh_name; do
    case $__dsh_name in *RANDOM | BASH* | PATH | PWD | HOME | MSYS2_???_CONV_EXCL) continue ;; esac
    if [[ ${!__dsh_name} == */* && ${!__dsh_name@a} == *x* ]]; then __dsh_spare_variable "$__dsh_name=${!__dsh_name:0:300}"; fi
  done
}
function __dsh_spare_variable {
  local __dsh_value=${1#*=}
  # MSYS2 leaves alone text with a space before its first slash, and a URL without a backslash.
  if [[ ${__dsh_value%%/*} == *' '* || ($__dsh_value == http*://* && $__dsh_value != *\\*) ]]; then return; fi
  if __dsh_is_path "$__dsh_value" && [[ $__dsh_value != //* ]]; then return; fi
  __dsh_value=${__dsh_value%%;*}
  __dsh_variables+=";${1%%=*}=${__dsh_value:0:3}"
}
# For the calls that are not wrapped.
function __dsh_export_spared_variables {
  local - __dsh_variables
  builtin set +aeu -B
  __dsh_spare_variables
  if [[ $__dsh_variables != *';__dsh' || $MSYS2_ENV_CONV_EXCL ]]; then builtin export MSYS2_ENV_CONV_EXCL="$__dsh_variables"; fi
}

# MSYS2_ARG_CONV_EXCL is a list of prefixes too, and the program's children inherit it. So it names only this call's own
# arguments, and never `/` or `/c`, which would spare `/c/x` too: those are spelt `//` and `//c`.
function __dsh_spare { __dsh_arg=${1:0:100} __dsh_arg=${__dsh_arg%%;*} __dsh_spared+=${__dsh_arg:+;$__dsh_arg}; }
function __dsh_add_text {
  if [[ $1 == "eval \$'"* || $1 != */* || $__dsh_is_users ]] || [[ $1 == [[:alnum:].]* && $1 != *[=:\"\\]* ]] || __dsh_is_path "$1"; then
    __dsh_argv+=("$1")
  elif [[ $__dsh_is_native && ($1 == / || $1 == /[a-z] || $1 == /[a-z][a-z]) ]]; then
    __dsh_argv+=("/$1")
  else
    __dsh_argv+=("$1")
    if [[ $1 != / ]]; then __dsh_spare "$1"; fi
  fi
}
function __dsh_add_switches {
  if [[ $1 == /[a-zA-Z] && ! $__dsh_is_users ]]; then __dsh_argv+=("/$1"); else __dsh_add_text "$1"; fi
}

# The pattern is an option's value, or the first word that is neither an option nor its value. __dsh_searcher is `git`
# until the subcommand, and `done` after the pattern.
function __dsh_add_search {
  local __dsh_path=$1 __dsh_option=$__dsh_previous __dsh_is_pattern
  __dsh_previous=$1
  case $__dsh_searcher:$__dsh_option:$1 in
    git:-[cC]:* | git:*:-*) ;;
    git:*:grep) __dsh_searcher='grep' ;;
    git:*:log | git:*:show | git:*:diff | git:*:rev-list | git:*:commit | git:*:tag | git:*:stash) __dsh_searcher='log' ;;
    git:*) __dsh_searcher='other' ;;
    other:*) ;;
    log:-[SGLm]:* | log:-am:* | log:--grep:* | log:--message:* | log:*:-[SGLm]?* | log:*:--grep=* | log:*:--message=*) __dsh_is_pattern=1 ;;
    log:*) ;;
    *:-e:* | *:--regexp:* | *:--glob:* | *:-g:* | *:--replace:* | *:*:-e/* | *:*:--regexp=* | *:*:--glob=* | *:*:--replace=*) __dsh_is_pattern=1 ;;
    done:* | *:*:-* | *:-[ABCEMTdfjmt]:* | *:--type:* | *:--file:* | *:--*-count:* | *:--*-depth:* | *:--*context:* | *:--color:* | *:--sort:* | *:--ignore-file:*) ;;
    *) __dsh_searcher='done'; [[ $__dsh_all == *' -'[ef][\ /]* || $__dsh_all == *' --regexp'* || $__dsh_all == *' --file'[\ =s]* ]] || __dsh_is_pattern=1 ;;
  esac
  if [[ $__dsh_is_pattern && $1 == */* && $1 != / ]]; then
    __dsh_argv+=("$1")
    __dsh_spare "$1"
  else
    # A pattern that was spared may be the start of a path.
    if [[ $__dsh_spared && $1 == /[!/]* && $__dsh_searcher != other ]] && __dsh_is_path "$1"; then __dsh_convert; fi
    __dsh_add_text "$__dsh_path"
  fi
}

# cmd.sh spells a word for cmd. MSYS2 finds no path in the result, so we convert one that needs quotes ourselves.
function __dsh_add_cmd {
  local __dsh_path=$1 __dsh_was=$__dsh_stage
  if [[ $__dsh_was == switches ]]; then
    __dsh_path=${1/#\/\//\/}
  elif [[ $1 == /[!/]*/* && ($__dsh_was == first || $1 == *[\ \&%]*) && ! $__dsh_is_users ]] && __dsh_is_path "$1"; then
    __dsh_convert
  fi
  __dsh_spell_for_cmd "$__dsh_path" "$((__dsh_left - 1))" || __dsh_refusal=1
  if [[ $__dsh_was != switches ]]; then
    __dsh_add_switches "$__dsh_arg"
  elif [[ $__dsh_arg == /?/* && ! $__dsh_is_users ]]; then
    __dsh_argv+=("$__dsh_arg")
    __dsh_spare "$__dsh_arg"
  else
    __dsh_add_switches "${1%"$__dsh_path"}$__dsh_arg"
  fi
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
