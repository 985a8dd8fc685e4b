# What follows guard.sh in a call. command/script.ts fills it in.
# shellcheck shell=bash disable=SC2034,SC2153,SC2317,SC2329

protection() {
  __dsh_protection() {
    __dsh_host_pid="$PID" __dsh_host_parent="$PARENT" __dsh_host_start="$START" __dsh_host_names="$NAMES" __dsh_host_line="$LINE"
    __dsh_folders="$FOLDERS" __dsh_drive="$DRIVE" __dsh_has_star="$HAS_STAR"
  }
  __dsh_tell_refusal() {
    if [ "$1" = 154 ]; then __dsh_tell refusal "$ENDS_DSH"; else __dsh_tell refusal "$WIPES_FOLDER"; fi
  }
}

# For a persistent shell, whose functions may hold the guard's word.
stand_down() {
  __dsh_judge() { :; }
}

unshadow() {
  [ -z "${__dsh_shadows-}" ] || __dsh_unshadow || :
}
