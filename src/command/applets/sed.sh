# shellcheck shell=bash disable=SC2016,SC2086,SC2154,SC2034,SC2254,SC2317

# __dsh_edit_records CODE FILE... is for sed's -z.
function __dsh_edit_records {
  local __dsh_sed="$1" __dsh_file __dsh_ended=0
  shift
  for __dsh_file; do
    [ -f "$__dsh_file" ] || { echo "sed: can't read $__dsh_file: No such file or directory" >&2; __dsh_ended=2; continue; }
    ! grep -q $'\xff' -- "$__dsh_file" || __dsh_fail 'here sed -z cannot edit binary data or UTF-16. Use Python' || return
    { tr '\n\0' '\377\n' <"$__dsh_file" | eval "$__dsh_sed" | tr '\377\n' '\n\0' >"$__dsh_file.z.dsh-$$" && cat -- "$__dsh_file.z.dsh-$$" >"$__dsh_file"; } || __dsh_ended=4
    rm -f -- "$__dsh_file.z.dsh-$$"
  done
  return $__dsh_ended
}

# __dsh_on_copy CODE [FILE] prints what code that edits in place would make of the file.
function __dsh_on_copy {
  local __dsh_editor="$1" __dsh_copy __dsh_ended
  __dsh_copy=$(mktemp) || __dsh_fail 'this needs a temp file, and none could be made' || return
  if cat -- "${2--}" >"$__dsh_copy"; then set -- "$__dsh_copy"; eval "$__dsh_editor" && cat -- "$1"; else (exit 2); fi
  __dsh_ended=$?
  rm -f -- "$__dsh_copy"
  return $__dsh_ended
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
