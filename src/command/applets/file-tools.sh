# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254,SC2317
# Stand-ins for the tools that copy, name and measure files, called as those in stand-ins.sh are.

# Built with MinGW-w64 before 12, BusyBox garbles a Chinese folder's name in `cp --parents`, `install -D` and `rmdir -p`.
function __dsh_for_cp {
  local __dsh_code="$1" __dsh_folder="${__dsh_opt_t-}" __dsh_file __dsh_left=0 __dsh_status=0
  shift
  [ -n "$__dsh_folder" ] || { for __dsh_folder; do :; done; __dsh_left=1; }
  [ -d "$__dsh_folder" ] || { echo 'cp: with --parents, the destination must be a directory' >&2; return 1; }
  while [ $# -gt $__dsh_left ]; do
    __dsh_file=$__dsh_folder/${1#[A-Za-z]:} __dsh_file=${__dsh_file%/}
    [ ! -e "$1" ] || mkdir -p -- "${__dsh_file%/*}"
    eval "$__dsh_code"' -t "${__dsh_file%/*}" -- "$1"' || __dsh_status=1
    shift
  done
  return $__dsh_status
}

function __dsh_for_install {
  local __dsh_code="$1" __dsh_last
  shift
  for __dsh_last; do :; done
  mkdir -p -- "${__dsh_opt_t-$(__dsh_dirname "$__dsh_last")}" && eval "$__dsh_code"' -- "$@"'
}
function __dsh_for_rmdir {
  local __dsh_code="$1" __dsh_folder __dsh_status=0
  shift
  for __dsh_folder; do
    while eval "$__dsh_code"' -- "$__dsh_folder"' || ! __dsh_status=1; do
      __dsh_folder=$(__dsh_dirname "$__dsh_folder")
      case $__dsh_folder in . | */) break ;; esac
    done
  done
  return $__dsh_status
}

# Each folder comes after what is in it.
function __dsh_for_du {
  local IFS=$'\n' __dsh_pattern __dsh_tests='' __dsh_root __dsh_size=-k
  set -f
  shift
  [ -z "${__dsh_opt_b-}${__dsh_opt_apparent_size-}" ] || __dsh_size=-b
  for __dsh_pattern in ${__dsh_opt_exclude-}; do __dsh_tests="$__dsh_tests-path$IFS$__dsh_pattern$IFS-o$IFS-path$IFS*/$__dsh_pattern$IFS-o$IFS"; done
  [ $# != 0 ] || set -- .
  for __dsh_root; do
    printf 'root\t%s\n' "$__dsh_root"
    find "$__dsh_root" \( $__dsh_tests -name '' \) -prune -o -type d -exec stat -c $'folder\t%n' {} + -o -exec du $__dsh_size {} + || echo failed
  done | awk -F'\t' -v depth="${__dsh_opt_d-${__dsh_opt_s:+0}}" -v all="${__dsh_opt_a-}" -v style="${__dsh_opt_h:+h}${__dsh_opt_m:+m}${__dsh_opt_b:+b}" -v unit=$__dsh_size -v sums="${__dsh_opt_c-}" '
    function up(n) { return n > int(n) ? int(n) + 1 : n }
    function shown(n,   power) {
      if (unit == "-k") n *= 1024
      if (style !~ /h/) return style ~ /m/ ? up(n / 1048576) : style ? n : up(n / 1024)
      for (; n >= 1024; n /= 1024) power++
      return power ? sprintf(n < 10 ? "%.1f" : "%d", n < 10 ? up(n * 10) / 10 : up(n)) substr("KMGT", power, 1) : n }
    function finish() { for (; count; count--) print shown(size[paths[count]] + 0) "\t" paths[count]; delete size; total += own; own = 0 }
    $1 == "root" { finish(); root = $2; next }
    $1 == "failed" { status = 1; next }
    { level = 0; own += $1
      for (path = $2; length(path) > length(root); level++) { size[path] += $1; if (!sub(/\057[^\057]*$/, "", path)) break }
      size[root] += $1
      if ($2 == root && count) { for (i = ++count; i > 1; i--) paths[i] = paths[i - 1]; paths[1] = root }
      else if ($2 == root || (($1 == "folder" || all) && (depth == "" || level <= depth + 0))) paths[++count] = $2 }
    END { finish(); if (sums) print shown(total) "\ttotal"; exit status }'
}

# BusyBox's -t compares whole seconds. This is for a list of names alone.
function __dsh_for_ls {
  local __dsh_code="$1" __dsh_folder=. __dsh_order=r __dsh_word
  shift
  [ -z "${__dsh_opt_r-}" ] || __dsh_order=''
  for __dsh_word; do
    if [ ! -d "$__dsh_word" ] || [ -n "${__dsh_opt_d-}" ]; then continue; fi
    [ $# = 1 ] || { eval "$__dsh_code"' -- "$@"'; return; }
    __dsh_folder=$1
  done
  eval "$__dsh_code"' -- "$@"' | tr '\n' '\0' | { cd -- "$__dsh_folder" && xargs -0r stat -c $'%y\t%n' --; } | sort -s -k1,2$__dsh_order | cut -f2-
}

# __dsh_find_newer WORD... BusyBox's -newer compares whole seconds, so the files of that second get a closer look.
function __dsh_find_newer {
  local __dsh_word __dsh_previous='' __dsh_before __dsh_mark=$RANDOM __dsh_ended
  for __dsh_word; do
    shift
    if [ "$__dsh_previous" = -newer ]; then
      __dsh_before=$(stat -c %Y -- "$__dsh_word") && __dsh_before=$(__dsh_file_from "@$((__dsh_before - 1))") || return
      set -- "$@" \( -newer "$__dsh_word" -o -newer "$__dsh_before" -exec ash -c '[ "$(stat -c %y -- "$1")" \> "$0" ]' "$(stat -c %y -- "$__dsh_word")" {} \; \)
    elif [ "$__dsh_word" != -newer ]; then
      set -- "$@" "$__dsh_word"
    fi
    __dsh_previous=$__dsh_word
  done
  find "$@"
  __dsh_ended=$?
  set +f
  rm -f -- "${TMPDIR:-/tmp}/.dsh-time-$__dsh_mark-"*
  return $__dsh_ended
}

# Prints the name of a file that has that time.
function __dsh_file_from {
  local __dsh_file="${TMPDIR:-/tmp}/.dsh-time-${__dsh_mark-}-${1//[!A-Za-z0-9-]/_}"
  __dsh_late touch -d "$1" "$__dsh_file" && printf %s "$__dsh_file"
}

# BusyBox's template must end in six X.
function __dsh_for_mktemp {
  local __dsh_name="${2-}" __dsh_end="${__dsh_opt_suffix-}"
  case $__dsh_name in *XXX*) __dsh_end=${__dsh_name##*XXX}$__dsh_end __dsh_name=${__dsh_name%XXX*} __dsh_name=${__dsh_name%"${__dsh_name##*[!X]}"}XXXXXX ;; esac
  __dsh_name=$(eval "$1"' ${__dsh_name:+-- "$__dsh_name"}') || return
  [ -z "$__dsh_end" ] || [ -n "${__dsh_opt_u-}" ] || mv -- "$__dsh_name" "$__dsh_name$__dsh_end" || return
  printf '%s\n' "$__dsh_name$__dsh_end"
}

# Windows lets a folder take the place of a file, and has one file for two names that differ in case.
function __dsh_for_mv {
  local __dsh_code="$1" __dsh_end="${__dsh_opt_t-}" __dsh_left=$(($# - 1)) __dsh_file __dsh_to
  shift
  if [ $# = 2 ] && [ -z "$__dsh_end" ] && [ "$1" -ef "$2" ]; then __dsh_change_name_case "${1%/}" "${2%/}"; return; fi
  [ -n "$__dsh_end" ] || { for __dsh_end; do :; done; __dsh_left=$(($# - 1)); }
  for __dsh_file; do
    if [ $((__dsh_left--)) -le 0 ] || [ ! -d "$__dsh_file" ]; then continue; fi
    __dsh_file=${__dsh_file%/} __dsh_to=$__dsh_end
    [ ! -d "$__dsh_end" ] || __dsh_to=$__dsh_end/${__dsh_file##*/}
    [ ! -f "$__dsh_to" ] || { echo "mv: cannot overwrite non-directory '$__dsh_to' with directory '$__dsh_file'" >&2; return 1; }
  done
  eval "$__dsh_code"' -- "$@"'
}

function __dsh_change_name_case {
  if [ "${1##*/}" != "${2##*/}" ] && printf '%s\n' "${1##*/}" | grep -qixF -e "${2##*/}"; then
    mv -- "$1" "$1.dsh-$$" && mv -- "$1.dsh-$$" "$2"
  else
    echo "mv: '$1' and '$2' are the same file" >&2
    return 1
  fi
}

# Sets __dsh_full to a full path, with no `.` or `..` in it.
function __dsh_resolve {
  local IFS=/ __dsh_part __dsh_path="${1//\\//}"
  set -f
  if [ -z "${__dsh_opt_s-}" ] && [ -e "$1" ]; then __dsh_full=$(realpath "$1"); return; fi
  case $__dsh_path in [A-Za-z]:/*) ;; /*) __dsh_path=${PWD%%/*}$__dsh_path ;; *) __dsh_path=$PWD/$__dsh_path ;; esac
  __dsh_full=${__dsh_path%%/*}
  for __dsh_part in ${__dsh_path#*/}; do
    case $__dsh_part in '' | .) ;; ..) __dsh_full=${__dsh_full%/*} ;; *) __dsh_full=$__dsh_full/$__dsh_part ;; esac
  done
  case $__dsh_full in *:) __dsh_full=$__dsh_full/ ;; esac
  [ -n "${__dsh_opt_m-}" ] || { [ -d "${__dsh_full%/*}/" ] && { [ -z "${__dsh_opt_e-}" ] || [ -e "$1" ]; }; }
}
function __dsh_for_realpath {
  local __dsh_full __dsh_file __dsh_base __dsh_up __dsh_status=0
  shift
  [ $# != 0 ] || { echo 'realpath: missing operand' >&2; return 1; }
  for __dsh_file; do
    __dsh_base='' __dsh_up=''
    if [ -n "${__dsh_opt_relative_to-}" ]; then __dsh_opt_m=1 __dsh_resolve "$__dsh_opt_relative_to"; __dsh_base=${__dsh_full%/}; fi
    __dsh_resolve "$__dsh_file" || { echo "realpath: $__dsh_file: No such file or directory" >&2; __dsh_status=1; continue; }
    # There is no relative path to another drive.
    [ "${__dsh_base%%/*}" = "${__dsh_full%%/*}" ] || { printf '%s\n' "$__dsh_full"; continue; }
    __dsh_full=${__dsh_full%/}/
    while [ "${__dsh_full#"$__dsh_base"/}" = "$__dsh_full" ]; do __dsh_base=${__dsh_base%/*} __dsh_up=../$__dsh_up; done
    __dsh_full=$__dsh_up${__dsh_full#"$__dsh_base"/} __dsh_full=${__dsh_full%/}
    printf '%s\n' "${__dsh_full:-.}"
  done
  return $__dsh_status
}
function __dsh_for_readlink { __dsh_for_realpath "$@" 2>/dev/null; }

# BusyBox's split writes the parts under a name of ours, in the order of their own.
function __dsh_for_split {
  local __dsh_prefix="${3-x}" __dsh_part __dsh_end __dsh_count=0
  eval "$1"' -- "${2--}" "$__dsh_prefix.dsh-$$."' || return
  for __dsh_part in "$__dsh_prefix.dsh-$$."*; do
    [ -e "$__dsh_part" ] || break
    __dsh_end=${__dsh_part##*.}
    [ -z "${__dsh_opt_d-}" ] || __dsh_end=$(printf "%0${#__dsh_end}d" $__dsh_count) __dsh_count=$((__dsh_count + 1))
    mv -- "$__dsh_part" "$__dsh_prefix$__dsh_end${__dsh_opt_additional_suffix-}" || return
  done
}

function __dsh_for_stat {
  local __dsh_code="$1" __dsh_file __dsh_format __dsh_status=0
  shift
  __dsh_format=$(printf %b. "$__dsh_opt_printf")
  for __dsh_file; do __dsh_file=$(eval "$__dsh_code"' -c "$__dsh_format" -- "$__dsh_file"') || __dsh_status=1; printf %s "${__dsh_file%.}"; done
  return $__dsh_status
}

# For a size with a sign.
function __dsh_for_truncate {
  local __dsh_file __dsh_size
  shift
  for __dsh_file; do
    __dsh_size=$(stat -c %s -- "$__dsh_file" 2>/dev/null) || __dsh_size=0
    __dsh_size=$((__dsh_size + __dsh_opt_s))
    truncate ${__dsh_opt_c:+-c} -s $((__dsh_size < 0 ? 0 : __dsh_size)) -- "$__dsh_file" || return
  done
}
