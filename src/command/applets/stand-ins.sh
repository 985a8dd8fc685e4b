# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254,SC2317
# Stand-ins for the options and tools that BusyBox lacks. A command is sent only those that it needs.
# __dsh_for_TOOL CODE OPERAND... has the tool's code with the options that BusyBox knows. The value of each option is in
# __dsh_opt_NAME, with a line for each time that it was given.

# An awk function for the columns that a text takes on screen.
__dsh_width=$'function width(s,   wide) {
  wide = gsub(/[\xe3-\xed\xf0][\x80-\xbf]+|\xef(\xbc|[\xa4-\xab\xb8\xb9])[\x80-\xbf]|\xef\xbd[\x80-\xa0]|\xe2(\x9c\x85|\x9d\x8c)/, "", s)
  gsub(/[\x80-\xbf]/, "", s)
  return 2 * wide + length(s) }'

# __dsh_with_files WORD... gives a Windows program, or a tool that needs one, a file for each pipe that it is to read by name.
function __dsh_with_files {
  local __dsh_word __dsh_folder __dsh_file __dsh_ended=0
  __dsh_folder=$(mktemp -d) || __dsh_fail 'this program cannot open a pipe by name, and no temp file could be made for it' || return
  for __dsh_word; do
    case $__dsh_word in /dev/stdin | /dev/fd/* | -*=/dev/stdin | -*=/dev/fd/*)
      __dsh_file=$__dsh_folder/${__dsh_word##*/}
      case $__dsh_word in *stdin) cat ;; *) cat "/dev/${__dsh_word##*/dev/}" ;; esac >>"$__dsh_file"
      __dsh_word=${__dsh_word%/dev/*}$__dsh_file ;;
    esac
    set -- "$@" "$__dsh_word"
    shift
  done
  "$@" || __dsh_ended=$?
  rm -rf -- "$__dsh_folder"
  return $__dsh_ended && :
}

# __dsh_writing_to FILE WORD...
function __dsh_writing_to {
  local __dsh_output="$1"
  export __dsh_output
  shift
  "$@" || return $? && :
}

# __dsh_but_output cat|grep CODE FILE... An empty input stands in for the output, so that grep still prints names.
function __dsh_but_output {
  local - IFS=$'\n' __dsh_tool="$1" __dsh_code="$2" __dsh_file __dsh_same=''
  shift 2
  set -f
  for __dsh_file; do
    case $__dsh_file in *"${__dsh_output##*[/\\]}") [ ! "$__dsh_file" -ef "$__dsh_output" ] || __dsh_same=$__dsh_file ;; esac
  done
  if [ -z "$__dsh_same" ] || { [ "$__dsh_tool:$1" = "cat:$__dsh_same" ] && [ ! -s "$1" ]; }; then eval "$__dsh_code"; return; fi
  # shellcheck disable=SC2046
  set -- $(printf '%s\n' "$@" | grep -vxF -e "$__dsh_same") /dev/null
  eval "$__dsh_code"
  echo "$__dsh_tool: $__dsh_same: input file is also the output" >&2
  [ "$__dsh_tool" = cat ] && return 1 || return 2
}

function __dsh_for_column {
  shift
  cat -- "$@" | awk "$__dsh_width"'
    BEGIN {
      gap = "__dsh_opt_o" in ENVIRON ? ENVIRON["__dsh_opt_o"] : "  "
      for (marks = ENVIRON["__dsh_opt_s"]; match(marks, /^.'$'[\x80-\xbf]''*/); marks = substr(marks, RLENGTH + 1)) {
        mark = substr(marks, 1, RLENGTH)
        separator = separator (separator ? "|" : "") (mark ~ /[\\^]/ ? "\\" mark : RLENGTH == 1 ? "[" mark "]" : mark) } }
    !("__dsh_opt_t" in ENVIRON) { if (/[^ \t]/ && width(item[++items] = $0) > widest) widest = width($0); next }
    END { step = widest - widest % 8 + 8; across = int((ENVIRON["__dsh_opt_c"] + 0 ? ENVIRON["__dsh_opt_c"] : 80) / step)
      down = across ? int((items + across - 1) / across) : items
      for (row = 1; row <= down; row++) for (i = row; i <= items; i += down) {
        printf "%s", item[i] (i + down > items ? "\n" : "")
        if (i + down <= items) for (at = width(item[i]); at < step; at += 8 - at % 8) printf "\t" } }
    /[^ \t]/ {
      count = split($0, parts, separator ? separator : " "); rows++
      if (count > columns) columns = count
      for (i = 1; i <= count; i++) if (width(cell[rows, i] = parts[i]) > most[i]) most[i] = width(parts[i]) }
    END { for (row = 1; row <= rows; row++) for (i = 1; i <= columns; i++) {
      blanks = sprintf("%" (most[i] - width(cell[row, i])) "s", "")
      if (index("," ENVIRON["__dsh_opt_R"] ",", "," i ",")) printf "%s", blanks cell[row, i]; else printf "%s", cell[row, i] (i < columns ? blanks : "")
      printf "%s", (i < columns ? gap : "\n") } }'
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

