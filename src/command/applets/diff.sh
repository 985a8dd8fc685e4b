# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254

# Turns a unified diff with no context into the format that diff prints by default.
function __dsh_normal_diff {
  local __dsh_awk='
    function size(range) { return split(range, part, ",") > 1 ? part[2] + 0 : 1 }
    function lines(range,   n) { n = size(range); return n > 1 ? part[1] "," part[1] + n - 1 : part[1] }
    old > 0 && /^-/ { old--; print "< " substr($0, 2); next }
    new > 0 && /^[+]/ { new--; if (parted) print "---"; parted = 0; print "> " substr($0, 2); next }
    /^(---|[+][+][+]) / { next }
    /^@@ / {
      old = size(substr($2, 2)); new = size(substr($3, 2)); parted = old && new
      print lines(substr($2, 2)) (parted ? "c" : old ? "d" : "a") lines(substr($3, 2)); next }
    { print }'
  __dsh_with_cr 'awk "$__dsh_awk"'
}

# __dsh_diff_trees PATTERNS FLAGS HEADING CODE OLD NEW runs the code on each pair of files that differ, unless a name in
# their path matches a pattern. FLAGS may hold N, r and s, and b or w if a CR is ignored. BusyBox's own -r passes over a folder that only one side has.
function __dsh_diff_trees {
  local - IFS=$'\n' __dsh_tests='' __dsh_depth='' __dsh_pattern __dsh_entry __dsh_worst=0 __dsh_code="$4" __dsh_heading="$3" __dsh_flags="$2"
  set -f
  for __dsh_pattern in $1; do __dsh_tests=$__dsh_tests-name$IFS$__dsh_pattern$IFS-o$IFS; done
  case $2 in *r*) ;; *) __dsh_depth=-maxdepth${IFS}1 ;; esac
  shift 4
  if [ ! -d "$1" ] || [ ! -d "$2" ]; then eval "$__dsh_code" || __dsh_compare_ends "$1" "$2"; return; fi
  set -- "${1%/}" "${2%/}"
  for __dsh_entry in $({ __dsh_list_tree "$1" old; __dsh_list_tree "$2" new; } | sort | __dsh_pair_entries "$@"); do
    case $__dsh_entry in
      ./*) __dsh_diff_pair "$1${__dsh_entry:1}" "$2${__dsh_entry:1}" ;;
      Common*) printf '%s\n' "$__dsh_entry" ;;
      *) printf '%s\n' "$__dsh_entry"; false ;;
    esac
    __dsh_worst=$(($? > __dsh_worst ? $? : __dsh_worst))
  done
  return $__dsh_worst
}

# A CR shows only where the lines themselves reach the model. The first line of each file tells of the rest.
function __dsh_compare_ends {
  local __dsh_ended=$? __dsh_file __dsh_line __dsh_start __dsh_ends=''
  case $__dsh_ended$__dsh_flags in 1*[bw]* | [!1]*) return $__dsh_ended ;; esac
  for __dsh_file; do
    { [ -f "$__dsh_file" ] && IFS='' read -r -n 999 __dsh_line <"$__dsh_file" && [ -z "${__dsh_line:997}" ]; } || return 1
    IFS='' read -r -n 999 -d $'\r' __dsh_start <"$__dsh_file"
    if [ "$__dsh_start" = "${__dsh_line%$'\r'}" ]; then __dsh_ends=${__dsh_ends}r; else __dsh_ends=${__dsh_ends}n; fi
  done
  case $__dsh_ends in rn) ;; nr) set -- "$2" "$1" ;; *) return 1 ;; esac
  __dsh_tell note "$1 has CRLF line ends and $2 has LF, so to diff their lines differ. --strip-trailing-cr compares only the text"
  return 1
}

# Prints the path, the side, and a checksum or `folder`, with marks that sort a folder's files right after it.
function __dsh_list_tree {
  { cd -- "$1/" && find -L . -mindepth 1 $__dsh_depth \( $__dsh_tests -name '' \) -prune -o -type d -print -o -exec md5sum {} +; } |
    awk -v side="$2" '{ sum = /^[.]/ ? "folder" : $1; sub(/^[^.]*/, ""); gsub("/", "\002"); print $0 "\001" side "\001" sum }'
}

function __dsh_pair_entries {
  __dsh_old=$1 __dsh_new=$2 awk -F'\001' -v flags="$__dsh_flags" '
    function kind(side) { return ENVIRON["__dsh_" side] substr(path, 2) " is a " (sum[side] == "folder" ? "directory" : "regular file") }
    function finish(   side, name) {
      side = "old" in sum ? "new" in sum ? "" : "old" : "new"
      if (path == "" || (skipped != "" && index(path, skipped) == 1)) return
      if (side && flags !~ /N/) {
        name = path; sub(/.*\057/, "", name); skipped = path "/"
        print "Only in " ENVIRON["__dsh_" side] substr(path, 2, length(path) - length(name) - 2) ": " name }
      else if (side) { if (sum[side] != "folder") print path }
      else if ((sum["old"] == "folder") != (sum["new"] == "folder")) { print "File " kind("old") " while file " kind("new"); skipped = path "/" }
      else if (sum["old"] != "folder") { if (sum["old"] != sum["new"] || flags ~ /s/) print path }
      else if (flags !~ /r/) print "Common subdirectories: " ENVIRON["__dsh_old"] substr(path, 2) " and " ENVIRON["__dsh_new"] substr(path, 2) }
    { gsub("\002", "/", $1) }
    $1 != path { finish(); delete sum; path = $1 }
    { sum[$2] = $3 }
    END { finish() }'
}

