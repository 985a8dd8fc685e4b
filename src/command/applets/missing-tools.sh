# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254,SC2317
# Stand-ins for whole tools that BusyBox lacks, called as those in stand-ins.sh are.

function __dsh_for_column {
  shift
  cat -- "$@" | awk "$__dsh_width"'
    BEGIN {
      gap = "__dsh_opt_o" in ENVIRON ? ENVIRON["__dsh_opt_o"] : "  "
      for (marks = ENVIRON["__dsh_opt_s"]; match(marks, /^.'$'[\x80-\xbf]''*/); marks = substr(marks, RLENGTH + 1)) {
        mark = substr(marks, 1, RLENGTH)
        separator = separator (separator ? "|" : "") (mark ~ /[\\^]/ ? "\\" mark : RLENGTH == 1 ? "[" mark "]" : mark) }
      if (columns = split(ENVIRON["__dsh_opt_N"], parts, ",")) for (i = rows = 1; i <= columns; i++) most[i] = width(cell[1, i] = parts[i]) }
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

# One sed finds the places, and another copies the lines between two of them as they are.
# shellcheck disable=SC2059
function __dsh_for_csplit {
  local IFS=$'\n' __dsh_file="$2" __dsh_from=1 __dsh_to __dsh_count=0 __dsh_part __dsh_places __dsh_range
  __dsh_places=$(sed -En "\\"$'\002'"$__dsh_opt_pattern"$'\002=' -- "$__dsh_file") || return 1
  [ -n "$__dsh_opt_again" ] || __dsh_places=${__dsh_places%%$'\n'*}
  [ -n "$__dsh_opt_again$__dsh_places" ] || { echo 'csplit: match not found' >&2; return 1; }
  for __dsh_to in $__dsh_places ''; do
    __dsh_part=${__dsh_opt_f-xx}$(printf "${__dsh_opt_b-%0${__dsh_opt_n-2}d}" $__dsh_count)
    case $__dsh_to in 1) __dsh_range=d ;; '') __dsh_range=$__dsh_from,\$p ;; *) __dsh_range=$__dsh_from,$((__dsh_to - 1))p ;; esac
    if [ "$__dsh_range" = d ] && [ -n "${__dsh_opt_z-}" ]; then continue; fi
    sed -b -n "$__dsh_range" -- "$__dsh_file" >"$__dsh_part" || return 1
    [ -n "${__dsh_opt_s-}" ] || wc -c <"$__dsh_part"
    __dsh_from=$__dsh_to __dsh_count=$((__dsh_count + 1))
  done
}

