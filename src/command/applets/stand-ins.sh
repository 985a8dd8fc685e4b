# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254
# Stand-ins for the options and tools that BusyBox lacks. A command is sent only those that it needs.
# __dsh_for_TOOL CODE OPERAND... has the tool's code with the options that BusyBox knows. The value of each option is in
# __dsh_opt_NAME, with a line for each time that it was given.

# An awk function for the columns that a text takes on screen.
__dsh_width=$'function width(s,   wide) {
  wide = gsub(/[\xe3-\xed\xf0][\x80-\xbf]+|\xef(\xbc|[\xa4-\xab\xb8\xb9])[\x80-\xbf]|\xef\xbd[\x80-\xa0]|\xe2(\x9c\x85|\x9d\x8c)/, "", s)
  gsub(/[\x80-\xbf]/, "", s)
  return 2 * wide + length(s) }'

function __dsh_for_column {
  shift
  cat -- "$@" | awk "$__dsh_width"'
    BEGIN {
      gap = "__dsh_opt_o" in ENVIRON ? ENVIRON["__dsh_opt_o"] : "  "
      for (marks = ENVIRON["__dsh_opt_s"]; match(marks, /^.'$'[\x80-\xbf]''*/); marks = substr(marks, RLENGTH + 1)) {
        mark = substr(marks, 1, RLENGTH)
        separator = separator (separator ? "|" : "") (mark ~ /[\\^]/ ? "\\" mark : RLENGTH == 1 ? "[" mark "]" : mark) } }
    /[^ \t]/ {
      count = split($0, parts, separator ? separator : " "); rows++
      if (count > columns) columns = count
      for (i = 1; i <= count; i++) if (width(cell[rows, i] = parts[i]) > most[i]) most[i] = width(parts[i]) }
    END { for (row = 1; row <= rows; row++) {
      for (i = 1; i < columns; i++) printf("%s%" (most[i] - width(cell[row, i])) "s%s", cell[row, i], "", gap)
      print cell[row, columns] } }'
}

function __dsh_for_numfmt {
  shift
  if [ $# = 0 ]; then cat; else printf '%s\n' "$@"; fi | awk -v unit="$__dsh_opt_to" -v field="${__dsh_opt_field-1}" '
    function up(n) { return n > int(n) ? int(n) + 1 : n }
    function scaled(n,   base, power, tenths) {
      for (base = unit == "si" ? 1000 : 1024; n >= base; n /= base) power++
      tenths = power && n < 10 ? up(n * 10) : up(n) * 10
      if (tenths >= base * 10) { tenths /= base; power++ }
      return power ? sprintf(tenths < 100 ? "%.1f" : "%d", tenths / 10) substr("KMGTPE", power, 1) (unit == "iec-i" ? "i" : "") : n }
    { rest = $0; line = ""
      for (i = 1; i < field && match(rest, /^[ \t]*[^ \t]+[ \t]/); i++) { line = line substr(rest, 1, RLENGTH - 1) " "; rest = substr(rest, RLENGTH + 1) }
      if (i < field) { print line rest; next }
      match(rest, /^[ \t]*[^ \t]*/); text = substr(rest, 1, RLENGTH); rest = substr(rest, RLENGTH + 1)
      if (text !~ /^[ \t]*[0-9]+$/) { print "numfmt: not a whole number: " text | "cat >&2"; exit 2 }
      printf("%s%" (field > 1 || text ~ /^[ \t]/ ? length(text) : "") "s", line, scaled(text + 0) ENVIRON["__dsh_opt_suffix"])
      gsub(/\t/, " ", rest); print rest }'
}

function __dsh_for_envsubst {
  __dsh_opt_names=${2-} __dsh_with_cr 'awk "$__dsh_substitute"'
}
__dsh_substitute='{
  for (rest = $0; match(rest, /[$]([A-Za-z_][A-Za-z0-9_]*|[{][A-Za-z_][A-Za-z0-9_]*[}])/); rest = substr(rest, RSTART + RLENGTH)) {
    name = text = substr(rest, RSTART, RLENGTH); gsub(/[${}]/, "", name); names = ENVIRON["__dsh_opt_names"]
    if (names == "" || names ~ ("[$][{]?" name "([^A-Za-z0-9_]|$)")) text = ENVIRON[name]
    printf "%s%s", substr(rest, 1, RSTART - 1), text }
  print rest }'

function __dsh_for_cat {
  local __dsh_code="$1"
  shift
  cat -- "$@" | sed -b '/^$/{N;/^\n$/D;}' | if [ -n "${__dsh_opt_n-}${__dsh_opt_b-}" ]; then __dsh_with_cr "$__dsh_code"; else eval "$__dsh_code"; fi
}

