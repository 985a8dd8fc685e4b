# What every shell does as soon as it starts, and so ahead of time when it is prestarted. command/script.ts fills it in.
# shellcheck shell=sh disable=SC2153,SC2163

set_up() {
  eval "$KIND_SET_UP"
  export "$PROFILE_VARIABLES"
  # Nobody is there to quit a pager, close an editor or type a password, so these override the user's own.
  export NO_COLOR=1 TERM=dumb PAGER=cat GIT_PAGER=cat GH_PAGER=cat MANPAGER=cat
  export EDITOR=true VISUAL=true GIT_EDITOR=true GIT_SEQUENCE_EDITOR=true GIT_TERMINAL_PROMPT=0
  export PYTHONIOENCODING="${PYTHONIOENCODING:-utf-8}" WSL_UTF8="${WSL_UTF8:-1}" TMPDIR="${TMPDIR:-/tmp}"
  [ -n "${LC_ALL-}${LC_CTYPE-}${LANG-}" ] || export LANG="$LOCALE"
}

# The shell shares DSH's console, where ssh would ask for a password that nobody sees.
set_up_on_windows() {
  set_up
  export SSH_ASKPASS="${SSH_ASKPASS:-false}" SSH_ASKPASS_REQUIRE="${SSH_ASKPASS_REQUIRE:-force}"
}