function __dsh_for_numfmt {
  shift
  if [ $# = 0 ]; then cat; else printf '%s\n' "$@"; fi | awk -v unit="$__dsh_opt_to" -v field="${__dsh_opt_field-1}" -v padding="${__dsh_opt_padding-}" '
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
      printf("%s%" (padding ? padding : field > 1 || text ~ /^[ \t]/ ? length(text) : "") "s", line, scaled(text + 0) ENVIRON["__dsh_opt_suffix"])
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

# It tells the encoding and the line ends from the first 64 KB, as file does, but does not guess a text's language.
function __dsh_for_file {
  local __dsh_file
  shift
  [ $# != 0 ] || { echo 'file: missing operand' >&2; return 1; }
  for __dsh_file; do
    [ "$__dsh_file" = - ] && echo /dev/stdin || printf '%s\n' "$__dsh_file"
    if [ -d "$__dsh_file" ]; then __dsh_file=directory; else __dsh_file=$(od -An -v -tx1 -w65536 -N65536 -- "$__dsh_file" 2>/dev/null) || __dsh_file=missing; fi
    printf ' %s\n' "${__dsh_file# }"
  done | awk "$__dsh_width"'
    function is(mime, code, words) { type = mime; charset = code; return words }
    function binary(mime, words) { return is(mime, "binary", words) }
    function lineEnds(cr, lf,   text, ends, count, lines, most) {
      text = $0; if (gsub(cr lf, lf, text)) ends = ", CRLF"
      if (index(text, cr)) ends = ends ", CR"
      text = $0; gsub(cr lf, "", text); if (index(text, lf)) ends = ends ", LF"
      for (count = split($0, lines, cr "|" lf); count; count--) {
        if (length(lines[count]) > 900 && charset == "utf-8") gsub(/( [89ab].)+/, "", lines[count])
        if (length(lines[count]) > most) most = length(lines[count]) }
      most = int(most / length(lf))
      return (most > 300 ? ", with very long lines (" most ")" : "") (ends == ", LF" ? "" : ", with" (ends ? substr(ends, 2) : " no") " line terminators") }
    function describe(   words) {
      if ($0 == " directory") return binary("inode/directory", "directory")
      if ($0 == " missing") return is("", "", "cannot open `" name[count] "\047 (No such file or directory)")
      if ($0 == " ") return binary("inode/x-empty", "empty")
      if (/^ 1f 8b/) return binary("application/gzip", "gzip compressed data")
      if (/^ 50 4b 0[35]/) return binary("application/zip", "Zip archive data")
      if (/^ 89 50 4e 47/) return binary("image/png", "PNG image data")
      if (/^ ff d8 ff/) return binary("image/jpeg", "JPEG image data")
      if (/^ 47 49 46 38/) return binary("image/gif", "GIF image data")
      if (/^ 25 50 44 46 2d/) return binary("application/pdf", "PDF document")
      if (substr($0, 772, 15) == " 75 73 74 61 72") return binary("application/x-tar", "POSIX tar archive")
      if (/^ ff fe/) return is("text/plain", "utf-16le", "Unicode text, UTF-16, little-endian text") lineEnds(" 0d 00", " 0a 00")
      if (/^ fe ff/) return is("text/plain", "utf-16be", "Unicode text, UTF-16, big-endian text") lineEnds(" 00 0d", " 00 0a")
      if (/ (0[0-6ef]|1[0-9c-f]|7f)/) return binary("application/octet-stream", "data")
      if (!/ [89a-f]/) words = is("text/plain", "us-ascii", "ASCII")
      else if (!/ (c[01]|f[5-f])| [c-f]. [^89ab]| [ef]. .. [^89ab]| f. .. .. [^89ab]|(^| [0-7].| [cd]. ..| e. .. ..| f. .. .. ..) [89ab]/)
        words = is("text/plain", "utf-8", "Unicode text, UTF-8" (/^ ef bb bf/ ? " (with BOM)" : ""))
      else words = / (8[^5]|9)/ ? is("text/plain", "unknown-8bit", "Non-ISO extended-ASCII") : is("text/plain", "iso-8859-1", "ISO-8859")
      return words " text" lineEnds(" 0d", " 0a") (/ 1b/ ? ", with escape sequences" : "") }
    function wants(option) { return ("__dsh_opt_" option) in ENVIRON }
    NR % 2 { if (width(name[++count] = $0) > widest) widest = width($0); next }
    { said[count] = describe() }
    type && (wants("i") || wants("mime_type")) { said[count] = type (wants("i") || wants("mime_encoding") ? "; charset=" charset : ""); next }
    type && wants("mime_encoding") { said[count] = charset }
    END { for (i = 1; i <= count; i++) print (wants("b") ? "" : name[i] ":" sprintf("%" (widest - width(name[i]) + 1) "s", "")) said[i] }'
}

# The marks in a listed path sort a folder's files right after it.
function __dsh_for_tree {
  local IFS=$'\n' __dsh_pattern __dsh_tests='' __dsh_root __dsh_ignored="${__dsh_opt_I-}"
  set -f
  shift
  [ -n "${__dsh_opt_a-}" ] || __dsh_ignored=$__dsh_ignored'|.*'
  for __dsh_pattern in ${__dsh_ignored//|/$IFS}; do __dsh_tests=$__dsh_tests-name$IFS${__dsh_pattern%/}$IFS-o$IFS; done
  [ $# != 0 ] || set -- .
  for __dsh_root; do
    [ -d "$__dsh_root" ] || { printf '!%s\n' "$__dsh_root"; continue; }
    printf '=%s\n' "$__dsh_root"
    { cd -- "$__dsh_root" && find . -mindepth 1 ${__dsh_opt_L:+-maxdepth$IFS$__dsh_opt_L} \( $__dsh_tests -name '' \) -prune -o \
      -type d -exec stat -c %n/ {} + -o -print; } |
      awk -v first="${__dsh_opt_dirsfirst:+0}" '{ isFolder = sub(/\057$/, ""); gsub("/", "\002" first)
        if (!isFolder && first != "") { match($0, /[^\002]*$/); $0 = substr($0, 1, RSTART - 1) 1 substr($0, RSTART + 1) }
        print $0 "\001" isFolder }' | sort
  done | awk -v skip=${__dsh_opt_dirsfirst:-0} -v marks="${__dsh_opt_F:+/}" -v only="${__dsh_opt_d-}" -v quiet="${__dsh_opt_noreport-}" -v bar=$'│\xc2\xa0\xc2\xa0 ' '
    function counted(n, one, many) { return n + 0 " " (n == 1 ? one : many) }
    function finish(   i, more, indent) {
      for (i = count; i; i--) { last[i] = !more[depth[i]]; more[depth[i]] = 1; more[depth[i] + 1] = 0 }
      for (i = 1; i <= count; i++) {
        print indent[depth[i]] (last[i] ? "└── " : "├── ") name[i]
        indent[depth[i] + 1] = indent[depth[i]] (last[i] ? "    " : bar) }
      if (count) folders++
      count = 0 }
    /^[=!]/ { finish(); print substr($0, 2) (/^=/ ? marks : "  [error opening dir]"); if (/^!/) status = 2; next }
    { isFolder = /1$/; if (only && !isFolder) next
      depth[++count] = split(substr($0, 1, length($0) - 2), parts, "\002")
      name[count] = substr(parts[depth[count]], skip + 1) (isFolder ? marks : ""); folders += isFolder; files += !isFolder }
    END { finish(); if (!quiet) print "\n" counted(folders, "directory", "directories") (only ? "" : ", " counted(files, "file", "files")); exit status }'
}
