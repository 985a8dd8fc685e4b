# shellcheck shell=sh disable=SC2016
# awk programs that stand in for tools which BusyBox lacks. absent.ts gives them their variables.

column() {
  awk '
  function width(s,   wide) {
    wide = gsub(/[\xe3-\xed\xf0][\x80-\xbf]+|\xef(\xbc|[\xa4-\xab\xb8\xb9])[\x80-\xbf]|\xef\xbd[\x80-\xa0]|\xe2(\x9c\x85|\x9d\x8c)/, "", s)
    gsub(/[\x80-\xbf]/, "", s)
    return 2 * wide + length(s) }
  /[^ \t]/ {
    count = split($0, parts, separator); rows++
    if (count > columns) columns = count
    for (i = 1; i <= count; i++) if (width(cell[rows, i] = parts[i]) > most[i]) most[i] = width(parts[i]) }
  END { for (row = 1; row <= rows; row++) {
    for (i = 1; i < columns; i++) printf("%s%" (most[i] - width(cell[row, i])) "s%s", cell[row, i], "", gap)
    print cell[row, columns] } }
  '
}

numfmt() {
  awk '
  function up(n) { return n > int(n) ? int(n) + 1 : n }
  function scaled(n,   power, tenths) {
    while (n >= base) { n /= base; power++ }
    tenths = power && n < 10 ? up(n * 10) : up(n) * 10
    if (tenths >= base * 10) { tenths /= base; power++ }
    return power ? sprintf(tenths < 100 ? "%.1f" : "%d", tenths / 10) substr("KMGTPE", power, 1) letter : n }
  { rest = $0; line = ""
    for (i = 1; i < field && match(rest, /^[ \t]*[^ \t]+[ \t]/); i++) { line = line substr(rest, 1, RLENGTH - 1) " "; rest = substr(rest, RLENGTH + 1) }
    if (i < field) { print line rest; next }
    match(rest, /^[ \t]*[^ \t]*/); text = substr(rest, 1, RLENGTH); rest = substr(rest, RLENGTH + 1)
    if (text !~ /^[ \t]*[0-9]+$/) { print "numfmt: not a whole number: " text | "cat >&2"; exit 2 }
    printf("%s%" (field > 1 || text ~ /^[ \t]/ ? length(text) : "") "s", line, scaled(text + 0) suffix)
    gsub(/\t/, " ", rest); print rest }
  '
}