# The added line break lets awk tell whether the text ends in one.
function __dsh_for_envsubst {
  { cat; echo; } | __dsh_opt_names=${2-} __dsh_with_cr 'awk "$__dsh_substitute"'
}
__dsh_substitute='{
  if (NR > 1) print ""
  for (rest = $0; match(rest, /[$]([A-Za-z_][A-Za-z0-9_]*|[{][A-Za-z_][A-Za-z0-9_]*[}])/); rest = substr(rest, RSTART + RLENGTH)) {
    name = text = substr(rest, RSTART, RLENGTH); gsub(/[${}]/, "", name); names = ENVIRON["__dsh_opt_names"]
    if (names == "" || names ~ ("[$][{]?" name "([^A-Za-z0-9_]|$)")) text = ENVIRON[name]
    printf "%s%s", substr(rest, 1, RSTART - 1), text }
  printf "%s", rest }'

# __dsh_up_to_stranger TOOL ALPHABET [FILE]
function __dsh_up_to_stranger {
  cat -- "${3--}" | awk -v tool="$1" -v stranger="[^$2=]" '
    match($0, stranger) { print substr($0, 1, RSTART - 1); print tool ": invalid input" | "cat >&2"; exit 1 }
    { print }'
}

function __dsh_for_cat {
  local __dsh_code="$1" __dsh_squeeze='/^$/{N;/^\n$/D;}' __dsh_tabs='s/\t/^I/g;' __dsh_ends='s/\r$/^M/;s/$/$/'
  shift
  cat -- "$@" | sed -b "${__dsh_opt_T:+$__dsh_tabs}${__dsh_opt_s:+$__dsh_squeeze}" |
    if [ -n "${__dsh_opt_n-}${__dsh_opt_b-}" ]; then __dsh_with_cr "$__dsh_code"; else eval "$__dsh_code"; fi |
    if [ -n "${__dsh_opt_E-}" ] && [ -z "${__dsh_opt_A-}${__dsh_opt_e-}" ]; then { cat; echo; } | sed -b "\$!{$__dsh_ends;}" | head -c -1; else cat; fi
}

# BusyBox's --parents makes no folder with a Chinese name.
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

function __dsh_for_date {
  local __dsh_line __dsh_status=0
  cat -- "$__dsh_opt_f" | {
    while IFS='' read -r __dsh_line || [ -n "$__dsh_line" ]; do eval "__dsh_late $1"' -d "$__dsh_line"' || __dsh_status=1; done
    exit $__dsh_status
  }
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
  local __dsh_word __dsh_previous='' __dsh_before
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
}