# Each folder comes after what is in it.
function __dsh_for_du {
  local IFS=$'\n' __dsh_pattern __dsh_tests='' __dsh_root __dsh_size=-k
  set -f
  shift
  [ -z "${__dsh_opt_b-}" ] || __dsh_size=-b
  for __dsh_pattern in $__dsh_opt_exclude; do __dsh_tests="$__dsh_tests-path$IFS$__dsh_pattern$IFS-o$IFS-path$IFS*/$__dsh_pattern$IFS-o$IFS"; done
  [ $# != 0 ] || set -- .
  for __dsh_root; do
    printf 'root\t%s\n' "$__dsh_root"
    find "$__dsh_root" \( $__dsh_tests -name '' \) -prune -o -type d -exec stat -c $'folder\t%n' {} + -o -exec du $__dsh_size {} + || echo failed
  done | awk -F'\t' -v depth="${__dsh_opt_d-${__dsh_opt_s:+0}}" -v all="${__dsh_opt_a-}" -v style="${__dsh_opt_h:+h}${__dsh_opt_m:+m}" -v unit=${__dsh_opt_b:+1} -v sums="${__dsh_opt_c-}" '
    function up(n) { return n > int(n) ? int(n) + 1 : n }
    function shown(n,   power) {
      if (style !~ /h/) return style ? up(n / 1024) : n
      for (n *= unit ? 1 : 1024; n >= 1024; n /= 1024) power++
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

# __dsh_add_months COUNT DATE_CODE YEAR MONTH DAY TIME prints seconds. A day past the month's end counts on into the next.
function __dsh_add_months {
  local __dsh_months="$(($3 * 12 + ${4#0} - 1 + $1))"
  echo $(($(eval "$2 -d '$((__dsh_months / 12))-$((__dsh_months % 12 + 1))-1 $6' +%s") + (${5#0} - 1) * 86400))
}

# Prints the name of a file that has that time.
function __dsh_file_from {
  local __dsh_file="${TMPDIR:-/tmp}/.dsh-time-${1//[!A-Za-z0-9-]/_}"
  __dsh_late touch -d "$1" "$__dsh_file" && printf %s "$__dsh_file"
}

function __dsh_for_mktemp {
  local __dsh_code="$1" __dsh_name
  shift
  __dsh_name=$(eval "$__dsh_code"' -- "$@"') || return
  [ -n "${__dsh_opt_u-}" ] || mv -- "$__dsh_name" "$__dsh_name$__dsh_opt_suffix" || return
  printf '%s\n' "$__dsh_name$__dsh_opt_suffix"
}

# A server ends a connection that has nothing to say.
function __dsh_for_nc {
  timeout "$((${__dsh_opt_w:-2} + 3))" nc "$2" "$3" </dev/null >/dev/null 2>&1
  case $? in 0) return 0 ;; 1) return 1 ;; esac
  __dsh_fail "nc -z could not tell whether $2 takes connections on port $3. Use wget, or netstat -ano"
}

function __dsh_for_ps {
  local __dsh_columns="${__dsh_opt_o:-pid,time,args}"
  __dsh_columns=${__dsh_columns//$'\n'/,} __dsh_columns=${__dsh_columns//command/args}
  ps -o "pid,${__dsh_columns//cmd/args}" | awk -v wanted=" ${__dsh_opt_p//[,$'\n']/ } " '
    index(wanted, " " $1 " ") { found = 1 }
    NR == 1 || index(wanted, " " $1 " ") { sub(/^ *[^ ]+ +/, ""); if ($0 != "") print }
    END { exit !found }'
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

function __dsh_for_seq {
  shift
  seq -- "$@" | __dsh_late awk '
    { printf "%s", (NR == 1 ? "" : "__dsh_opt_s" in ENVIRON ? ENVIRON["__dsh_opt_s"] : "\n"); printf ENVIRON["__dsh_opt_f"], $1 }
    END { if (NR) print "" }'
}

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

function __dsh_for_uniq {
  [ $# -lt 3 ] && [ -z "${__dsh_opt_f-}${__dsh_opt_c-}${__dsh_opt_u-}" ] || __dsh_fail 'here uniq -D takes only -i, -s and -w, and one file' || return
  shift
  awk -v from="${__dsh_opt_s-0}" -v size="${__dsh_opt_w-}" -v folds="${__dsh_opt_i-}" '
    { key = substr(folds ? tolower($0) : $0, from + 1, size == "" ? length($0) : size) }
    NR > 1 && key == last { printf "%s%s\n", held, $0; held = ""; next }
    { last = key; held = $0 "\n" }' "$@"
}

function __dsh_for_wc {
  local __dsh_file __dsh_longest __dsh_most=0 __dsh_status=0
  shift
  [ $# != 0 ] || set -- ''
  for __dsh_file; do
    __dsh_longest=$(expand -- "${__dsh_file:--}" | awk "$__dsh_width"' width($0) > most { most = width($0) } END { print most + 0 }') || { __dsh_status=1; continue; }
    __dsh_most=$((__dsh_longest > __dsh_most ? __dsh_longest : __dsh_most))
    echo "$__dsh_longest${__dsh_file:+ }$__dsh_file"
  done
  [ $# = 1 ] || echo "$__dsh_most total"
  return $__dsh_status
}

# BusyBox's wget sends a URL's bytes as they are, which servers reject.
function __dsh_for_wget {
  local __dsh_code="$1" __dsh_url
  shift
  for __dsh_url; do
    shift
    case $__dsh_url in *[\ $'\x80'-$'\xff']*)
      __dsh_url=$(printf %s "$__dsh_url" | od -An -v -tu1 | awk '{ for (i = 1; i <= NF; i++) printf($i > 32 && $i < 127 ? "%c" : "%%%02X", $i + 0) }') ;;
    esac
    set -- "$@" "$__dsh_url"
  done
  eval "$__dsh_code"' -- "$@"'
}

# __dsh_diff_trees PATTERNS new|'' CODE OLD NEW runs the code on each pair of files whose name matches none of the patterns.
function __dsh_diff_trees {
  local - IFS=$'\n' __dsh_name __dsh_pattern __dsh_folders='' __dsh_worst=0 __dsh_code="$3"
  set -f
  [ ! -d "$4" ] || __dsh_folders=old
  [ ! -d "$5" ] || __dsh_folders=${__dsh_folders}new
  [ -z "$__dsh_folders" ] || [ -z "$2" ] || [ -f "$4" ] || [ -f "$5" ] || __dsh_folders=oldnew
  [ "$__dsh_folders" = oldnew ] || { shift 3; eval "$__dsh_code"; return; }
  for __dsh_name in $({ ls -A -- "$4"; ls -A -- "$5"; } 2>/dev/null | sort -u); do
    for __dsh_pattern in $1; do case $__dsh_name in $__dsh_pattern) continue 2 ;; esac; done
    if [ -z "$2" ] && [ ! -e "$5/$__dsh_name" ]; then echo "Only in $4: $__dsh_name"; false
    elif [ -z "$2" ] && [ ! -e "$4/$__dsh_name" ]; then echo "Only in $5: $__dsh_name"; false
    else __dsh_diff_trees "$1" "$2" "$3" "${4%/}/$__dsh_name" "${5%/}/$__dsh_name"; fi
    __dsh_worst=$(($? > __dsh_worst ? $? : __dsh_worst))
  done
  return $__dsh_worst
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
function __dsh_unpack_or_copy {
  local __dsh_file __dsh_status=0
  for __dsh_file; do
    if [ "$(od -An -N2 -tx1 -- "$__dsh_file" 2>/dev/null)" = ' 1f 8b' ]; then zcat -- "$__dsh_file"; else cat -- "$__dsh_file"; fi || __dsh_status=1
  done
  return $__dsh_status
}

# Windows' own tar reads and writes zip files.
function __dsh_windows_tar {
  if [ -f "${SYSTEMROOT-}/System32/tar.exe" ]; then "$SYSTEMROOT/System32/tar.exe" "$@"; return; fi
  __dsh_fail "BusyBox cannot write a zip file, and Windows' own tar.exe is missing. Use python -m zipfile -c a.zip DIR, or unzip to read one"
}

function __dsh_zip {
  local __dsh_depth=--no-recursion __dsh_archive __dsh_word
  if command -v zip >/dev/null; then __dsh_run zip "$@"; return; fi
  while :; do
    case ${1-} in -*[!rq0-9]*) break ;; -*r*) __dsh_depth='' ;; -?*) ;; *) break ;; esac
    shift
  done
  case ${1-} in *.zip) __dsh_archive=$1 ;; *.*) __dsh_archive='' ;; *) __dsh_archive=${1-}.zip ;; esac
  for __dsh_word; do case $__dsh_word in -*) __dsh_archive='' ;; esac; done
  if [ $# -gt 1 ] && [ -n "$__dsh_archive" ] && [ ! -e "$__dsh_archive" ]; then shift; __dsh_windows_tar -a -c $__dsh_depth -f "$__dsh_archive" "$@"; return; fi
  __dsh_fail 'here zip only makes a new .zip file, with no option but -r and -q. For more: tar -a -cf a.zip --exclude=PATTERN DIR'
}
