# What a helper shell runs to end another shell's processes. It needs only builtins and sleep, and ps where there is no
# /proc. command/script.ts fills it in.
# shellcheck shell=sh disable=SC2030,SC2031,SC2086,SC2153

# Sets table to one pid:parent:group:session for each process. ps does not tell the session.
list_processes() {
  [ -z "$ZSH_VERSION" ] || emulate sh
  table=
  if [ -r /proc/$$/stat ]; then
    for file in /proc/[0-9]*/stat; do
      # Older Cygwin ends the file without a newline, so read fails though it has read the line.
      line=
      read -r line <"$file"
      [ -n "$line" ] || continue
      set -f -- ${line##*") "}
      table="$table ${line%% *}:$2:$3:$4"
    done
  else
    table=$(ps -A -o pid= -o ppid= -o pgid= | while read -r pid parent group; do echo "$pid:$parent:$group:0"; done)
  fi
}

# Sets session to that of root, and guardians to the processes whose children are no orphans. A session that we share
# with root is DSH's own, and does not count.
find_session() {
  session=none guardians='' own='' above=''
  for row in $table; do
    case $row in "$root":*) session=${row##*:} above=${row#*:} ;; "$$":*) own=${row##*:} ;; esac
  done
  case ${last_older:+$session} in '' | 0 | "$own") session=none ;; esac
  for row in $table; do
    case $row in "${above%%:*}":*) ;; *:"$session") guardians="$guardians ${row%%:*}" ;; esac
  done
}

# Sets victims to the descendants of root, its session's orphans and the members of the group called doomed, less the spared.
# Pids go round, so an orphan is new if its own lies between last_older and a little past ours.
find_victims() {
  list_processes
  find_session
  victims='' previous=none
  while [ "$victims" != "$previous" ]; do
    previous=$victims
    for row in $table; do
      pid=${row%%:*} parent=${row#*:} parent=${parent%%:*}
      case " $root $$ ${above%%:*} $victims $spared " in *" $pid "*) continue ;; esac
      case " $root $victims" in
        *" $parent "*) ;;
        *) case $row in
          *:*:"$doomed":*) ;;
          *:"$session") case "$guardians " in *" $parent "*) continue ;; esac
            [ $((last_older == 0 || (pid - last_older - 1 & 4194303) < ($$ + 999 - last_older & 4194303))) = 1 ] || continue ;;
          *) continue ;;
        esac ;;
      esac
      victims="$victims$pid "
    done
  done
}

end_victims() {
  [ -n "$victims" ] || exit
  kill -TERM $victims
  sleep 0.2
  kill -KILL $victims
}

# Stops a persistent shell's command, and spares the shell and what earlier commands started.
interrupt() {
  root="$SHELL_PID" spared="$SPARED" doomed=none last_older="$LAST_OLDER_PID"
  kill -USR2 $root || exit
  find_victims
  end_victims
}

# Ends a shell, its descendants, and the orphans in its process group or session.
kill_tree() {
  root="$SHELL_PID" spared='' doomed="$SHELL_PID" last_older=0
  find_victims
  victims="$root $victims"
  end_victims
}

ctrl_c() {
  root="$SHELL_PID" spared='' doomed=none last_older=''
  find_victims
  kill -INT $root $victims
}
