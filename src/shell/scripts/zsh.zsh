# What we say to zsh. bash.sh explains each function; only the differences are explained here.

read_frame() {
  IFS= builtin read -r -u 0 -k 8 __dsh_frame &&
    IFS= builtin read -r -u 0 -k "$((10#$__dsh_frame))" __dsh_frame || { builtin eval "${__dsh_leave-}"; builtin exit; }
}

open_frame() {
  builtin unset __dsh_frame
}

open_channel() {
  [[ -n ${__dsh_descriptor-} ]] || exec {__dsh_descriptor}>&"$STDERR"
  __dsh_channel="$__dsh_descriptor ""$MARKER"" $$ ""$ANSWERS"
}

relay() {
  exec "$DESCRIPTOR"> >(builtin command -p cat >&"$DESCRIPTOR")
}

take_command() {
  builtin export "$VARIABLES"
  builtin eval "$OPEN_CHANNEL"
  builtin eval "$PRELUDE"
  ZSH_EXECUTION_STRING="$COMMAND"
}

fresh_shell() {
  read_frame
  eval "$__dsh_frame"
  read_frame
  eval "$__dsh_frame"
  eval "$ZSH_EXECUTION_STRING"
}

fresh_request() {
  exec <"$NO_INPUT"
  builtin cd -P -- "$DIRECTORY" || exit "$NO_DIRECTORY"
  OLDPWD=$PWD
  SECONDS=0
  take_command
  builtin printf '\036%s%s\000' "$MARKER" "$$"
  builtin printf '\036%s' "$MARKER" >&2
  [[ $OSTYPE == darwin* ]] || builtin eval "$RELAYS"
  builtin trap '(($? != 130)) || exit 130' "$TAKES_CTRL_C"
}

# A descriptor has only one digit here. After an error zsh would leave the loop, unless an always block says otherwise.
# The loops are untils, which end under set -n.
persistent_shell() {
  read_frame
  eval "$__dsh_frame" && :
  exec 7>&1 8>&2 >/dev/null 2>&1
  __dsh_leave='exec >&7 2>&8'
  until ((0)); do
    until ((0)); do
      read_frame
      eval "$__dsh_frame" && :
      { { eval "$ZSH_EXECUTION_STRING" } </dev/null >&7 2>&8 7>&- 8>&- } always { __dsh_status=${__dsh_abandon-$?}; TRY_BLOCK_ERROR=0; continue }
    done
  done
}

persistent_request() {
  builtin cd -P -- "$DIRECTORY" 2>&8 || builtin exit "$NO_DIRECTORY"
  take_command
  builtin typeset +x ZSH_EXECUTION_STRING
  [[ $OSTYPE == darwin* ]] || builtin eval "$RELAYS"
  # Any error abandons the command. Returning non-zero, as from TRAPINT, would end a shell that waits for a child.
  builtin trap '{ : $((1/0)) } 2>/dev/null' USR2
  [[ $OSTYPE != linux* ]] || IFS= builtin read -r __dsh_older </proc/loadavg
  builtin printf '\036%s%s\000' "$MARKER" "$$ ${${__dsh_older-}##* }" >&7
  builtin unset __dsh_older
  builtin printf '\036%s' "$MARKER" >&8
  [[ . -ef ${PWD:-.} ]] || /bin/pwd -P || builtin cd -- "$PWD" || :
  builtin cd -P -- "$DIRECTORY" 2>&8 || ZSH_EXECUTION_STRING=false
  __dsh_status() { builtin unset -f __dsh_status; return "$LAST_STATUS"; }
  __dsh_status
}

epilogue() {
  builtin trap : USR2
  __dsh_frame=
  [[ ${!-} == "$LAST_PID" ]] || __dsh_frame=${jobstates[*]}
  # A subshell would not see the trap, so the command's own text has to tell.
  __dsh_traps=
  case "$EXIT_TRAP" in named) __dsh_traps="'' EXIT" ;; *) builtin trap - EXIT ;; esac
  builtin printf '\036%s%s\000%s\000%s\000%s\000%s\000' "$MARKER" "${__dsh_status-0}" "${PWD-}" "${!-}" "${__dsh_frame//$'\n'/;}" "$__dsh_traps" >&7
  builtin printf '\036%s' "$MARKER" >&8
  builtin unset __dsh_status __dsh_abandon __dsh_traps
  builtin continue
}

print_exports() {
  builtin printf %s "$SEPARATOR"
  emulate -R zsh
  for name in ${(k)parameters[(R)*export*]}; do
    builtin printf '%s=%s\0' $name "${(P)name}"
  done
  builtin printf %s "$SEPARATOR"
}

capture_login() {
  print_exports
  "$PROGRAM" "$LOGIN_OPTIONS" -c "$AFTER_LOGIN"
}

print_version() {
  echo $ZSH_VERSION
}
