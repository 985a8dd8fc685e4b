# shellcheck shell=bash disable=SC2034
# How our shell code speaks to the plugin. For bash, zsh and ash; shell/channel.ts is the other end. A request sets
# __dsh_channel to a descriptor, a marker, the shell's pid and the folder for answers, with a space between them.

# __dsh_tell note|refusal TEXT. It goes to stderr where the channel is out of reach, as behind sudo.
function __dsh_tell {
  { __dsh_send "$1" '' "${2:0:1000}" && return 0; } 2>/dev/null
  printf '%s\n' "$2" >&2 || :
}

# One write, so that no other process can get between its parts. Bash would flush at a newline.
function __dsh_send {
  local __dsh_marker="${__dsh_channel-}" __dsh_break=$'\n' __dsh_mark=$'\035' __dsh_real='command'
  __dsh_marker=${__dsh_marker#* }
  [ -n "$__dsh_marker" ] || return 1
  set -- "$1" "$2" "${3//$__dsh_mark/${__dsh_mark}m}"
  [ -z "${ZSH_VERSION-}" ] || __dsh_real='builtin'
  "$__dsh_real" printf '\036%s%s\000%s\000%s\000' "${__dsh_marker%% *}" "$1" "$2" "${3//$__dsh_break/${__dsh_mark}n}" >&"${__dsh_channel%% *}"
}

# __dsh_fitted ORIGIN TEXT sets __dsh_code to what should run in the place of code that is known only now.
# Not for zsh, whose subshells would all ask under one name. It returns 126 if that must not run, and the model is then told why.
function __dsh_fitted {
  { __dsh_ask "$@" && return 0; } 2>/dev/null
  [ -n "$__dsh_code" ] || __dsh_tell note 'the shell got no answer from the plugin, so it did not run a script or an eval'
  printf '%s\n' "${__dsh_code:-not run: the code could not be checked}" >&2 || :
  __dsh_code=''
  return 126
}

# An answer is shell code that sets __dsh_code, and fails for a refusal.
function __dsh_ask {
  local __dsh_id="${BASHPID:-$$}-${RANDOM-}-${RANDOM-}-${RANDOM-}" __dsh_rest="$2" __dsh_block __dsh_file __dsh_tries=0
  __dsh_code=''
  # Cutting a long text costs its length, so it is cut in two steps.
  while [ -n "$__dsh_rest" ]; do
    __dsh_block=${__dsh_rest:0:16000} __dsh_rest=${__dsh_rest:16000}
    while [ -n "$__dsh_block" ]; do
      __dsh_send part "$__dsh_id" "${__dsh_block:0:800}" || return 1
      __dsh_block=${__dsh_block:800}
    done
  done
  __dsh_send fit "$__dsh_id" "$1" || return 1
  # There is no folder where a sandboxed command could write to it.
  case $__dsh_channel in *' ') __dsh_code='not run: see the note'; return 1 ;; esac
  __dsh_file=${__dsh_channel#* * * }/$__dsh_id
  # Most answers come sooner than a sleep could start. On Windows a file cannot be opened until its renaming has ended.
  until true <"$__dsh_file"; do
    __dsh_tries=$((__dsh_tries + 1))
    [ $__dsh_tries -lt 3400 ] || return 1
    [ $__dsh_tries -lt 400 ] || command -p sleep 0.005
  done
  # shellcheck disable=SC1090
  if . "$__dsh_file"; then __dsh_tries=0; else __dsh_tries=1; fi
  __dsh_send taken "$__dsh_id" ''
  return $__dsh_tries
}
