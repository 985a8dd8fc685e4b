# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254

# BusyBox's tar reads names only from lines, and its wildcards stop at a slash.
function __dsh_for_tar {
  local IFS=$'\n' __dsh_code="$1" __dsh_name __dsh_names='' __dsh_pattern __dsh_found
  set -f
  shift
  if [ -n "${__dsh_opt_null-}" ]; then cat -- $__dsh_opt_T | tr '\0' '\n' | eval "$__dsh_code"' -T - -- "$@"'; return; fi
  __dsh_found=$(tar -tf "$__dsh_opt_f") || return
  for __dsh_pattern; do
    for __dsh_name in $__dsh_found; do
      case $__dsh_name in */) ;; $__dsh_pattern | $__dsh_pattern/*) __dsh_names=$__dsh_names$__dsh_name$IFS __dsh_opt_wildcards='' ;; esac
    done
    [ -z "$__dsh_opt_wildcards" ] || { echo "tar: $__dsh_pattern: Not found in archive" >&2; return 2; }
    __dsh_opt_wildcards=1
  done
  eval "$__dsh_code"' -- $__dsh_names'
}

# __dsh_keeping_time pack|unpack CODE FILE... gives what gzip or gunzip makes of each file the time of that file.
function __dsh_keeping_time {
  local __dsh_way="$1" __dsh_packer="$2" __dsh_file __dsh_time __dsh_status=0
  shift 2
  for __dsh_file; do
    __dsh_time=$(stat -c %Y -- "$__dsh_file" 2>/dev/null)
    eval "$__dsh_packer"' -- "$__dsh_file"' || { __dsh_status=$?; continue; }
    case $__dsh_way:$__dsh_file in pack:*) __dsh_file=$__dsh_file.gz ;; *.tgz) __dsh_file=${__dsh_file%gz}ar ;; *) __dsh_file=${__dsh_file%.gz} ;; esac
    [ -z "$__dsh_time" ] || touch -c -d "@$__dsh_time" -- "$__dsh_file"
  done
  return $__dsh_status
}

# The ratio leaves out the 18 bytes around the data, and the stored name.
function __dsh_list_gzip {
  local __dsh_file __dsh_size
  for __dsh_file; do
    __dsh_size=$(zcat -- "$__dsh_file" | wc -c) || continue
    echo "$(wc -c <"$__dsh_file") $__dsh_size $(od -An -j3 -N1 -tu1 -- "$__dsh_file") ${__dsh_file%.gz}"
  done | awk -v files=$# '
    function row(packed, size, data, name) { printf "%19d %19d %5.1f%% %s\n", packed, size, size ? 100 - 100 * data / size : 0, name }
    NR == 1 { printf "%19s %19s  ratio uncompressed_name\n", "compressed", "uncompressed" }
    { name = $0; sub(/^[0-9]+ [0-9]+ +[0-9]+ /, "", name); sub(/[.]tgz$/, ".tar", name); stored = name; sub(/.*\057/, "", stored)
      around = 18 + (and($3, 8) ? length(stored) + 1 : 0); row($1, $2, $1 - around, name); packed += $1; size += $2 }
    END { if (NR > 1) row(packed, size, packed - around, "(totals)"); exit NR < files || !NR }'
}

function __dsh_test_gzip {
  local __dsh_file __dsh_status=0
  for __dsh_file; do if gzip -t -- "$__dsh_file"; then printf '%s:\t OK\n' "$__dsh_file" >&2; else __dsh_status=1; fi; done
  return $__dsh_status
}

function __dsh_unpack_or_copy {
  local __dsh_file __dsh_status=0
  for __dsh_file; do
    if [ "$(od -An -N2 -tx1 -- "$__dsh_file" 2>/dev/null)" = ' 1f 8b' ]; then zcat -- "$__dsh_file"; else cat -- "$__dsh_file"; fi || __dsh_status=1
  done
  return $__dsh_status
}

# __dsh_zgrep l|L|H|h|several CODE FILE...
function __dsh_zgrep {
  local __dsh_naming="$1" __dsh_search="__dsh_late $2" __dsh_name __dsh_found=1 __dsh_failure=''
  shift 2
  [ $# != 0 ] || { __dsh_with_files __dsh_zgrep "$__dsh_naming" "${__dsh_search#* }" /dev/stdin; return; }
  for __dsh_name; do
    [ -f "$__dsh_name" ] || { echo "zgrep: $__dsh_name: No such file or directory" >&2; __dsh_failure=2; continue; }
    case $__dsh_naming:$# in
      [lL]:*) eval "$__dsh_search" >/dev/null ;;
      h:* | several:1) eval "$__dsh_search" ;;
      *) eval "$__dsh_search" | __dsh_name=$__dsh_name awk '{ print ENVIRON["__dsh_name"] ":" $0 }' ;;
    esac < <(__dsh_unpack_or_copy "$__dsh_name")
    case $?$__dsh_naming in 0l) echo "$__dsh_name"; __dsh_found=0 ;; 0*) __dsh_found=0 ;; 1L) echo "$__dsh_name" ;; 1*) ;; *) __dsh_failure=2 ;; esac
  done
  return "${__dsh_failure:-$__dsh_found}"
}

# Windows' own tar reads and writes zip files. Unless it is told otherwise, it writes their names in the code page.
function __dsh_windows_tar {
  if [ -f "${SYSTEMROOT-}/System32/tar.exe" ]; then "$SYSTEMROOT/System32/tar.exe" "$@"; return; fi
  __dsh_fail "BusyBox cannot write a zip file, and Windows' own tar.exe is missing. Use python -m zipfile -c a.zip DIR, or unzip to read one"
}

function __dsh_zip {
  local - IFS=$'\n' __dsh_depth=--no-recursion __dsh_archive __dsh_target __dsh_word __dsh_place='' __dsh_names=''
  if command -v zip >/dev/null; then __dsh_run zip "$@"; return; fi
  set -f
  while :; do
    case ${1-} in -*[!rq0-9]*) break ;; -*r*) __dsh_depth='' ;; -?*) ;; *) break ;; esac
    shift
  done
  case ${1-} in -) __dsh_archive=$(mktemp -u).zip ;; *.zip) __dsh_archive=$1 ;; *.*) __dsh_archive='' ;; *) __dsh_archive=${1-}.zip ;; esac
  [ $# = 0 ] || { __dsh_target=$1; shift; }
  # The patterns after -x go in front.
  for __dsh_word; do
    shift
    case $__dsh_place:$__dsh_word in *:-x) __dsh_place=pattern ;; *:-*) __dsh_archive='' ;; pattern:*) set -- "$@" "--exclude=$__dsh_word" ;; *) __dsh_names=$__dsh_names$__dsh_word$IFS ;; esac
  done
  if [ -z "$__dsh_names" ] || [ -z "$__dsh_archive" ] || [ -e "$__dsh_archive" ]; then
    __dsh_fail 'here zip only makes a new .zip file, and takes only -r, -q and -x. For more: python -m zipfile -c a.zip DIR'
    return
  fi
  __dsh_windows_tar --options=zip:hdrcharset=UTF-8 -a -c $__dsh_depth -f "$__dsh_archive" "$@" $__dsh_names || return
  [ "$__dsh_target" != - ] || { cat "$__dsh_archive" && rm "$__dsh_archive"; }
}

# BusyBox's says nothing of an archive that is whole.
function __dsh_test_zip {
  local __dsh_word
  unzip "$@" || return
  for __dsh_word; do case $__dsh_word in -qq* | -*qq) return 0 ;; -*) ;; *) break ;; esac; done
  echo "No errors detected in compressed data of $__dsh_word."
}

# No name on Windows has a question mark.
function __dsh_list_zip {
  local __dsh_list
  case $#:$1 in 2:-Z1) __dsh_windows_tar -tf "$2"; return ;; esac
  __dsh_list=$(unzip "$@") || return
  case $__dsh_list in *\?*) __dsh_tell note 'this unzip lists non-ASCII names with `?`, but extracts them right. To see them: python -m zipfile -l FILE' ;; esac
  printf '%s\n' "$__dsh_list"
}
