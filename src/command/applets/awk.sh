# shellcheck shell=sh disable=SC2016
# awk.ts adds these functions to a program, so that it counts characters as gawk does. BusyBox's awk counts bytes.

counting() {
  awk '
  function __dsh_length(s) { gsub(/[\x80-\xbf]/, "", s); return length(s) }
  function __dsh_index(s, t,   i) { i = index(s, t); return i ? __dsh_length(substr(s, 1, i)) : 0 }
  function __dsh_bytes(s, n,   i, part) {
    if (n < 1 || substr(s, 1, n + 1) !~ /[\x80-\xbf]/) return n
    for (n++; n > 0 && (part = substr(s, i + 1, n)) != ""; n -= __dsh_length(part)) i += n
    return i - (n == 0) }
  function __dsh_substr(s, m, n) {
    if (m < 1) m = 1
    s = substr(s, __dsh_bytes(s, int(m) - 1) + 1)
    return n == "" ? s : substr(s, 1, __dsh_bytes(s, int(n))) }
  function __dsh_field(s, left, width, most) {
    s = most < 0 ? s "" : __dsh_substr(s, 1, most)
    return sprintf("%" left (width + length(s) - __dsh_length(s)) "s", s) }
  function __dsh_matched(found) {
    if (!found) return 0
    RLENGTH = __dsh_length(substr(__dsh_text, RSTART, RLENGTH))
    return RSTART = __dsh_length(substr(__dsh_text, 1, RSTART - 1)) + 1 }
  '
}
