# What every shell does as soon as it starts, and so ahead of time when it is prestarted. command/script.ts fills it in.
# shellcheck shell=sh disable=SC2153,SC2163,SC2089,SC2090,SC2027,SC2295

set_up() {
  eval "$KIND_SET_UP"
  export "$PROFILE_VARIABLES"
  export "$PASSED_VARIABLES"
  # Nobody is there to quit a pager, close an editor or type a password, so these override the user's own.
  export NO_COLOR=1 TERM=dumb PAGER=cat GIT_PAGER=cat GH_PAGER=cat MANPAGER=cat
  export EDITOR=true VISUAL=true GIT_TERMINAL_PROMPT=0
  export GIT_EDITOR="sh -c '""$EDIT_FOR_GIT""' core" GIT_SEQUENCE_EDITOR="sh -c '""$EDIT_FOR_GIT""' sequence"
  # git -c adds to this, and so wins. GIT_CONFIG_COUNT would break git under any program that scrubs GIT_CONFIG_KEY_0.
  export GIT_CONFIG_PARAMETERS="'core.quotepath=false'${GIT_CONFIG_PARAMETERS:+ $GIT_CONFIG_PARAMETERS}"
  export PYTHONUNBUFFERED="${PYTHONUNBUFFERED:-1}"
  export PYTHONIOENCODING="${PYTHONIOENCODING:-utf-8}" WSL_UTF8="${WSL_UTF8:-1}" TMPDIR="${TMPDIR:-/tmp}"
  [ -n "${LC_ALL-}${LC_CTYPE-}${LANG-}" ] || export LANG="$LOCALE"
}

# Git's variables outrank all of its configuration, so what they name hands the file on to the editor that the command
# chose. One from a configuration file may be the user's, and runs only if it needs nobody. No single quotes here.
edit_for_git() {
  chosen=$(git config --show-origin "$0.editor")
  editor=${chosen#*$(printf "\t")}
  case $chosen in "command line:"*) program= ;; *) program=${editor%% *} ;; esac
  case $program in
    "" | sed | perl | awk | python* | node | cp | cat | tee | echo | printf | true | false | : | ./* | *\(\)*) ;;
    *) echo "$0.editor ($editor) was not opened, as nobody is there to close it. To edit, use git -c $0.editor=..." >&2; editor= ;;
  esac
  [ -n "$editor" ] || [ "$0" = core ] || editor=$(git var GIT_EDITOR)
  [ -n "$editor" ] || [ "${VISUAL:-true}" = true ] || editor=$VISUAL
  exec sh -c "${editor:-${EDITOR:-true}} \"\$@\"" editor "$@"
}

# The shell shares DSH's console, where ssh would ask for a password that nobody sees.
set_up_on_windows() {
  # python/sitecustomize.py knows this spelling for ours. MSYS2 converts a list only if all of it is in its own form.
  export PYTHONIOENCODING="${PYTHONIOENCODING:-UTF_8}"
  set_up
  case ${PYTHONPATH-} in '' | /*) PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}"$PYTHON_FOLDER_IN_SHELL" ;; *) PYTHONPATH=$PYTHONPATH\;"$PYTHON_FOLDER" ;; esac; export PYTHONPATH
  # An empty stdin is NUL, which Windows calls a terminal. Python's newer prompt fails on it without end.
  export PYTHON_BASIC_REPL=1
  # In the sandbox git cannot start the sh that an editor with arguments needs, and for `:` it starts nothing. As a
  # setting, and not as a variable, it still gives way to `git -c` and to the command's own GIT_EDITOR.
  unset GIT_EDITOR GIT_SEQUENCE_EDITOR; GIT_CONFIG_PARAMETERS="$GIT_CONFIG_PARAMETERS ""$NO_EDITOR"
  # MSYS2 would take a secret that starts with a slash for a path, and rewrite it for Windows programs.
  export MSYS2_ENV_CONV_EXCL="${MSYS2_ENV_CONV_EXCL:+$MSYS2_ENV_CONV_EXCL;}""$PASSED_PREFIXES"
  export SSH_ASKPASS="${SSH_ASKPASS:-false}" SSH_ASKPASS_REQUIRE="${SSH_ASKPASS_REQUIRE:-force}"
}
