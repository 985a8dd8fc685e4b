# shellcheck shell=sh disable=SC2016
# awk-program.ts adds those of these awk functions that a program needs, and fills in the words in capitals.
: '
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
function __dsh_matched(found) {
  if (!found) return 0
  RLENGTH = __dsh_length(substr(__dsh_text, RSTART, RLENGTH))
  return RSTART = __dsh_length(substr(__dsh_text, 1, RSTART - 1)) + 1 }
function __dsh_groups(found, marked, count, groups,   parts, i) {
  delete groups
  if (found) for (split(marked, parts, "\001"); i < count; i++) groups[i + 0] = parts[i + 2]
  return __dsh_matched(found) }
function __dsh_split(s, parts, nothing,   n, size) {
  delete parts
  for (s = s ""; s != ""; s = substr(s, size + 1)) parts[++n] = substr(s, 1, size = __dsh_bytes(s, 1))
  return n + 0 }
function __dsh_asorti(source, keys,   n, key, gap, i, j) {
  delete keys
  for (key in source) keys[++n] = key ""
  for (gap = int(n / 2); gap; gap = int(gap / 2)) for (i = gap + 1; i <= n; i++) {
    key = keys[i]
    for (j = i; j > gap && keys[j - gap] "" > key ""; j -= gap) keys[j] = keys[j - gap]
    keys[j] = key }
  return n + 0 }
function __dsh_cased(s, isUpper,   i, small, large) {
  if (s !~ /CASED_LETTER/) return s
  if (s ~ /UNKNOWN_LETTER/) { print "awk: this awk cannot change the case of a letter in " s ". Use Python" | "cat >&2"; exit 2 }
  split("SMALL_LETTERS", small, " "); split("CAPITALS", large, " ")
  for (i in small) if (index(s, isUpper ? small[i] : large[i])) gsub(isUpper ? small[i] : large[i], isUpper ? large[i] : small[i], s)
  return s }
# Here a time lies between 1970 and 2038, but the calendar repeats after 28 years, and after 400.
function __dsh_mktime(time,   rounds) {
  rounds = int((substr(time, 1, 4) - 2000) / 28)
  return mktime((substr(time, 1, 4) - 28 * rounds) substr(time, 5)) + rounds * 883612800 }
function __dsh_strftime(format, time) {
  if (time >= 86400) return strftime(format, time)
  time += 12622780800; gsub(/%Y/, strftime("%Y", time) - 400, format)
  return strftime(format, time) }
# To BusyBox, INFO is infinite and 0x1A is 26.
function __dsh_decimal(s) { return s ~ /^[ \t]*[-+]?([iInN]|0[xX])/ ? 0 : s }
# In gawk a backslash stands for itself, unless it is one of four or comes before an ampersand.
function __dsh_replacement(s,   out, i) {
  for (; i = index(s, "\\"); s = substr(s, i + 1)) {
    out = out substr(s, 1, i - 1); s = substr(s, i); i = 1
    if (substr(s, 1, 4) == "\\\\\\\\" || substr(s, 1, 4) == "\\\\\\&") { out = out substr(s, 1, 4); i = 4 }
    else if (substr(s, 1, 3) == "\\\\&" || substr(s, 1, 2) == "\\&") { out = out substr(s, 1, 2); i = 2 }
    else out = out "\\\\" }
  return out s }

function __dsh_format(given, format, VALUES,   list, n, i, at, out, kind, shape, value, size) {
  if (!index(format, "%")) return format
  if (!(format in __dsh_formats)) __dsh_read_format(format)
  if (__dsh_formats[format, "wants"] > given) { print "awk: not enough arguments for the format " format | "cat >&2"; exit 2 }
  if (!((format, "slow") in __dsh_formats) && (AS_ONE_TEXT) !~ /[\x80-\xff]/) return sprintf(format, VALUES)
  INTO_LIST
  for (n = __dsh_formats[format]; ++i <= n;) {
    out = out __dsh_formats[format, i, "before"]; kind = __dsh_formats[format, i, "kind"]; shape = __dsh_formats[format, i]
    while (index(shape, "*")) sub(/[*]/, int(list[++at]), shape)
    if (kind == "%") { out = out "%"; continue }
    value = list[++at]
    split(shape, size, ".")
    if (kind != "s" && kind != "c") { out = out __dsh_number(shape, kind, value, 2 in size ? size[2] + 0 : 6); continue }
    value = kind == "c" ? __dsh_character(value) : 2 in size ? __dsh_substr(value, 1, size[2] + 0) : value ""
    gsub(/[^0-9]/, "", size[1])
    out = out sprintf("%" (shape ~ /-/ ? "-" : "") (size[1] + length(value) - __dsh_length(value)) "s", value) }
  return out __dsh_formats[format, "rest"] }