# Prints the name of a file that has that time.
function __dsh_file_from {
  local __dsh_file="${TMPDIR:-/tmp}/.dsh-time-${1//[!A-Za-z0-9-]/_}"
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

# Windows lets a folder take the place of a file.
function __dsh_for_mv {
  local __dsh_code="$1" __dsh_end="${__dsh_opt_t-}" __dsh_left=$(($# - 1)) __dsh_file __dsh_to
  shift
  [ -n "$__dsh_end" ] || { for __dsh_end; do :; done; __dsh_left=$(($# - 1)); }
  for __dsh_file; do
    if [ $((__dsh_left--)) -le 0 ] || [ ! -d "$__dsh_file" ]; then continue; fi
    __dsh_file=${__dsh_file%/} __dsh_to=$__dsh_end
    [ ! -d "$__dsh_end" ] || __dsh_to=$__dsh_end/${__dsh_file##*/}
    [ ! -f "$__dsh_to" ] || { echo "mv: cannot overwrite non-directory '$__dsh_to' with directory '$__dsh_file'" >&2; return 1; }
  done
  eval "$__dsh_code"' -- "$@"'
}

function __dsh_for_nc {
  local __dsh_code
  __dsh_fitted eval ': >/dev/tcp/"$2"/"$3"' && eval "$__dsh_code"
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

# BusyBox adds up a fractional step, and so can pass the last number.
function __dsh_for_seq {
  local __dsh_code="$1"
  shift
  case ${__dsh_opt_f+.}${__dsh_opt_w+.}$* in *.*) ;; *) eval "$__dsh_code"' -- "$@"'; return ;; esac
  seq -- "$@" >/dev/null || return
  __dsh_late awk -v words="$*" '
    function digits(word) { return index(word, ".") ? length(word) - index(word, ".") : 0 }
    BEGIN {
      count = split(words, word, " "); last = word[count]; first = count > 1 ? word[1] : 1; step = count > 2 ? word[2] : 1
      format = "." (digits(first) > digits(step) ? digits(first) : digits(step)) "f"
      if ("__dsh_opt_w" in ENVIRON) format = "0" length(sprintf("%" format, length(int(first)) > length(int(last)) ? first : last)) format
      format = "__dsh_opt_f" in ENVIRON ? ENVIRON["__dsh_opt_f"] : "%" format
      for (i = 0; i <= (last - first) / step + 1e-9; i++) {
        printf "%s", (i ? "__dsh_opt_s" in ENVIRON ? ENVIRON["__dsh_opt_s"] : "\n" : ""); printf format, first + i * step }
      if (i) print "" }'
}

# For sed's `l`.
function __dsh_spell_bytes {
  od -An -v -tu1 | awk '
    function end() { print line "$"; line = "" }
    { for (i = 1; i <= NF; i++) {
      if ($i == 10) { end(); continue }
      text = $i == 92 ? "\\\\" : $i > 6 && $i < 14 ? "\\" substr("abtnvfr", $i - 6, 1) : sprintf($i > 31 && $i < 127 ? "%c" : "\\%03o", $i + 0)
      if (length(line text) > 69) { print line "\\"; line = "" }
      line = line text } }
    END { if (line != "") end() }'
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

# GNU's tools write a short output at once, so tee has saved it all when a reader such as head leaves. BusyBox's may write
# line by line. So tee is given a moment more, and as much room as a pipe has on Linux.
function __dsh_for_tee {
  local __dsh_code="$1" __dsh_status=0
  shift
  eval "$__dsh_code"' -- "$@"' | { cat || timeout 1 head -c 65536 >/dev/null || :; } || __dsh_status=$?
  case $__dsh_status:$* in 141:/dev/* | 141:) ;; 141:*) __dsh_tell note "the command after tee stopped reading, so $* may lack the rest" ;; esac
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

function __dsh_for_unexpand {
  local __dsh_file __dsh_status=0
  shift
  [ $# != 0 ] || set -- -
  for __dsh_file; do { cat -- "$__dsh_file" && echo; } | __dsh_with_cr 'awk "$__dsh_make_tabs"' || __dsh_status=1; done
  return $__dsh_status
}
# It fails on no input, since even an empty file comes with a line break.
__dsh_make_tabs='
  BEGIN { size = "__dsh_opt_t" in ENVIRON ? ENVIRON["__dsh_opt_t"] : 8
    all = ("__dsh_opt_t" in ENVIRON || "__dsh_opt_a" in ENVIRON) && !("__dsh_opt_first_only" in ENVIRON) }
  { line = NR > 1 ? "\n" : ""; at = 0
    for (rest = $0; match(rest, all ? "[ \t]+" : "^[ \t]+"); rest = substr(rest, RSTART + RLENGTH)) {
      line = line substr(rest, 1, RSTART - 1); from = at += RSTART - 1; blanks = ""
      for (i = RSTART; i < RSTART + RLENGTH; i++) {
        at += substr(rest, i, 1) == " " ? 1 : size - at % size
        if (at % size) blanks = blanks " "; else { sub(/ *$/, "", blanks); blanks = blanks "\t" } }
      line = line (from && substr(rest, RSTART, RLENGTH) == " " ? " " : blanks) }
    printf "%s", line rest }
  END { exit !NR }'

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
