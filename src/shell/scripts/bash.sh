# What we say to bash. Nothing sources this file: command/script.ts puts a function's body on one line, and fills in
# each "$UPPER_CASE" value. A line whose value is absent is left out. docs/architecture.md describes the protocol.
# shellcheck shell=bash disable=SC2064,SC2104,SC2128,SC2178,SC2153,SC2163,SC2154,SC2317,SC2329

# Exits at the end of input, so a request that was cut short never runs and a waiting shell ends with DSH.
# -N reads in blocks, but macOS's bash 3.2 has only -n, which reads a byte at a time.
read_frame() {
  case $BASH_VERSION in
    3.* | 4.0.*) TMOUT='' IFS='' builtin read -r -n 8 __dsh_frame && TMOUT='' IFS='' builtin read -r -n "$((10#$__dsh_frame))" __dsh_frame ;;
    *) TMOUT='' builtin read -r -N 8 __dsh_frame && TMOUT='' builtin read -r -N "$((10#$__dsh_frame))" __dsh_frame ;;
  esac || builtin exit
}

# Begins every frame, so that the command does not see it.
open_frame() {
  builtin unset __dsh_frame
}

# Copies stderr to 39, for command/channel.sh. bash saves 40 at 42, and a copy of a saved descriptor is closed for every
# program, so no server comes to hold our pipe. bash 3.2 saves it elsewhere.
open_channel() {
  exec 40>&"$STDERR" 41>&"$STDERR"
  { builtin : >&42 && exec 39>&42; } 40>&41 2>/dev/null || exec 39>&41
  exec 40>&- 41>&-
  __dsh_channel='39 '"$MARKER"" $$ ""$ANSWERS"
}

# The command goes where -c keeps its own, so we add no variable.
take_command() {
  builtin export "$VARIABLES"
  builtin eval "$OPEN_CHANNEL"
  builtin eval "$PRELUDE"
  BASH_EXECUTION_STRING="$COMMAND"
  builtin printf -v BASH_EXECUTION_STRING %b "$LONG_COMMAND"
}

# Runs the set-up frame, a request frame and then its command.
fresh_shell() {
  read_frame
  eval "$__dsh_frame"
  read_frame
  eval "$__dsh_frame"
  # Leaves $_ as a new shell has it.
  : "$BASH"
  eval "$BASH_EXECUTION_STRING"
}

fresh_request() {
  exec <"$NO_INPUT"
  CDPATH='' builtin cd -P -- "$DIRECTORY" || exit "$NO_DIRECTORY"
  # As in a shell that was started here and now.
  unset OLDPWD
  export OLDPWD
  SECONDS=0
  take_command
  # Saves the fork that bash -c saves. The command is then split in front of its last program.
  if builtin type -P -- "$LAST_PROGRAM" >/dev/null; then BASH_EXECUTION_STRING+='exec '; fi
  BASH_EXECUTION_STRING+="$FROM_LAST_PROGRAM"
  builtin printf '\036%s%s\000' "$MARKER" "$$"
  builtin printf '\036%s' "$MARKER" >&2
  [[ $OSTYPE == darwin* ]] || builtin eval "$RELAYS"
  builtin eval "$RUN_AND_REPORT"
}

# For a plain command, whose result need not wait while the shell and its sandbox are torn down.
run_and_report() {
  : "$BASH"
  eval "$BASH_EXECUTION_STRING"
  set -- "$?"
  builtin printf '\036%s%s\000' "$MARKER" "$1"
  builtin printf '\036%s' "$MARKER" >&2
  exit "$1"
}

# Puts a pipe of the shell's own in front of a descriptor. Only a coprocess gives one that MSYS2 can open by name. It
# stays until its pipe is taken, and leaves its cat an orphan, so that the command's wait does not wait for it.
relay() {
  { coproc __dsh_relay { builtin read -r; PATH=$PATH:/usr/bin:/bin builtin command cat <&0 >&3 & }; } 3>&"$DESCRIPTOR"
  # shellcheck disable=SC2093
  exec "$DESCRIPTOR">&"${__dsh_relay[1]}"
  builtin echo >&"$DESCRIPTOR"
  builtin wait $!
}

# A persistent shell keeps its three pipes at 44, 45 and 46: above what scripts pick, and below a low ulimit -n.
# Our code must never fail outside a condition, since the command may have left set -e or an ERR trap behind.