function __dsh_read_format(format,   rest, n, start, size) {
  start = RSTART; size = RLENGTH
  for (rest = format; match(rest, /%[-+ #0-9.*\047]*l*[a-zA-Z%]/); rest = substr(rest, RSTART + RLENGTH)) {
    __dsh_formats[format, ++n] = substr(rest, RSTART + 1, RLENGTH - 2); gsub(/[l\047]/, "", __dsh_formats[format, n])
    __dsh_formats[format, n, "before"] = substr(rest, 1, RSTART - 1)
    __dsh_formats[format, "wants"] += index("cdiouxXeEfFgGs", __dsh_formats[format, n, "kind"] = substr(rest, RSTART + RLENGTH - 1, 1)) > 0 }
  if (format ~ /[*]|%[-+ #0-9.]*[cefgEGl\047]|%$/) __dsh_formats[format, "slow"]
  __dsh_formats[format] = n; __dsh_formats[format, "rest"] = rest; RSTART = start; RLENGTH = size }
# The C library of Windows writes three digits of exponent.
function __dsh_number(shape, kind, value, digits,   text) {
  text = sprintf("%" shape kind, kind == "f" ? __dsh_rounded(value, digits) : value)
  if (text !~ /[eE][-+]0[0-9][0-9]/) return text
  text = gensub(/([eE][-+])0/, "\\1", 1, text)
  return shape !~ /^[-+ #0]*[1-9]/ || text !~ /^ | $/ ? text : shape ~ /-/ ? text " " : " " text }
# It also rounds a half up, where that of GNU takes the even digit. The fraction is cut in two, so that both products are exact.
function __dsh_rounded(value, digits,   size, scale, high, whole, over) {
  size = value < 0 ? -value : value + 0; scale = substr("10000000", 1, digits + 1) + 0
  if (digits > 7 || size * scale > 1e15) return value
  high = int((size - int(size)) * 67108864) / 67108864
  whole = int(size) * scale + int(high * scale)
  over = high * scale - int(high * scale) - 0.5 + (size - int(size) - high) * scale
  if (over < -0.1 || over > 0.1) return value
  whole += (over > 0 || (over == 0 && whole % 2)) ? 0.75 : 0.25
  return (value < 0 ? -whole : whole) / scale }
function __dsh_character(code,   tail, limit) {
  if (code != code + 0 || code !~ /^[0-9]/) return __dsh_substr(code, 1, 1)
  for (limit = 128; code >= limit; limit = limit == 128 ? 32 : limit / 2) { tail = sprintf("%c", 128 + code % 64) tail; code = int(code / 64) }
  return sprintf("%c", (256 - 2 * limit) + code) tail }

# A pattern whose only doubt is a lone dot is not worth a question to the plugin.
function __dsh_pattern(pattern, use,   rest, file, line, answer) {
  if ((pattern, use) in __dsh_patterns) return __dsh_patterns[pattern, use]
  answer = rest = pattern ""
  gsub(/\\[^A-Za-z<>]|[.][*]/, "", rest)
  if (use == "separator" ? __dsh_length(pattern) == 1 : pattern == "") return pattern
  if (pattern != "" && rest !~ /[.\\]|[[][:^]|[[].*[\x80-\xff]|[\x80-\xff][*+?{]/) return __dsh_patterns[pattern, use] = answer
  if (pattern !~ /[[\\]|[.\x80-\xff][*+?{]/ && gsub(/[.]/, "[^\x80-\xbf][\x80-\xbf]*", answer)) return __dsh_patterns[pattern, use] = answer
  # On Windows only system() hands on the descriptor of the channel, so the answer comes in a file.
  "busybox mktemp" | getline file; close("busybox mktemp")
  system("busybox ash -c " __dsh_quoted("ASK_FOR_PATTERN") " awk " __dsh_quoted(__dsh_quoted(pattern)) " " use " " __dsh_quoted(file))
  for (answer = ""; file && (getline line < file) > 0;) answer = answer "\n" line
  close(file); system("busybox rm -f " __dsh_quoted(file))
  if (answer == "") exit 2
  return __dsh_patterns[pattern, use] = substr(answer, 2) }
function __dsh_quoted(text) { gsub(/\047/, "\047\"\047\"\047", text); return "\047" text "\047" }
'
