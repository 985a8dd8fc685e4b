# What follows guard.sh in a call. command/script.ts fills it in.
# shellcheck shell=bash disable=SC2034,SC2153,SC2317,SC2329

protection() {
  __dsh_protection() {
    dsh_pid="$PID" dsh_parent="$PARENT" dsh_start="$START" dsh_names="$NAMES" dsh_line="$LINE"
    folders="$FOLDERS" drive="$DRIVE" has_star="$HAS_STAR"
  }
}

# For a persistent shell, whose functions may hold the guard's word.
stand_down() {
  __dsh_judge() { :; }
}
