# What we say to BusyBox's ash. bash.sh explains each function; only the differences are explained here.
# There is no "builtin": "command" passes over a function, and keeps an error in eval from ending the shell.
# shellcheck shell=bash disable=SC2016,SC2104,SC2153,SC2154,SC2163,SC2317,SC2329

# read takes a byte at a time, so a long frame is worth the start of a dd.
read_frame() {
  IFS= command read -r -n 8 __dsh_frame || { eval "${__dsh_leave-}"; exit; }
  case $__dsh_frame in
    0000*) IFS= command read -r -n "$__dsh_frame" __dsh_frame ;;
    *) __dsh_frame=$__dsh_frame$(command -p dd bs="$((10#$__dsh_frame))" count=1 iflag=fullblock status=none) &&
      command test "$((${#__dsh_frame} - 8))" -eq "${__dsh_frame:0:8}" &&
      __dsh_frame=${__dsh_frame:8} ;;
  esac || exit
}

# On Windows each byte of a read costs several system calls. A subshell that becomes dd starts while the shell waits.
read_frame_at_once() {
  __dsh_frame=$(IFS= command read -r -n 8 __dsh_frame && command printf %s "$__dsh_frame" && command -p dd bs="$((10#$__dsh_frame))" count=1 iflag=fullblock status=none) || exit
  command test "$((${#__dsh_frame} - 8))" -eq "${__dsh_frame:0:8}" || exit
  __dsh_frame=${__dsh_frame:8}
}

open_frame() {
  unset __dsh_frame
}

# Scripts run in an ash of their own, which inherits both.
open_channel() {
  exec 97>&"$STDERR"
  export __dsh_channel='97 '"$MARKER"" $$ ""$ANSWERS"
}

relay() {
  exec "$DESCRIPTOR"> >(command -p cat >&"$DESCRIPTOR")
}

take_command() {
  export "$VARIABLES"
  eval "$OPEN_CHANNEL"
  eval "$PRELUDE"
  # ash counts the lines of -c from 0.
  __dsh_command=$'\n'"$COMMAND"
}

fresh_shell() {
  read_frame
  eval "$__dsh_frame"
  if command test -n "${SYSTEMROOT-}"; then
    read_frame_at_once
  else
    read_frame
  fi
  eval "$__dsh_frame"
  eval "$__dsh_command"
}

fresh_request() {
  exec <"$NO_INPUT"
  cd -P -- "$DIRECTORY" || exit "$NO_DIRECTORY"
  unset OLDPWD
  take_command
  __dsh_command=$__dsh_command"$FROM_LAST_PROGRAM"
  command printf '\036%s%s\000' "$MARKER" "$$"
  command printf '\036%s' "$MARKER" >&2
  eval "$RELAYS"
  # As bash does, it outlives a Ctrl+C that its program outlives.
  trap '[ $? != 130 ] || exit 130' "$TAKES_CTRL_C"
  eval "$RUN_AND_REPORT"
}

run_and_report() {
  eval "$__dsh_command"
  set -- "$?"
  command printf '\036%s%s\000' "$MARKER" "$1"
  command printf '\036%s' "$MARKER" >&2
  exit "$1"
}

# Where set -e would end the shell, the ERR trap ends only the command. In ash, continue leaves functions too.
persistent_shell() {
  read_frame
  command eval "$__dsh_frame" && :
  exec 98>&1 99>&2 >/dev/null 2>&1
  __dsh_has_aliases=1
  set -E
  trap 'case $- in *e*) { __dsh_status=$? __dsh_errexit=1; set +e; continue 9999; } 2>/dev/null; esac' ERR
  # An EXIT trap that fires as we leave has the pipes too.
  __dsh_leave='exec >&98 2>&99'
  until { ! :; } 2>/dev/null; do
    until { ! :; } 2>/dev/null; do
      { __dsh_frame=$-; set +x; } 2>/dev/null
      exec >/dev/null 2>&1
      case $__dsh_frame in *x*) set -x ;; esac
      read_frame
      command eval "$__dsh_frame" && :
      # A subshell undoes the eval's redirections before it runs its EXIT trap.
      exec >&98
      case $- in *x*) ;; *) exec 2>&99 ;; esac
      { __dsh_status && :; } 2>/dev/null
      command eval "$__dsh_command" </dev/null 2>&99 98>&- 99>&-
      { __dsh_status=$?; } 2>/dev/null
    done
  done
}

persistent_request() {
  command cd -P -- "$DIRECTORY" 2>&99 || exit "$NO_DIRECTORY"
  take_command
  export -n __dsh_command
  eval "$RELAYS"
  # Windows has no such signal, so there a command is stopped by ending its shell.
  trap '{ __dsh_status=${__dsh_abandon-126}; continue 9999; } 2>/dev/null' USR2
  IFS= command read -r __dsh_frame </proc/loadavg || __dsh_frame=
  command printf '\036%s%s\000' "$MARKER" "$$${__dsh_frame:+ }${__dsh_frame##* }" >&98
  unset __dsh_frame
  command printf '\036%s' "$MARKER" >&99
  command test . -ef "${PWD:-.}" || /bin/pwd -P || command cd -- "$PWD"
  command cd -P -- "$DIRECTORY" 2>&99 || __dsh_command=false
  __dsh_status() { unset -f __dsh_status; return "$LAST_STATUS"; }
}

epilogue() {
  trap : USR2
  __dsh_frame=
  command test "${!-}" = "$LAST_PID" || __dsh_frame=$(jobs -l)
  __dsh_frame=${__dsh_frame//$'\n'/;}
  __dsh_directory=${PWD-}
  command test . -ef "${PWD-}" || __dsh_directory=$(/bin/pwd -P || command pwd)
  __dsh_traps=
  case "$EXIT_TRAP" in '') trap - EXIT ;; *) __dsh_traps=$(trap) ;; esac
  command printf '\036%s%s\000%s\000%s\000%s\000%s\000' "$MARKER" "${__dsh_status-0}" "$__dsh_directory" "${!-}" "$__dsh_frame" "$__dsh_traps" >&98
  command printf '\036%s' "$MARKER" >&99
  command test -z "${__dsh_errexit-}" || set -e
  unset __dsh_status __dsh_abandon __dsh_errexit __dsh_command __dsh_directory __dsh_traps
  continue
}

print_exports() {
  command printf %s "$SEPARATOR"
  command -p env -0
  command printf %s "$SEPARATOR"
}

capture_login() {
  print_exports
  "$PROGRAM" ash "$LOGIN_OPTIONS" -c "$AFTER_LOGIN"
}

# Only the program's banner has it. On Windows, busybox is one of the shell's own tools.
print_version() {
  if [ -n "${SYSTEMROOT-}" ]; then banner=$(busybox); else banner=$(exec -a busybox /proc/$$/exe); fi
  banner=${banner#BusyBox v}
  echo "${banner%% *}"
}

# Under the Windows sandbox TEMP is the conversation's own folder. There is no /tmp.
set_up_on_windows() {
  TMPDIR=${TEMP:-$TMP}
  export TMPDIR="${TMPDIR//\\//}"
}

# What commands need of the sandbox: the null device, a pipe, and a second process.
probe_sandbox() {
  : </dev/null >/dev/null && echo "$MARKER" "$(echo started | cat)"
}

# The path comes from the shell's own environment, which every build can spell.
write_outside() {
  file=${HOME:?}/.shell-switch-probe-"$MARKER"
  if (: >"$file"); then rm "$file"; else echo "$MARKER" denied; fi
}
