# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034
# For BusyBox's ash and for Git Bash. A list of files is text with a name on each line: no name on Windows has a break.

# __dsh_with CODE OPERAND...
function __dsh_with {
  local - __dsh_code="$1"
  shift
  set +eux -o pipefail
  eval "$__dsh_code"
}

# __dsh_late WORD... has the plugin fit a command whose words are known only now.
function __dsh_late {
  local __dsh_code __dsh_word __dsh_text="__dsh_waiting=1 ${__dsh_kept:+__dsh_kept=1 }${__dsh_output:+__dsh_saved=1 }" __dsh_quote="'\\''"
  case ${LC_ALL:-${LC_CTYPE:-${LANG-}}} in C | POSIX) __dsh_text="LC_ALL=C $__dsh_text" ;; esac
  [ -z "${TZ-}" ] || __dsh_text="TZ='${TZ//\'/"$__dsh_quote"}' $__dsh_text"
  __dsh_text=$__dsh_text$1
  shift
  for __dsh_word; do __dsh_text="$__dsh_text '${__dsh_word//\'/"$__dsh_quote"}'"; done
  __dsh_fitted eval "$__dsh_text" && eval "$__dsh_code"
}
function __dsh_late_kept { __dsh_kept=1 __dsh_late "$@"; }

# __dsh_scan AWK_CODE FILE... runs the code for each file, with its name and its numbers of lines, of CRLFs and of other CRs.
# BusyBox's awk never sees the CR of a CRLF, so those are what the file's size has more.
function __dsh_scan {
  local __dsh_action="$1"
  shift
  LC_ALL=C wc -lc -- "$@" /dev/null 2>/dev/null | LC_ALL=C awk '{
    name = $0; sub(/^ *[0-9]+ +[0-9]+ /, "", name)
    if (name == "/dev/null") exit
    lines = $1; crlf = $2 - lines; lone = records = 0
    while ((getline line < name) > 0) { records++; sub(/\r$/, "", line); crlf -= length(line); if (index(line, "\r")) lone++ }
    close(name)
    '"$__dsh_action"' }'
}

# __dsh_in_place ends,check SUFFIX CODE FILE... runs code that edits the files.
# With `ends` it sees LF where every line of a file ends in CRLF. With `check` a file whose UTF-8 it broke is put back.
function __dsh_in_place {
  local - IFS=$'\n' __dsh_steps="$1" __dsh_suffix="$2" __dsh_code="$3" __dsh_crlf='' __dsh_backup="$2" __dsh_status __dsh_file
  shift 3
  set +eu -f
  for __dsh_file; do [ ! -d "$__dsh_file" ] || { __dsh_edit_before_folder "$@"; return; }; done
  case $__dsh_steps in *check) __dsh_backup=${__dsh_suffix:-.dsh-$$} ;; esac
  case $__dsh_steps in ends*) __dsh_crlf=$(__dsh_scan 'if (lines && crlf == lines && !lone) print name' "$@") ;; esac
  [ -z "$__dsh_backup" ] || sed -b -i"$__dsh_backup" -e '' -- "$@" 2>/dev/null
  [ -z "$__dsh_crlf" ] || LC_ALL=C sed -b -i 's/\r$//' -- $__dsh_crlf
  eval "$__dsh_code"
  __dsh_status=$?
  [ -z "$__dsh_crlf" ] || __dsh_to_crlf $__dsh_crlf 2>/dev/null
  case $__dsh_steps in *check) __dsh_check_text "$@" || __dsh_status=1 ;; esac
  return $__dsh_status
}
# GNU's sed stops at a folder. BusyBox's would rename it, and put an empty file in its place.
function __dsh_edit_before_folder {
  local __dsh_file __dsh_before=''
  for __dsh_file; do
    [ ! -d "$__dsh_file" ] || break
    __dsh_before=$__dsh_before$__dsh_file$IFS
  done
  [ -z "$__dsh_before" ] || __dsh_in_place "$__dsh_steps" "$__dsh_suffix" "$__dsh_code" $__dsh_before
  echo "sed: couldn't edit $__dsh_file: not a regular file" >&2
  return 4
}
function __dsh_to_crlf { LC_ALL=C sed -b -z -i 's/\r\?\n/\r\n/g' -- "$@"; }

# __dsh_as_lf BINARY_OPTION TOOL WORD... lets `$` match in files whose every line ends in CRLF, and prints CRLF again.
function __dsh_as_lf {
  local - IFS=$'\n' __dsh_option="$1" __dsh_tool="$2" __dsh_file __dsh_files=''
  shift 2
  set -f -o pipefail
  for __dsh_file; do [ ! -f "$__dsh_file" ] || __dsh_files=$__dsh_files$__dsh_file$IFS; done
  if [ -n "$__dsh_files" ] && [ -z "$(__dsh_scan 'if (!lines || crlf != lines || lone) print name' $__dsh_files)" ]; then
    "$__dsh_tool" "$@" | __dsh_print_crlf
  else
    [ -z "$__dsh_files" ] || __dsh_note_missed_ends $__dsh_files
    "$__dsh_tool" "$__dsh_option" "$@"
  fi
}
function __dsh_note_missed_ends {
  [ -z "$(__dsh_scan 'if (crlf) print name' "$@")" ] ||
    __dsh_tell note 'the input has mixed line ends, so `$` did not match before a CRLF. Allow for the `\r`, or run unix2dos first'
}
function __dsh_print_crlf { LC_ALL=C sed -b -z 's/\r\?\n/\r\n/g'; }

function __dsh_check_text {
  local __dsh_file __dsh_backups='' __dsh_broken=''
  [ $# != 0 ] || return 0
  for __dsh_file in $(__dsh_list_invalid "$@"); do
    if [ ! -f "$__dsh_file$__dsh_backup" ] || [ -n "$(__dsh_list_invalid "$__dsh_file$__dsh_backup")" ]; then continue; fi
    cp -- "$__dsh_file$__dsh_backup" "$__dsh_file"
    __dsh_broken="$__dsh_broken $__dsh_file"
  done
  for __dsh_file; do __dsh_backups=$__dsh_backups$__dsh_file$__dsh_backup$IFS; done
  [ -n "$__dsh_suffix" ] || rm -f -- $__dsh_backups
  [ -n "$__dsh_broken" ] || return 0
  __dsh_fail "sed -i would have cut characters in half, so it did not change:$__dsh_broken. Use the edit tool, or Python"
}
function __dsh_list_invalid {
  LC_ALL=C grep -alsvE $'^([^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})*$' -- "$@"
}

# Prints the list of folders in __dsh_value as a Windows program reads one.
function __dsh_list {
  local __dsh_rest="$__dsh_value:" __dsh_start __dsh_gap=''
  while [ -n "$__dsh_rest" ]; do
    case $__dsh_rest in [a-zA-Z]:[/\\]*) __dsh_start=${__dsh_rest:0:2} __dsh_rest=${__dsh_rest:2} ;; *) __dsh_start='' ;; esac
    printf %s "$__dsh_gap"
    __dsh_entry "$__dsh_start${__dsh_rest%%[:;]*}"
    __dsh_rest=${__dsh_rest#*[:;]} __dsh_gap=';'
  done
}
function __dsh_entry { case $1 in /*) printf %s "$(cygpath -m "$1")" ;; *) printf %s "$1" ;; esac; }

function __dsh_fail {
  __dsh_tell note "$1"
  return 1
}
