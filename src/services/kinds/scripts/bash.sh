# What we say to bash. Nothing sources this file: command/script.ts puts a function's body on one line, and fills in
# each "$UPPER_CASE" value. A line whose value is absent is left out. docs/architecture.md describes the protocol.
# shellcheck shell=bash disable=SC2104,SC2153,SC2163,SC2154,SC2317,SC2329

# Exits at the end of input, so a request that was cut short never runs and a waiting shell ends with DSH.
# -N reads in blocks, but macOS's bash 3.2 has only -n, which reads a byte at a time.
read_frame() {
  case $BASH_VERSION in
    3.* | 4.0.*) IFS= builtin read -r -n 8 __shell_switch_frame && IFS= builtin read -r -n "$((10#$__shell_switch_frame))" __shell_switch_frame ;;
    *) IFS= builtin read -r -N 8 __shell_switch_frame && IFS= builtin read -r -N "$((10#$__shell_switch_frame))" __shell_switch_frame ;;
  esac || builtin exit
}

# Begins every frame, so that the command does not see it.
open_frame() {
  builtin unset __shell_switch_frame
}

# The command goes where -c keeps its own, so we add no variable.
take_command() {
  builtin export "$VARIABLES"
  builtin eval "$PRELUDE"
  BASH_EXECUTION_STRING="$COMMAND"
}

# Runs the set-up frame, a request frame and then its command.
fresh_shell() {
  read_frame
  eval "$__shell_switch_frame"
  read_frame
  eval "$__shell_switch_frame"
  eval "$BASH_EXECUTION_STRING"
}

fresh_request() {
  exec <"$NO_INPUT"
  builtin cd -P -- "$DIRECTORY" || exit "$NO_DIRECTORY"
  # As in a shell that was started here and now.
  unset OLDPWD
  export OLDPWD
  SECONDS=0
  take_command
  # Saves the fork that bash -c saves. hash -t knows neither builtins nor functions.
  if { hash -- "$SOLE_PROGRAM" && hash -t -- "$SOLE_PROGRAM"; } &>/dev/null; then BASH_EXECUTION_STRING="exec $BASH_EXECUTION_STRING"; fi
  if [[ -f "$SOLE_FILE" && -x "$SOLE_FILE" ]]; then BASH_EXECUTION_STRING="exec $BASH_EXECUTION_STRING"; fi
  # shellcheck disable=SC2064
  trap "$ON_EXIT" EXIT
  builtin printf '\036%s%s\000' "$MARKER" "$$"
  builtin printf '\036%s' "$MARKER" >&2
  builtin eval "$RELAYS"
}

report_exit() {
  builtin printf '\036%s%s\000' "$MARKER" "$?"
  builtin printf '\036%s' "$MARKER" >&2
}

# Puts a pipe of the shell's own in front of a descriptor. Only a coprocess gives one that MSYS2 can open by name. It
# stays until its pipe is taken, and leaves its cat an orphan, so that the command's wait does not wait for it.
relay() {
  { coproc __shell_switch_relay { builtin read -r; builtin command cat <&0 >&3 & }; } 3>&"$DESCRIPTOR"
  # shellcheck disable=SC2093
  exec "$DESCRIPTOR">&"${__shell_switch_relay[1]}"
  builtin echo >&"$DESCRIPTOR"
  builtin wait $!
}

# The output pipes move to 98 and 99, so set -x shows none of our code. The outer loop absorbs a stray break.
persistent_shell() {
  read_frame
  eval "$__shell_switch_frame" && :
  shopt -s expand_aliases
  exec 98>&1 99>&2 >/dev/null 2>&1
  while :; do
    while :; do
      read_frame
      eval "$__shell_switch_frame" && :
      eval "$BASH_EXECUTION_STRING" </dev/null >&98 2>&99 98>&- 99>&-
      __shell_switch_status=$?
    done
  done
}

persistent_request() {
  take_command
  # Under set -a the command's text would otherwise enter every program's environment.
  builtin typeset +x BASH_EXECUTION_STRING
  # USR2 abandons the command. bash cannot leave a function or a sourced file that way, so there it exits.
  # shellcheck disable=SC2016
  builtin trap '[[ -z ${FUNCNAME-}${BASH_SOURCE-} ]] || builtin exit 143; builtin continue 9999' USR2
  builtin printf '\036%s%s\000' "$MARKER" "$$" >&98
  builtin printf '\036%s' "$MARKER" >&99
  builtin eval "$RELAYS"
  # A syntax error in $(…) or [[ … ]] ends bash or jams its parser, so a subshell reads such a command first.
  (builtin shopt "$EXTGLOB" extglob; builtin eval "builtin set -n; $BASH_EXECUTION_STRING") || { (builtin shopt "$EXTGLOB" extglob; builtin eval "builtin set -n; $BASH_EXECUTION_STRING") 2>&99 || BASH_EXECUTION_STRING='(exit 2)'; }
  # A folder that was deleted and made again is another folder, and the shell would still stand in the old one.
  [[ . -ef ${PWD:-.} ]] || builtin cd -- "$PWD" || :
  builtin cd -P -- "$DIRECTORY" 2>&99 || BASH_EXECUTION_STRING=false
  # Restores $? without a fork.
  __shell_switch_status() { builtin unset -f __shell_switch_status; return "$LAST_STATUS"; }
  __shell_switch_status
}

# It waits in the pipe while the command runs, so the command cannot know the marker that ends it.
# While $! stays the same there is no new background child, and no fork is spent on listing them.
epilogue() {
  builtin trap : USR2
  __shell_switch_frame=
  [[ ${!-} == "$LAST_PID" ]] || __shell_switch_frame=$(builtin jobs -rl)
  builtin printf '\036%s%s\000%s\000%s\000%s\000' "$MARKER" "${__shell_switch_status-0}" "${PWD-}" "${!-}" "${__shell_switch_frame//$'\n'/;}" >&98
  builtin printf '\036%s' "$MARKER" >&99
  builtin unset __shell_switch_status
  builtin continue
}

# Prints the exported variables, between two separators.
print_exports() {
  builtin printf %s "$SEPARATOR"
  set +euvx
  IFS=$'\n'
  for name in $(builtin compgen -e); do
    builtin printf '%s=%s\0' "$name" "${!name}"
  done
  builtin printf %s "$SEPARATOR"
}

# Without MSYS2_PATH_TYPE, MSYS2's profile would throw Windows' PATH away.
capture_login() {
  print_exports
  MSYS2_PATH_TYPE=${MSYS2_PATH_TYPE:-inherit} "$BASH" "$LOGIN_OPTIONS" -c "$AFTER_LOGIN"
}

print_version() {
  echo "$BASH_VERSION"
}
