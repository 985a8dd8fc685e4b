# shellcheck shell=bash
# For BusyBox's ash and for Git Bash.

# __dsh_note_lost_in_files CULPRIT FILE... judges each file by its start, and starts no process.
function __dsh_note_lost_in_files {
  local __dsh_culprit="$1" __dsh_file __dsh_start
  shift
  for __dsh_file; do
    { [ -f "$__dsh_file" ] && IFS='' read -r -n 500 -d $'\r' __dsh_start <"$__dsh_file" && [ -z "${__dsh_start:499}" ]; } || continue
    __dsh_tell note "$__dsh_file has CRLF line ends, and $__dsh_culprit drops the CR in this shell. If the lines are written to a file, run unix2dos on it."
    return
  done
}
