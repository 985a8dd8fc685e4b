# shellcheck shell=bash
# A bash that has inherited the channel keeps it from its programs, as open_channel does in shell/scripts/bash.sh.
if { builtin : >&39; } 2>/dev/null; then
  exec 40>&39 41>&39
  { if builtin : >&42; then exec 39>&42; fi; } 40>&41 2>/dev/null
  exec 40>&- 41>&-
fi
