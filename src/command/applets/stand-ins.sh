# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254,SC2317
# Stand-ins for the options that BusyBox lacks. A command is sent only those that it needs.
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

# __dsh_telling NAME VALUE WORD... exports one of our variables for the length of a call.
function __dsh_telling {
  local "$1=$2"
  export "${1?}"
  shift 2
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

# __dsh_up_to_match COUNT CONTEXT 1|0 cuts the output of `grep -n` behind the context of that match. With 0 the numbers go.
function __dsh_up_to_match {
  local __dsh_awk='
    found == most { if (after-- <= 0 || $0 == "--") { after = 0; next } sub(/^[0-9]+[-:]/, ($1 + 0) "-") }
    found < most && /^[0-9]+:/ { found++ }
    { if (!numbers) sub(/^[0-9]+[-:]/, ""); print }'
  __dsh_with_cr "awk -F'[-:]' -v most=$1 -v after=$2 -v numbers=$3 -v found=0"' "$__dsh_awk"'
}

function __dsh_take_bytes { [ "$1" = 0 ] || dd bs="$1" count=1 iflag=fullblock status=none; }
# Only a byte at a time does `read` keep the CR of a CRLF.
function __dsh_take_lines {
  local __dsh_left="$1" __dsh_byte __dsh_line=''
  while [ $__dsh_left != 0 ] && IFS='' read -r -d '' -n 1 __dsh_byte; do
    case $__dsh_byte in
      '') printf '%s\0' "$__dsh_line" ;;
      $'\n') printf '%s\n' "$__dsh_line"; __dsh_left=$((__dsh_left - 1)) ;;
      *) __dsh_line=$__dsh_line$__dsh_byte; continue ;;
    esac
    __dsh_line=''
  done
  printf %s "$__dsh_line"
}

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

# Leaves out the lines of a list of checksums whose file is not there.
function __dsh_sums_of_present {
  local __dsh_sum __dsh_file
  cat -- "$@" | while read -r __dsh_sum __dsh_file || [ -n "$__dsh_sum" ]; do
    [ ! -e "${__dsh_file#\*}" ] || printf '%s  %s\n' "$__dsh_sum" "${__dsh_file#\*}"
  done
}

function __dsh_for_date {
  local __dsh_line __dsh_status=0
  cat -- "$__dsh_opt_f" | {
    while IFS='' read -r __dsh_line || [ -n "$__dsh_line" ]; do eval "__dsh_late $1"' -d "$__dsh_line"' || __dsh_status=1; done
    exit $__dsh_status
  }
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

# GNU's tools write a short output at once, so tee has saved it all when a reader such as head leaves. BusyBox's may write
# line by line. So tee is given a moment more, and as much room as a pipe has on Linux.
function __dsh_for_tee {
  local __dsh_code="$1" __dsh_status=0
  shift
  eval "$__dsh_code"' -- "$@"' | { cat || timeout 1 head -c 65536 >/dev/null || :; } || __dsh_status=$?
  case $__dsh_status:$* in 141:/dev/* | 141:) ;; 141:*) __dsh_tell note "the command after tee stopped reading, so $* may lack the rest" ;; esac
  return $__dsh_status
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

# For -L, and for -w beside -m. Each count reads the file anew.
function __dsh_for_wc {
  local __dsh_file __dsh_counts
  shift
  [ $# != 0 ] || { __dsh_with_files __dsh_for_wc '' /dev/stdin | sed 's/ [^0-9].*//'; return; }
  for __dsh_file; do
    wc -c -- "$__dsh_file" >/dev/null || continue
    __dsh_counts=$([ -z "${__dsh_opt_l-}" ] || wc -l <"$__dsh_file"
      [ -z "${__dsh_opt_w-}" ] || __dsh_count_words w <"$__dsh_file"
      [ -z "${__dsh_opt_m-}" ] || wc -m <"$__dsh_file"
      [ -z "${__dsh_opt_c-}" ] || wc -c <"$__dsh_file"
      [ -z "${__dsh_opt_L-}" ] || expand <"$__dsh_file" | awk "$__dsh_width"' width($0) > most { most = width($0) } END { print most + 0 }')
    printf '%s\t%s\n' "${__dsh_counts//$'\n'/ }" "$__dsh_file"
  done | awk -F'\t' -v files=$# -v longest="${__dsh_opt_L-}" '
    { print $1, $2; count = split($1, n, " ")
      for (i = 1; i <= count; i++) sum[i] = longest && i == count ? (n[i] > sum[i] ? n[i] : sum[i]) : sum[i] + n[i] }
    END { for (i = 1; files > 1 && i <= count; i++) printf "%d %s", sum[i], (i == count ? "total\n" : ""); exit NR < files }'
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

# __dsh_split_at SEPARATOR FILE WORD... gives xargs a NUL for each separator.
function __dsh_split_at {
  local __dsh_separator="$1" __dsh_file="$2"
  shift 2
  case $__dsh_separator in '\n') cat -- "$__dsh_file" | tr -d '\r' ;; *) cat -- "$__dsh_file" ;; esac | tr -- "$__dsh_separator" '\0' | "$@"
}

# __dsh_by_lines COUNT FILE WORD... runs xargs on so many lines at a time. A line that ends in a blank goes on.
function __dsh_by_lines {
  local __dsh_count="$1" __dsh_file="$2" __dsh_lines __dsh_status=0
  shift 2
  cat -- "$__dsh_file" | awk -v count="$__dsh_count" '
    /[^ \t]/ { lines = lines " " $0; if (!/[ \t]$/ && ++n % count == 0) { print lines; fflush(); lines = ""; calls++ } }
    END { if (lines != "" || !calls) print lines }' | {
    while IFS='' read -r __dsh_lines; do
      printf '%s\n' "$__dsh_lines" | "$@" || { __dsh_status=$?; [ $__dsh_status = 123 ] || break; }
    done
    exit $__dsh_status
  }
}