function __dsh_diff_pair {
  local __dsh_line
  eval "$__dsh_code" | if IFS='' read -r __dsh_line; then
    case $__dsh_line in [FB]*) ;; *) printf '%s\n' "$__dsh_heading $1 $2" ;; esac
    printf '%s\n' "$__dsh_line"
    cat
  fi
}

# __dsh_side_by_side WIDTH all|'' OLD reads a unified diff with the whole file for its context.
function __dsh_side_by_side {
  awk -v total="$1" -v all="$2" -v file="$3" "$__dsh_width"'
    function pad(to) { for (; column - column % 8 + 8 <= to; column += 8 - column % 8) printf "\t"; for (; column < to; column++) printf " " }
    function half(text,   start, size) {
      for (start = column; match(text, /^.'$'[\x80-\xbf]''*/); text = substr(text, RLENGTH + 1)) {
        size = text ~ /^\t/ ? 8 - column % 8 : width(substr(text, 1, RLENGTH))
        if (column + size - start + (text ~ /^\t/) > most) break
        printf "%s", substr(text, 1, RLENGTH); column += size } }
    function row(left, sign, right) {
      column = 0; half(left)
      if (sign) { pad(int((most + second - 1) / 2)); printf "%s", sign; column++ }
      if (right != "") { pad(second); half(right) }
      print "" }
    function finish(   i) { for (i = 1; i <= olds || i <= news; i++) row(i > olds ? "" : old[i], i > olds ? ">" : i > news ? "<" : "|", i > news ? "" : new[i]); olds = news = 0 }
    BEGIN { second = int((total + 11) / 16) * 8; most = second - 3 < total - second ? second - 3 : total - second }
    NR < 4 { next }
    /^-/ { old[++olds] = substr($0, 2) }
    /^[+]/ { new[++news] = substr($0, 2) }
    /^ / { finish(); if (all) row(substr($0, 2), "", substr($0, 2)) }
    END { finish(); if (!NR && all) while ((getline line < file) > 0) row(line, "", line) }'
}

# __dsh_patch STRIP CODE FILE|'' PATCH. BusyBox's patch ends every line that it writes with LF, leaves a deleted
# file empty, and passes over git's renames.
function __dsh_patch {
  local - IFS=$'\n' __dsh_patcher="$2" __dsh_named="$3" __dsh_text __dsh_files="$3" __dsh_mixed __dsh_file
  set -f
  __dsh_text=$(cat -- "$4") || return 2
  case $__dsh_text in *$'\nrename from '* | *$'\ncopy from '* | *$'\nGIT binary patch'* | *$'\n'[-+][-+][-+]' "'*)
    __dsh_fail "this patch has git's renames, copies, binary data or quoted names, so it did not run. Use git apply"
    return ;;
  esac
  [ -n "$__dsh_files" ] || __dsh_files=$(printf '%s\n' "$__dsh_text" | __dsh_patched_names "$1")
  __dsh_mixed=$(__dsh_scan 'if (crlf && (crlf != lines || lone)) print name' $__dsh_files)
  [ -z "$__dsh_mixed" ] || __dsh_fail "patch would change the mixed line ends of $__dsh_mixed, so it did not run. Use git apply, or the edit tool" || return
  local __dsh_apply='printf "%s\n" "$__dsh_text" | eval "$__dsh_patcher \${__dsh_named:+\"\$__dsh_named\"}"'
  case $__dsh_patcher in *--dry-run*) eval "$__dsh_apply"; return ;; esac
  local __dsh_new=''
  for __dsh_file in $__dsh_files; do [ -s "$__dsh_file" ] || __dsh_new=$__dsh_new$__dsh_file$IFS; done
  __dsh_in_place ends, "${__dsh_opt_b-}" "$__dsh_apply" $__dsh_files || return
  # A new file has the line end of its first added line, unless the whole patch has been given CRLF.
  [ -z "$__dsh_new" ] || for __dsh_file in $(printf '%s\n' "$__dsh_text" | sed -b -n '/^+++ /{/\r$/d;h;n;n;/\r$/{x;p;};}' | __dsh_patched_names "$1"); do
    case $IFS$__dsh_new in *"$IFS${__dsh_named:-$__dsh_file}$IFS"*) __dsh_to_crlf "${__dsh_named:-$__dsh_file}" ;; esac
  done
  case $__dsh_text in *' /dev/null'* | *$'\t1970-01-01'* | *$'\t1969-12-31'*) ;; *) return 0 ;; esac
  for __dsh_file in $__dsh_files; do [ ! -f "$__dsh_file" ] || [ -s "$__dsh_file" ] || rm -- "$__dsh_file"; done
}

function __dsh_patched_names {
  awk -v strip="$1" '
    sub(/^(---|[+][+][+]) /, "") { sub(/\t.*/, ""); for (i = 0; i < strip; i++) sub(/^[^\057]*\057+/, ""); if (!seen[$0]++) print }'
}
