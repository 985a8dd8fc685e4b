# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254

# __dsh_sort_by KEYS CODE FILE... puts each key in front of its line, for the code to sort by. A key is the field and the
# character of its start and of its end, and its letters. A version becomes its name and then its whole, with the length
# in front of each number.
function __dsh_sort_by {
  local __dsh_keys="$1" __dsh_code="$2"
  shift 2
  [ "${1-}" != -- ] || shift
  awk -v keys="$__dsh_keys" '
    function past(fields,   at, size) {
      for (; fields > 0; fields--) {
        if (separator == "") { match(substr($0, at + 1), /^[ \t]*[^ \t]*/); at += RLENGTH }
        else at = (size = index(substr($0, at + 1), separator)) ? at + size : length($0) + 1 }
      return at }
    function start(field, flags,   at) { at = past(field - 1); return at + (flags ~ /b/ && match(substr($0, at + 1), /^[ \t]+/) ? RLENGTH : 0) }
    function version(text,   out, number) {
      for (; match(text, /[0-9]+/); text = substr(text, RSTART + RLENGTH)) {
        number = substr(text, RSTART, RLENGTH); sub(/^0+/, "", number)
        out = out letters(substr(text, 1, RSTART - 1)) sprintf("%02d", length(number)) number }
      return out letters(text) "00" }
    function letters(text) { gsub(/[^A-Za-z~]/, "{&", text); gsub(/~/, "!", text); return text "#" }
    BEGIN { count = split(keys, key, " "); separator = ENVIRON["__dsh_opt_t"] }
    { for (i = 1; i <= count; i++) {
        split(key[i], part, ",")
        from = start(part[1], part[5]) + part[2] - 1
        to = !part[3] ? length($0) : part[4] ? start(part[3], part[5]) + part[4] : past(part[3]) - (separator != "")
        name = text = to > from ? substr($0, from + 1, to - from) : ""
        if (part[5] ~ /V/) { sub(/([.][A-Za-z~][A-Za-z0-9~]*)+$/, "", name); text = version(name) " " version(text) }
        if (part[5] ~ /n/) { match(text, /^[ \t]*-?[0-9]*[.]?[0-9]*/); text = substr(text, 1, RLENGTH) }
        digits = part[5] ~ /n/ ? text : ""; sub(/^[-0 \t]+/, "", digits); sub(/[.].*/, "", digits)
        printf "%s\001%s\001", text, digits }
      print "\002" $0 }' "$@" | __dsh_with_cr "$__dsh_code" | sed -b $'s/^[^\002]*\002//'
}

# __dsh_check_order TOOL FILE SORT_OPTION... Only a real file can be read twice.
function __dsh_check_order {
  local __dsh_tool="$1" __dsh_file="$2"
  shift 2
  case $__dsh_file in /dev/*) return 0 ;; esac
  [ ! -f "$__dsh_file" ] || sort -s "$@" -- "$__dsh_file" | cmp -s - <(awk 1 "$__dsh_file") ||
    __dsh_tell note "$__dsh_file is not sorted, so $__dsh_tool may have missed lines that belong together. Sort both inputs first"
}