# Undoes what would keep us from answering, and succeeds if no frame can be had. A syntax error can leave bash's parser
# in the middle of an array or a [[ … ]], and another one resets it.
is_out_of_frames() {
  __dsh_frame=
  unset -f builtin exec && builtin enable : cd command continue eval exec exit export printf read return set trap typeset unset
  builtin trap : USR2
  case $- in
    *e*) builtin set +e; builtin command eval ')'; builtin set -e ;;
    *) builtin command eval ')' ;;
  esac
  case ${BASH_VERSION-} in
    3.* | 4.0.*) TMOUT='' IFS='' builtin read -r -u 44 -n 8 __dsh_frame && TMOUT='' IFS='' builtin read -r -u 44 -n "$((10#$__dsh_frame))" __dsh_frame ;;
    *) TMOUT='' builtin read -r -u 44 -N 8 __dsh_frame && TMOUT='' builtin read -r -u 44 -N "$((10#$__dsh_frame))" __dsh_frame ;;
  esac || __dsh_frame=
  [[ -z $__dsh_frame ]]
}

# bash saves a descriptor above the one that is copied over it, so ours are out of the way of the command's exec 10>file.
# Unlike a plain eval, builtin eval leaves set -e in force inside a condition.
run_command() {
  {
    { exec 44>&- 45>&- 46>&-; __dsh_status "${BASH-}"; } >/dev/null 2>&1
    builtin eval "$BASH_EXECUTION_STRING"
  } >&45 2>&46 44>&46 45>&46 46>&45 && builtin :
  __dsh_status=$?
}

# A command runs only after its own frame has succeeded, so never twice. The loops are untils, which end under set -n.
# The outer one absorbs a break from a sourced file. The last line serves leave_loops.
serve() {
  until [[ -z ${__dsh_frame-running} ]]; do
    until {
      is_out_of_frames
    }; do
      builtin eval "$__dsh_frame" || { __dsh_frame=; builtin break; }
      run_command
    done
  done
  builtin eval "$__dsh_frame"
}

# Our own code prints nothing, set -x or not. As the shell exits the group is undone, so an EXIT trap has the pipes.
persistent_shell() {
  exec 44<&0 45>&1 46>&2 </dev/null
  {
    exec >/dev/null 2>&1
    shopt -s expand_aliases
    {
      is_out_of_frames
    } || eval "$__dsh_frame"
    serve
  } >&45 2>&46
}

persistent_request() {
  exec </dev/null
  CDPATH='' builtin cd -P -- "$DIRECTORY" 2>&46 || builtin exit "$NO_DIRECTORY"
  take_command
  # Under set -a the command's text would otherwise enter every program's environment.
  builtin typeset +x BASH_EXECUTION_STRING
  builtin trap "$ON_INTERRUPT" USR2
  # Printing to a closed descriptor fails if there is a trap to print. The command's own are left alone.
  if builtin trap -p ERR >&-; then builtin trap "$ON_ERROR" ERR; fi
  if builtin trap -p EXIT >&-; then builtin trap "$ON_EXIT" EXIT; fi
  [[ ${OSTYPE-} == darwin* ]] || builtin eval "$RELAYS"
  # A folder that was deleted and made again is another folder. Only one that was renamed still has a name.
  [[ . -ef ${PWD:-.} ]] || /bin/pwd -P || builtin cd -- "$PWD" || builtin :
  # Tells an interrupt which processes are older than the command: those up to a pid, and those in a list.
  case ${OSTYPE-}:$- in
    linux*) IFS='' builtin read -r __dsh_older </proc/loadavg && __dsh_older=${__dsh_older##* } ;;
    *:*f*) ;;
    msys* | cygwin*) __dsh_older=(0 /proc/[0-9]*) ;;
  esac
  builtin printf '\036%s%s\000' "$MARKER" "$$ ${__dsh_older[*]-}" >&45
  builtin unset __dsh_older
  builtin printf '\036%s' "$MARKER" >&46
  CDPATH='' builtin cd -P -- "$DIRECTORY" 2>&46 || BASH_EXECUTION_STRING=false
  # Restores $? without a fork.
  __dsh_status() { builtin unset -f __dsh_status; builtin return "$LAST_STATUS"; }
}

# For a command whose break, continue or set -n would upset our loops. It runs outside them, and they then begin again.
leave_loops() {
  if {
    is_out_of_frames
  }; then builtin exit; fi
  builtin break 2
}

# The frame that leave_loops reads.
outside_loops() {
  [[ $(builtin trap -p ERR) != *__dsh_* ]] || builtin trap - ERR
  persistent_request
  run_command
  serve
}

# USR2 abandons the command. Only return leaves a function or a sourced file, so the signal is sent again for the caller.
# Shell code of ours that sends it may choose the status, in __dsh_abandon.
on_interrupt() {
  {
    [[ -z ${FUNCNAME-}${BASH_SOURCE-} ]] || builtin return "0$(builtin kill -USR2 "$$")"
    __dsh_status=${__dsh_abandon-126}
    # Outside our loops an error in an expansion has to do, and on_exit follows.
    [[ "$IS_OUTSIDE_LOOPS" == "${__dsh_unset?}" ]]
    builtin continue 9999
  } >/dev/null 2>&1
}

# Where set -e is about to end the shell, it ends the command. Inside a function that is left to on_exit.
on_error() {
  {
    case $-:${BASH_SUBSHELL-}${FUNCNAME-}${BASH_SOURCE-} in
      *e*:0) __dsh_status=$? __dsh_errexit=1; builtin set +e; builtin continue 9999 ;;
    esac
  } >/dev/null 2>&1
}

# After a fatal error the shell waits here, to be renewed or let go. A signal leaves 44 closed, and so just ends it.
# Under set -e some errors skip the undoing of redirections too, so the pipes are taken from where run_command saved them.
on_exit() {
  {
    __dsh_status="${__dsh_abandon-$?} leaving"
    [[ $- != *e* ]] || builtin : <&44 || exec 44<&51 45>&52 46>&53 || builtin :
    if [[ $__dsh_status != 0* && -z ${__dsh_frame+idle} ]] && builtin : <&44; then
      until {
        is_out_of_frames
      }; do
        builtin eval "$__dsh_frame"
      done
    fi
  } >/dev/null 2>&1
}

# It waits in the pipe while the command runs, so the command cannot know the marker that ends it.
# No EXIT trap outlasts its call: it would fire whenever the plugin ends the shell, on whatever its variables then hold.
# While $! stays the same there is no new background child, and no fork is spent on listing them.
epilogue() {
  [[ -z ${__dsh_errexit-} ]] || builtin set -e
  __dsh_frame=
  [[ ${!-} == "$LAST_PID" ]] || __dsh_frame=$(builtin jobs -rl)
  __dsh_directory=${PWD-}
  [[ . -ef ${PWD-} ]] || __dsh_directory=$(/bin/pwd -P || builtin pwd) || builtin :
  __dsh_traps=
  case "$EXIT_TRAP" in '') builtin trap - EXIT ;; *) __dsh_traps=$(builtin trap -p EXIT) || builtin : ;; esac
  builtin printf '\036%s%s\000%s\000%s\000%s\000%s\000' "$MARKER" "${__dsh_status-0}" "$__dsh_directory" "${!-}" "${__dsh_frame//$'\n'/;}" "$__dsh_traps" >&45 &&
    builtin printf '\036%s' "$MARKER" >&46 &&
    builtin unset __dsh_status __dsh_abandon __dsh_directory __dsh_errexit __dsh_traps "${!__dsh_via@}" &&
    builtin continue
}

# The last part is read whole, before the aliases and options in it can take effect.
print_state() {
  builtin unset BASH_COMMAND BASH_SUBSHELL BASHPID FUNCNAME LINENO RANDOM
  builtin declare -p
  builtin printf 'shopt -u expand_aliases; shopt -s extglob\n'
  builtin declare -f
  builtin printf '{\n'
  for ((__dsh_frame = ${#DIRSTACK[@]}; --__dsh_frame > 0; )); do builtin printf 'pushd -n %q\n' "${DIRSTACK[__dsh_frame]}"; done
  builtin trap -p
  builtin alias -p
  builtin set +o
  builtin shopt -p
  builtin printf '}'
}

# bash cannot be called back from its exit. So it puts a new bash in its own place, which keeps the process, its folder,
# descriptors, limits and children, and hands it the rest as text.
renew_shell() {
  __dsh_frame=$( {
    print_state
  }) && builtin :
  # A substitution does not see this one.
  [[ $- != *e* ]] || __dsh_frame+='; builtin set -e'
  exec 43< <(builtin printf %s "$__dsh_frame")
  builtin export -n __dsh_frame BASH_ENV BASHOPTS POSIXLY_CORRECT SHELLOPTS
  exec "$BASH" --noprofile --norc -O extglob -c "$BOOTSTRAP" "$0" "$@" <&44 >&45 2>&46
}

# The renewed shell's set-up frame.
restore_state() {
  IFS='' builtin read -r -d '' -u 43 __dsh_frame
  exec 43<&-
  builtin eval "$__dsh_frame"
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
